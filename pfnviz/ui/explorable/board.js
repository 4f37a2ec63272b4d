// The playground's board: one or two predictors on the same points.
import { Paintable } from "./board_base.js";
import { element } from "./board_elements.js";
import { Panel } from "./board_panel.js";
import { Experiments, Samples } from "./board_toolbars.js";

const EXPERIMENTS = [
  ["far", "Flip the far labels"],
  ["twice", "Give every point twice"],
  ["fresh", "Draw a fresh sample"],
];

export default function create(root, link) {
  return new Board(root, link);
}

class Board extends Paintable {
  constructor(root, link) {
    super(root, link);
    this.experiments = new Experiments(this, EXPERIMENTS);
    this.samples = new Samples(this);
    this.panels = [new Panel(this, 0), new Panel(this, 1)];
    const scale = element("p", { class: "scale" }, element("span", {}, "Probability of class 1"), "0", element("i"), "1");
    root.append(
      element("div", { class: "actions" }, this.experiments.element, this.samples.element),
      this.tools.element,
      element("div", { class: "panels" }, ...this.panels.map((panel) => panel.element)),
      element("div", { class: "key" }, this.hint, scale),
    );
  }

  // Put the predictor `spec` on the panel of that index. No spec closes the panel, and two equal ones change places.
  choose(index, spec) {
    const specs = this.panels.map((panel) => panel.spec);
    if (specs[1 - index] === spec) specs[1 - index] = specs[index];
    specs[index] = spec;
    this.send({ kind: "predictors", specs: specs.filter(Boolean) });
  }

  show(data) {
    this.experiments.update(data);
    this.samples.update(data);
    this.panels.forEach((panel, index) => panel.update(data, data.panels[index]));
  }

  paint() {
    for (const panel of this.panels) panel.draw();
  }
}
