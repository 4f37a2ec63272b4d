// Small helpers for building the board. Texts are always inserted as text.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(attributes, onPress, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", onPress);
  return made;
}

// A line drawing on a square of 24 by 24, from an SVG path.
export function icon(outline) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const path = document.createElementNS(namespace, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

export class Menu {
  constructor(name, onChoice) {
    this.element = element("select", { "aria-label": name });
    this.element.addEventListener("change", () => onChoice(this.element.value));
  }

  // `options` are pairs of a value and its label. They are rebuilt only if they change, as that closes an open menu.
  show(options, value) {
    const text = JSON.stringify(options);
    if (text !== this.text) this.element.replaceChildren(...options.map(([own, label]) => new Option(label, own)));
    this.text = text;
    if (this.element.value !== String(value)) this.element.value = value;
  }
}

// A few words on how many of the `effects` are known, or none if all are. The nearest rows are measured first.
export function measuredShare(data, effects) {
  if (!effects) return data.dragging ? "measured when you let go" : "measuring…";
  const known = effects.filter((effect) => effect !== null).length;
  return known < effects.length ? `the nearest ${known} of ${effects.length.toLocaleString("en")}` : "";
}
