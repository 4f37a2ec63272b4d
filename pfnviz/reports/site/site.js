// Shows a static page in the manner that its link asks for, and draws its views. page.py writes the elements.
import createCurtain from "./curtain.js";
import createGuesses from "./guesses.js";
import createPrimer from "./primer.js";

const NO_SERVER = { idle: true, send() {}, move() {} }; // in the place of a view's link to Python
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const parameters = new URLSearchParams(location.search);
const isPresented = parameters.get("present") === "1";
const isOnRoute = parameters.get("route") === "short";

// This runs before anything is painted. The class hides the page until `start`, so that no answer can flash.
document.documentElement.classList.toggle("waiting", isPresented || isOnRoute);
document.documentElement.classList.toggle("presented", isPresented);

export function start() {
  chooseManner();
  keepMannerInLinks();
  offerPresentation();
  draw("curtain", createCurtain);
  draw("guesses", createGuesses);
  draw("primer", createPrimer);
  document.documentElement.classList.remove("waiting");
}

// Draw each view of that name from the JSON inside it.
export function draw(name, create) {
  document.querySelectorAll(`[data-view="${name}"]`).forEach(async (root) => {
    const data = JSON.parse(root.firstElementChild.textContent);
    root.replaceChildren();
    const view = await create(root, NO_SERVER);
    await view.update(data, theme());
    if (name !== "figure" || root.clientWidth) root.style.minHeight = ""; // a hidden figure is drawn later
    darkScheme.addEventListener("change", () => view.update(data, theme()));
  });
}

// The page's results are moved into the places that the other manner leaves for them.
function chooseManner() {
  const hasRoute = isOnRoute && document.querySelector('template[data-manner="route"]');
  const manner = [hasRoute && "route", isPresented && "present"].filter(Boolean).join(" ");
  if (!manner) return;
  const main = document.querySelector("main");
  const results = [...main.querySelectorAll("[data-result]")];
  const plain = [...main.childNodes];
  main.append(document.querySelector(`template[data-manner="${manner}"]`).content);
  for (const result of results) {
    [...main.querySelectorAll(`[data-result="${result.dataset.result}"]`)].at(-1).replaceWith(result);
  }
  for (const node of plain) if (!results.includes(node)) node.remove();
}

// All manners share the menu and the results, so the links in those do not yet say how the page is shown.
function keepMannerInLinks() {
  for (const anchor of document.querySelectorAll('header a[href*=".html"], [data-result] a[href*=".html"]')) {
    if (anchor.host !== location.host) continue;
    const kept = new URLSearchParams(anchor.search);
    if (isPresented) kept.set("present", "1");
    anchor.search = kept;
  }
  for (const step of document.querySelectorAll(".stepper a")) step.search = location.search;
}

function offerPresentation() {
  const button = document.querySelector("#presentation");
  button.ariaPressed = isPresented;
  button.addEventListener("click", () => {
    const address = new URL(location.href); // a board may have changed it
    if (isPresented) address.searchParams.delete("present");
    else address.searchParams.set("present", "1");
    location.assign(address);
  });
}

function theme() {
  const style = getComputedStyle(document.body);
  return {
    dark: darkScheme.matches,
    text: style.color,
    background: style.backgroundColor,
    primary: style.getPropertyValue("--link"),
    font: style.fontFamily,
  };
}
