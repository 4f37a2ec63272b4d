// One head's arithmetic for the query, as a table: scores, softmax, weighted mean.
import { Menu, button, element } from "./board_elements.js";
import { counted, drawStrip, label, percent, pointsAtRows, signed, withGuest } from "./inside_parts.js";

const LISTED_ROWS = 6; // those with the largest shares
const STRIP = { left: 0, top: 0, width: 224, height: 28 }; // in the canvas's own pixels
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export class Arithmetic {
  constructor(inside) {
    this.inside = inside;
    const choose = () => inside.open(Number(this.layer.element.value), Number(this.head.element.value));
    this.layer = new Menu("Layer", choose);
    this.head = new Menu("Head", choose);
    this.lead = element("p", { class: "lead" });
    this.body = element("tbody");
    this.ending = element("span");
    this.formula = element("a", {}, "This is the formula of section 6.3.");
    const title = element("h3", {}, "What the query reads in");
    const close = button({ class: "close" }, () => inside.close(), "Close");
    this.element = element(
      "section",
      { class: "arithmetic", "aria-label": "One head's arithmetic" },
      element("header", {}, title, this.layer.element, this.head.element, close),
      this.lead,
      element("table", {}, tableHead(), this.body),
      element("p", { class: "lead" }, this.ending, " ", this.formula),
    );
    pointsAtRows(this.body, inside, (event) => this.rows[event.target.closest("tr")?.dataset.place]);
  }

  draw(data) {
    this.element.hidden = !data.layer || !data.points.length;
    const head = data.arithmetic;
    if (!head) return;
    if (this.inside.link.idle || !this.layer.text) {
      this.layer.show(numbered("layer", data.network.layers), data.layer);
      this.head.show(numbered("head", data.network.heads), data.head);
    }
    const { pointed, colours } = this.inside;
    const byShare = [...head.weights.keys()].sort((a, b) => head.weights[b] - head.weights[a]);
    if (byShare.indexOf(pointed) >= LISTED_ROWS) this.guest = pointed;
    const rows = withGuest(byShare, LISTED_ROWS, this.guest);
    if (head !== this.drawn || colours !== this.colours || String(rows) !== String(this.rows)) this.fill(data, rows);
    for (const line of this.body.children) line.classList.toggle("lit", rows[line.dataset.place] === (pointed ?? -1));
  }

  fill(data, rows) {
    const head = data.arithmetic;
    const { colours } = this.inside;
    Object.assign(this, { drawn: head, colours, rows });
    const strip = (numbers) => {
      const canvas = element("canvas", { width: STRIP.width, height: STRIP.height });
      drawStrip(canvas.getContext("2d"), numbers, STRIP, colours, 1);
      return canvas;
    };
    const raised = head.scores.map(Math.exp);
    const terms = rows.map((row) => head.weights[row] * head.values[row][0]);
    const lines = rows.map((row, place) => {
      const [x1, x2, y] = data.points[row];
      const name = element("span", { class: "name" }, label(y), element("span", {}, `at ${signed(x1)}, ${signed(x2)}`));
      const share = bar(head.weights[row], head.weights[rows[0]]);
      const scoring = [strip(head.keys[row]), signed(head.scores[row]), inFigures(raised[row]), share];
      const averaging = [strip(head.values[row]), signed(head.values[row][0]), signed(terms[place], 3)];
      return tableRow({ "data-place": place }, name, ...scoring, ...averaging);
    });

    const others = [...raised.keys()].filter((row) => !rows.includes(row));
    if (others.length) {
      const total = (numbers) => sum(others.map((row) => numbers[row]));
      const sums = [inFigures(total(raised)), percent(total(head.weights)), "", "", signed(head.mean[0] - sum(terms), 3)];
      lines.push(tableRow({ class: "others" }, counted(others.length, "other row"), "", "", ...sums));
    }
    const totals = [inFigures(sum(raised)), "100%", strip(head.mean), "", signed(head.mean[0], 3)];
    this.body.replaceChildren(
      tableRow({ class: "asking" }, "The query asks", strip(head.query), "", "", "", "", "", ""),
      ...lines,
      tableRow({ class: "total" }, "Sum", "", "", ...totals),
    );

    const size = data.network.width / data.network.heads;
    this.lead.textContent =
      `From its token, each row gets a key and a value, of ${size} numbers each. ` +
      `A row's score is the scalar product of its key with what the query asks, divided by √${size}.`;
    this.ending.textContent =
      `The last two columns work out the first of the mean's ${size} numbers. ` +
      "The layer adds the means of its heads to the query's token, each through a trained matrix.";
    this.formula.href = data.formulaLink;
  }
}

// The classes of the columns. A narrow screen leaves out those that are wide.
const COLUMNS = ["", "wide", "", "wide begins", "", "wide begins", "", ""];

function tableHead() {
  const step = (name, formula, columns, kind = "") =>
    element("th", { colspan: columns, class: kind }, name, element("span", {}, formula));
  const steps = [
    element("td"),
    step("Score", "how well a key matches", 2),
    step("Softmax", "e to the score, as a share of the sum", 2, "begins"),
    step("Weighted mean", "the sum of share × value", 3, "begins"),
  ];
  const names = ["Row of class", "key", "score", "exp(score)", "share", "value", "its first number", "× share"];
  const cells = names.map((name, index) => element("th", { scope: "col", class: COLUMNS[index] }, name));
  return element("thead", {}, element("tr", { class: "steps" }, ...steps), element("tr", {}, ...cells));
}

function tableRow(attributes, ...cells) {
  return element("tr", attributes, ...cells.map((cell, index) => element("td", { class: COLUMNS[index] }, cell)));
}

function bar(share, largest) {
  return element("span", { class: "share", style: `--length: ${share / largest}` }, percent(share));
}

function inFigures(number) {
  if (number < 0.001 || number >= 1e7) return number.toExponential(1).replace("-", "−");
  return number < 100 ? number.toPrecision(3) : Math.round(number).toLocaleString("en");
}

function numbered(noun, count) {
  return Array.from({ length: count }, (_, index) => [index + 1, `${noun} ${index + 1}`]);
}
