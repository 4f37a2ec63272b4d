// The view that keeps a page's results back until a guess, a skip or a lecturer's reveal. curtain.py sends its data.
// All that it does to the page is to give its own root the class "curtain-lifted", which lesson.css looks for.

const STORAGE_KEY = "pfnviz guesses"; // guesses.js reads it too
const SKIPPED = ""; // in the place of a choice's text

export default function create(root) {
  return new Curtain(root);
}

class Curtain {
  constructor(root) {
    this.root = root;
    this.root.ariaLive = "polite";
    this.listening = new AbortController();
    // In a lecture, each thing to try is a new question.
    const lowerForTry = (event) => this.isPresented && event.target.closest(".st-key-try-this a") && this.show(null);
    document.addEventListener("click", lowerForTry, { capture: true, signal: this.listening.signal });
  }

  update(data) {
    if (JSON.stringify(data) === this.lastData) return;
    this.lastData = JSON.stringify(data);
    this.guess = data.guess;
    this.isPresented = data.isPresented;
    this.show(this.isPresented ? null : this.earlierChoice());
  }

  destroy() {
    this.listening.abort();
  }

  // `chosen` is the text of a choice, or SKIPPED. With null the curtain is down.
  show(chosen) {
    const hadFocus = this.root.contains(document.activeElement);
    const panel = chosen === null ? this.question() : this.verdict(chosen);
    panel.tabIndex = -1;
    this.root.replaceChildren(panel);
    this.root.classList.toggle("curtain-lifted", chosen !== null);
    if (hadFocus) (this.isPresented ? panel.querySelector("button") : panel).focus({ preventScroll: true });
  }

  question() {
    if (!this.guess) {
      return element("div", "asking", button("choice", "Reveal the answer", () => this.show(SKIPPED)));
    }
    const choices = this.guess.choices.map(({ text }) => button("choice", text, () => this.choose(text)));
    const skip = button("quiet", this.isPresented ? "Reveal the answer" : "Skip, and show me", () => this.choose(SKIPPED));
    return element(
      "div",
      "asking",
      element("p", "lead", "Guess first"),
      element("p", "question", this.guess.question),
      element("div", "choices", ...choices),
      element("p", "aside", skip, " Your guess stays in this browser."),
    );
  }

  verdict(chosen) {
    const again = button("quiet", this.isPresented ? "Hide the answer" : "Guess again", () => this.show(null));
    if (!this.guess) return element("p", "revealed", again);
    const { choices, right } = this.guess;
    if (right === null) return element("p", "verdict", "This run cannot tell which choice is right. ", again);

    const rightText = choices[right].text;
    const wrongChoices = choices.filter((choice) => choice.text !== rightText);
    const tempting = wrongChoices.find((choice) => choice.text === chosen) ?? wrongChoices[0];
    const [kind, lead] =
      chosen === rightText ? ["held", "Your guess held:"]
      : chosen === SKIPPED ? ["skipped", "The right choice:"]
      : ["failed", "Not quite. The right choice:"];
    const whyNot = ` ${quoted(rightText)}. Why not ${quoted(tempting.text)}? ${tempting.ifWrong} `;
    return element("p", `verdict ${kind}`, element("strong", "", lead), whyNot, again);
  }

  choose(text) {
    remember(this.guess.page, text);
    this.show(text);
  }

  // Return what the reader chose on an earlier visit, or null. A choice that the page no longer offers does not count.
  earlierChoice() {
    const text = remembered()[this.guess.page];
    return text === SKIPPED || this.guess.choices.some((choice) => choice.text === text) ? text : null;
  }
}

// A browser may refuse storage. The curtain then works for this visit alone.
function remembered() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
}

function remember(page, text) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...remembered(), [page]: text }));
  } catch {
    // see `remembered`
  }
}

function quoted(text) {
  return `“${text.replace(/\.$/, "")}”`;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}
