// Rectangles to click, as real buttons over the figure. figures/handles.py describes a target.
import { panel } from "./layout.js";

export class Targets {
  constructor(overlay, plot, link) {
    this.layer = overlay.appendChild(document.createElement("div"));
    this.plot = plot;
    this.link = link;
  }

  update(targets) {
    this.targets = targets;
    while (this.layer.children.length > targets.length) this.layer.lastChild.remove();
    targets.forEach((target, index) => this.place(this.layer.children[index] ?? this.add(index), target));
  }

  add(index) {
    const button = Object.assign(document.createElement("button"), { className: "target", type: "button" });
    button.addEventListener("click", (event) => {
      const target = this.targets[index];
      const byKeyboard = event.detail === 0;
      const place = byKeyboard ? middleOf(target) : this.placeOf(event, target);
      this.link.send({ type: "click", value: target.value, ...place });
    });
    return this.layer.appendChild(button);
  }

  // Return where the pointer is, in the units of the target's panel.
  placeOf(event, target) {
    const { x, y } = panel(this.plot, target.col);
    const { left, top } = this.plot.getBoundingClientRect();
    return { x: x.toValue(event.clientX - left), y: y.toValue(event.clientY - top) };
  }

  place(button, target) {
    const { x, y } = panel(this.plot, target.col);
    const within = (axis, value) => Math.min(Math.max(axis.toPixel(value), axis.start), axis.start + axis.length);
    const [left, right] = [within(x, target.left), within(x, target.right)];
    const [top, bottom] = [within(y, target.top), within(y, target.bottom)];
    button.title = button.ariaLabel = target.name;
    button.style.cssText = `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
  }
}

function middleOf({ left, right, top, bottom }) {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}
