// The Step button, which walks through the picture. Each caption has a topic, by which inside.css dims all the rest.
import { button, element } from "./board_elements.js";
import { bringIntoView, counted } from "./inside_parts.js";

const OPENING =
  "Press Step for a walk through one prediction. Or point at a row to follow it, and click a layer to open it.";

// Each has its topic, its title, and its text for the view's data.
const CAPTIONS = [
  [
    "table",
    "The whole table is the input.",
    ({ points }) =>
      `Each point is a row with two features and a class, and this table has ${counted(points.length, "row")}. ` +
      "The query is one more row, whose class is the question.",
  ],
  [
    "tokens",
    "Each row becomes a token.",
    ({ network }) =>
      `That is a list of ${network.width} numbers, drawn here as colours. It is made from the row's features and ` +
      "class, and not from its position, so the rows have no order. The query's token is made without a class.",
  ],
  [
    "rows",
    "Rows read rows.",
    () =>
      "In every layer, each row's token takes in a little of all the rows' tokens. So it comes to describe the " +
      "table around it too. None of these lines touches the query's lane, as nothing reads the query.",
  ],
  [
    "query",
    "The query reads rows.",
    () =>
      "It gives each row a share of its attention, and a heavier line is a larger share. This is the only way in " +
      "which the classes reach the query. Drag the query, and watch the lines change.",
  ],
  [
    "head",
    "Reading is a weighted mean.",
    ({ network }) =>
      "Each row gets a score, the softmax turns the scores into shares, and the query takes the mean of the rows' " +
      `values with those shares. A layer has ${network.heads} heads, which each do this in their own way.`,
  ],
  [
    "guess",
    "The guess takes shape.",
    () =>
      "Each small map shows what the network would say at every place if it stopped after that layer. We get this " +
      "running guess by applying its last read-out early. The number is the guess at the query.",
  ],
  [
    "result",
    "One number comes out.",
    ({ network }) =>
      "The read-out turns the query's last token into the probability of class 1. Nothing was fitted to your " +
      `points: the network's ${network.parameters.toLocaleString("en")} weights were trained once, on invented tables.`,
  ],
  [
    "influence",
    "Attention is not influence.",
    () =>
      "To learn what a label does, flip it and run the network again. The change of the prediction is that row's " +
      "effect. Compare the rows that the query reads most with those whose labels matter most.",
  ],
];

export class Guide {
  constructor(inside) {
    this.inside = inside;
    this.step = 0; // 0 is the overview, and the captions are counted from 1
    this.back = button({ class: "back" }, () => this.go(this.step - 1), "Back");
    this.next = button({ class: "next" }, () => this.go((this.step + 1) % (CAPTIONS.length + 1)));
    this.count = element("span", { class: "count" });
    this.caption = element("p", { "aria-live": "polite" });
    const buttons = element("div", {}, this.next, this.back, this.count);
    this.element = element("div", { class: "guide" }, buttons, this.caption);
  }

  get topic() {
    return CAPTIONS[this.step - 1]?.[0];
  }

  go(step) {
    if (step < 0) return;
    const { inside } = this;
    this.step = step;
    this.update(inside.data);
    const { tokens, table, layers, result } = inside.flow.stages;
    const parts = { table, tokens, result, influence: inside.influence.element };
    if (this.topic === "head") {
      inside.open(inside.data.layer ?? 1);
    } else {
      if (inside.data.layer || inside.awaitsOpening) inside.open(null);
      bringIntoView(this.topic ? (parts[this.topic] ?? layers) : inside.overview);
    }
    inside.draw();
  }

  update(data) {
    const [topic, title, text] = CAPTIONS[this.step - 1] ?? ["", "", () => OPENING];
    this.inside.root.dataset.topic = topic;
    this.next.textContent = this.step === CAPTIONS.length ? "Finish" : "Step";
    this.back.ariaDisabled = this.step === 0;
    this.count.textContent = this.step ? `${this.step} of ${CAPTIONS.length}` : "";
    const caption = ` ${text(data)}`;
    if (this.caption.textContent !== title + caption) this.caption.replaceChildren(element("b", {}, title), caption);
  }
}
