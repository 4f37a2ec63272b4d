// Streamlit follows a link without loading a new document, so the reader would stay as far down as they were.
document.addEventListener(
  "click",
  (event) => {
    const link = event.target.closest("a[href]:not([download])");
    const opensElsewhere = event.ctrlKey || event.metaKey || link?.origin !== location.origin;
    if (!opensElsewhere && !link.hash) document.querySelector(".stMain").scrollTo({ top: 0 });
  },
  { capture: true },
);
