// One predictor's panel: its menu, its prediction at the query, its map with the points, and what the lines show.
import { Menu, element, measuredShare } from "./board_elements.js";
import { Square } from "./board_square.js";

const LINES = [
  ["effect", "Lines: each label's effect"],
  ["attention", "Lines: attention"],
];

export class Panel {
  constructor(board, index) {
    this.board = board;
    this.isFirst = index === 0;
    this.predictor = new Menu(this.isFirst ? "Predictor" : "Second predictor", (spec) => board.choose(index, spec));
    this.reading = element("span", { class: "reading" });
    this.square = new Square(board, { isFirst: this.isFirst });
    this.progress = element("progress", { max: 1, "aria-label": "Computing the map" });
    this.square.element.append(this.progress);

    this.lines = new Menu("Lines", () => this.chooseLines());
    this.layer = new Menu("Layer", () => this.chooseLines());
    this.head = new Menu("Head", () => this.chooseLines());
    this.caption = element("span");
    this.element = element(
      "section",
      { class: "panel" },
      element("div", { class: "heading" }, this.predictor.element, this.reading),
      this.square.element,
      element("div", { class: "caption" }, this.lines.element, this.layer.element, this.head.element, this.caption),
    );
  }

  chooseLines() {
    const lines = this.lines.element.value;
    const chosen = (menu) => (lines === "attention" && Number(menu.element.value)) || null;
    this.board.send({ kind: "lines", lines, layer: chosen(this.layer), head: chosen(this.head) });
  }

  update(data, own) {
    const isSettled = this.board.link.idle || this.spec === undefined;
    if (isSettled) {
      this.spec = own?.spec ?? "";
      const nothing = ["", own ? "No second predictor" : "Compare with…"];
      this.predictor.show(this.isFirst ? data.predictors : [nothing, ...data.predictors], this.spec);
    }
    this.element.classList.toggle("closed", !own);
    this.element.style.setProperty("--predictor", own?.colour ?? "transparent");
    const isAnother = own?.spec !== this.own?.spec;
    this.own = own;
    if (!own) return;

    if (own.map || isAnother || own.error) this.values = own.map;
    if (own.map || !data.mapsStillHold) this.square.element.classList.toggle("stale", !own.map);
    this.square.showMap(this.values);
    this.progress.hidden = own.progress === null;
    if (own.progress) this.progress.value = own.progress;
    else this.progress.removeAttribute("value");
    const waitsForRelease = data.dragging && !own.map && !data.mapsStillHold;
    this.square.notice.textContent = own.error || (waitsForRelease ? "This map follows when you let go." : "");

    const isRead = own.p1 !== undefined;
    const before = own.before === undefined ? "at the query " : `${own.before.toFixed(2)} → `;
    this.reading.replaceChildren(...(isRead ? [before, element("output", {}, own.p1.toFixed(2))] : []));
    this.showsAttention = data.lines === "attention" && Boolean(own.attention);
    if (isRead || isAnother) this.showMenus(data, own, isSettled);
    this.caption.textContent = this.showsAttention ? "" : this.captionOfEffects(data, own);
  }

  showMenus(data, { attention }, isSettled) {
    this.lines.element.hidden = !attention;
    this.layer.element.hidden = this.head.element.hidden = !this.showsAttention;
    if (!attention || (!isSettled && this.layer.text)) return;
    this.lines.show(LINES, data.lines);
    this.layer.show(numbered("layer", attention.layers), attention.layer ?? "");
    this.head.show(numbered("head", attention.heads), attention.head ?? "");
  }

  captionOfEffects(data, own) {
    if (!data.points.length || own.error) return "";
    const neighbours = own.neighbours === undefined ? "" : `${own.neighbours.toLocaleString("en")} neighbours used`;
    const remark = measuredShare(data, own.effects) || neighbours;
    const named = this.lines.element.hidden ? LINES[0][1] : "";
    return `${named} ${remark && `(${remark})`}`;
  }

  draw() {
    if (!this.own) return;
    const { data, colours } = this.board;
    this.square.draw({
      nearRadius: data.nearRadius,
      weights: this.showsAttention ? this.own.attention.weights : this.own.effects,
      lineColour: this.showsAttention ? colours.attention : colours.ink,
    });
  }
}

function numbered(noun, count) {
  const each = Array.from({ length: count }, (_, index) => [index + 1, `${noun} ${index + 1}`]);
  return [["", `all ${noun}s`], ...each];
}
