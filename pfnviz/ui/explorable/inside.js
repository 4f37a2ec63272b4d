// The look inside the network: the points, the pass from left to right, one head's arithmetic, and attention beside
// influence. One row at a time can be pointed at, and is then lit up in all of them.
import { Paintable } from "./board_base.js";
import { element } from "./board_elements.js";
import { Square } from "./board_square.js";
import { Experiments, Samples } from "./board_toolbars.js";
import { Arithmetic } from "./inside_arithmetic.js";
import { Flow } from "./inside_flow.js";
import { Guide } from "./inside_guide.js";
import { Influence } from "./inside_influence.js";
import { bringIntoView, percent, signed } from "./inside_parts.js";

const EXPERIMENTS = [
  ["shuffle", "Shuffle the rows"],
  ["add", "Add a row"],
  ["flip", "Flip a far label"],
];

export default function create(root, link) {
  return new Inside(root, link);
}

class Inside extends Paintable {
  constructor(root, link) {
    super(root, link);
    this.guide = new Guide(this);
    this.square = new Square(this, { onPoint: (row) => this.pointAt(row) });
    this.samples = new Samples(this);
    this.experiments = new Experiments(this, EXPERIMENTS);
    this.flow = new Flow(this);
    this.arithmetic = new Arithmetic(this);
    this.influence = new Influence(this);
    this.mapName = element("p", { class: "map-name" });
    this.remark = element("p", { class: "remark", role: "status" });
    const points = [this.samples.element, this.square.element, this.mapName, this.tools.element];
    this.overview = element(
      "div",
      { class: "overview" },
      element("div", { class: "points" }, ...points),
      this.flow.element,
      element("div", { class: "actions" }, this.experiments.element, this.remark, this.hint),
    );
    root.append(this.guide.element, this.overview, this.arithmetic.element, this.influence.element);
    root.addEventListener("keydown", (event) => event.key === "Escape" && this.data.layer && this.close());
  }

  // The row that is lit up: the one under the pointer, or else the one that an experiment has changed.
  get pointed() {
    const row = this.underPointer ?? this.data.changedRow;
    return row !== null && row < this.data.points.length ? row : undefined;
  }

  pointAt(row) {
    if (row === this.underPointer) return;
    this.underPointer = row;
    this.draw();
  }

  open(layer, head = this.data.head) {
    this.awaitsOpening = layer !== null;
    this.send({ kind: "open", layer, head: layer === null ? null : head });
  }

  close() {
    this.flow.focusOn(this.data.layer);
    this.open(null);
  }

  show(data) {
    if (data.pass || !data.points.length) this.maps = data.pass?.maps; // a slow pass leaves the last maps, faded
    this.attention = data.pass && data.points.map((_, row) => mean(data.pass.attention.map((layer) => layer[row])));
    this.root.classList.toggle("waiting", !data.pass);
    this.square.element.classList.toggle("stale", !data.pass);
    this.square.showMap(this.maps?.at(data.layer ? data.layer - 1 : -1));
    this.square.notice.textContent = this.whyNoPass(data);
    this.mapName.textContent = data.layer
      ? `Layer ${data.layer}'s guess, head ${data.head}'s attention`
      : "Colour: the probability of class 1";
    for (const part of [this.samples, this.experiments, this.flow, this.guide]) part.update(data);
  }

  whyNoPass(data) {
    if (data.pass) return "";
    if (!data.points.length) return "Add a point, and the network has a table to read.";
    return data.error || (data.dragging ? "The network follows when you let go." : "The network is at work.");
  }

  paint() {
    const { data, pointed, colours } = this;
    this.square.draw({ weights: data.arithmetic?.weights, lineColour: colours.attention, pointed });
    for (const part of [this.flow, this.arithmetic, this.influence]) part.draw(data);
    const remark = this.remarkOn(pointed);
    if (this.remark.textContent !== remark) this.remark.textContent = remark;
    this.hint.hidden = Boolean(remark);
    if (this.awaitsOpening && data.arithmetic && this.link.idle) {
      this.awaitsOpening = false;
      bringIntoView(this.arithmetic.element);
    }
  }

  remarkOn(row) {
    if (row === undefined || !this.attention) return "";
    const [x1, x2, label] = this.data.points[row];
    const effect = this.data.effects?.[row] ?? null;
    const place = `The row at (${signed(x1)}, ${signed(x2)}), of class ${label},`;
    const flipping = effect === null ? "" : ` Flipping its label would change the prediction by ${signed(effect, 3, "+")}.`;
    return `${place} gets ${percent(this.attention[row])} of the attention.${flipping}`;
  }
}

const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
