// A link under "Try this" leads to the same page, where the browser would stay at the link. Bring the figure into view.
document.addEventListener(
  "click",
  (event) => {
    const opensElsewhere = event.ctrlKey || event.metaKey;
    if (event.target.closest(".st-key-try-this a") && !opensElsewhere) {
      document.querySelector(".stMain").scrollTo({ top: 0 });
    }
  },
  { capture: true },
);
