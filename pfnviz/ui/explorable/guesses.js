// The view that shows which of the reader's guesses held. Its data list the guesses, each as curtain.js takes it.

const STORAGE_KEY = "pfnviz guesses"; // curtain.js writes it

export default function create(root) {
  return { update: (data) => draw(root, data.guesses) };
}

function draw(root, guesses) {
  const texts = remembered();
  const made = guesses
    .map((guess) => ({ ...guess, chosen: guess.choices.findIndex((choice) => choice.text === texts[guess.page]) }))
    .filter((guess) => guess.chosen >= 0 && guess.right !== null);
  if (!made.length) {
    root.replaceChildren(element("p", "", "You have made no guesses yet. The pages of the short route ask for them."));
    return;
  }
  const held = made.filter((guess) => guess.chosen === guess.right).length;
  const forget = Object.assign(element("button", "", "Forget my guesses"), { type: "button" });
  forget.addEventListener("click", () => {
    localStorage.removeItem(STORAGE_KEY);
    draw(root, guesses);
  });
  const tally = `You guessed on ${made.length} of ${guesses.length} pages, and were right on ${held}. `;
  root.replaceChildren(element("p", "", tally, forget), element("ul", "", ...made.map(line)));
}

function line({ question, choices, chosen, right }) {
  const quoted = (place) => `“${choices[place].text.replace(/\.$/, "")}”`;
  const [kind, lead, rest] =
    chosen === right
      ? ["held", "Held:", ` ${quoted(right)}.`]
      : ["failed", "Did not hold:", ` ${quoted(chosen)}. The right choice was ${quoted(right)}.`];
  return element("li", kind, element("div", "", question), element("strong", "", lead), rest);
}

// A browser may refuse storage.
function remembered() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
