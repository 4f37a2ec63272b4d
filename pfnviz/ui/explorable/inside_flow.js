// The pass from left to right: the table, the tokens, the layers and the probability.
// A few rows keep a lane each through all columns. The other rows share the next lane, and the query has the lowest.
import { cleared, drawMap } from "./board_drawing.js";
import { button, element } from "./board_elements.js";
import { counted, drawStrip, label, pointsAtRows, signed, withGuest } from "./inside_parts.js";

const LANES = 8; // of single rows
const LANE_PIXELS = 21; // as in inside.css
const STRIP_PIXELS = 13;
const QUERY_LANE = LANES + 1.4;
const THUMBNAIL_PIXELS = 96;
const KEY = [
  ["of-query", "the query reads a row"],
  ["among-rows", "rows read rows"],
  ["numbers", "numbers, − to +"],
];
const middleOf = (lane) => (lane + 0.5) * LANE_PIXELS;

export class Flow {
  constructor(inside) {
    this.inside = inside;
    this.rows = []; // that have a lane
    this.table = element("div", { class: "lanes", role: "listbox", tabindex: 0, "aria-label": "Rows of the table" });
    this.tokens = element("canvas", { class: "lanes" });
    this.layers = element("div", { class: "columns" });
    this.columns = [];
    this.probability = element("output");
    this.before = element("p", { class: "before" });
    this.gauge = element("p", { class: "gauge", "aria-hidden": "true" }, "0", element("i"), "1");
    const names = element("p", { class: "sub" }, ...["x₁", "x₂", "class"].map((name) => element("span", {}, name)));
    this.tokenSize = element("p", { class: "sub" });
    const early = element("p", { class: "early" }, element("b", {}, "Running guess"), "the last read-out, applied early");
    const key = element("ul", { class: "legend" }, ...KEY.map(([kind, text]) => element("li", { class: kind }, text)));
    const result = [key, this.before, element("p", {}, "of class 1 at the query"), this.gauge, this.probability];
    this.stages = {
      table: element("section", { class: "stage table" }, heading(1, "Table"), names, this.table),
      tokens: element("section", { class: "stage tokens" }, heading(2, "Tokens"), this.tokenSize, this.tokens),
      layers: element("section", { class: "stage layers" }, heading(3, "Layers of attention"), this.layers),
      result: element("section", { class: "stage result" }, heading(4, "Probability"), element("div", {}, ...result)),
    };
    this.element = element("div", { class: "flow" }, ...Object.values(this.stages), early);
    this.pointsAtLanes(this.table);
    this.pointsAtLanes(this.tokens);
    this.listenToKeys();
  }

  pointsAtLanes(surface) {
    const laneAt = (event) => Math.floor((event.clientY - surface.getBoundingClientRect().top) / LANE_PIXELS);
    pointsAtRows(surface, this.inside, (event) => this.rows[laneAt(event)]);
  }

  listenToKeys() {
    const { inside, table } = this;
    table.addEventListener("focus", () => table.matches(":focus-visible") && inside.pointAt(this.rows[0]));
    table.addEventListener("blur", () => inside.pointAt(undefined));
    table.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const count = inside.data.points.length;
      if (!step || !count) return;
      event.preventDefault();
      inside.pointAt(((inside.pointed ?? -1) + step + count) % count);
    });
  }

  addLayer(layer) {
    const column = {
      lanes: element("canvas", { class: "lanes" }),
      map: element("canvas"),
      dot: element("i"),
      guess: element("span", { class: "guess" }),
    };
    const toggle = () => this.inside.open(this.inside.data.layer === layer ? null : layer);
    const name = element("span", { class: "sub" }, `Layer ${layer}`);
    const thumbnail = element("span", { class: "thumbnail" }, column.map, column.dot);
    column.button = button({ class: "layer", style: `--layer: ${layer}` }, toggle, name, column.lanes, thumbnail, column.guess);
    this.pointsAtLanes(column.lanes);
    this.layers.append(column.button);
    this.columns.push(column);
  }

  focusOn(layer) {
    this.columns[layer - 1].button.focus();
  }

  update(data) {
    const { network, pass } = data;
    const { maps, colours } = this.inside;
    while (this.columns.length < network.layers) this.addLayer(this.columns.length + 1);
    this.tokenSize.textContent = `${network.width} numbers`;
    this.columns.forEach((column, index) => {
      const guess = pass?.guesses[index].toFixed(2) ?? "";
      column.guess.textContent = guess;
      column.button.ariaExpanded = data.layer === index + 1;
      column.button.ariaLabel = `Layer ${index + 1}${guess && `, with the running guess ${guess}`}`;
      drawMap(column.map, maps?.[index], colours.map, THUMBNAIL_PIXELS);
    });
    const p1 = pass?.guesses.at(-1);
    this.probability.textContent = p1?.toFixed(2) ?? "?";
    this.gauge.style.setProperty("--probability", p1 ?? 0.5);
    this.gauge.classList.toggle("empty", !pass);
    const compares = pass && data.before !== undefined;
    this.before.textContent = compares ? `Before: ${data.before.toFixed(3)}\nNow: ${p1.toFixed(3)}` : "";
  }

  draw(data) {
    const { pointed, draft, colours, guide } = this.inside;
    if (pointed >= LANES) this.guest = pointed; // it keeps its lane, so that the pointer can go there
    this.rows = withGuest([...data.points.keys()], LANES, this.guest);
    this.showTable(data, pointed, draft.query);
    for (const { dot } of this.columns) {
      dot.style.left = `${50 + (50 * draft.query[0]) / data.reach}%`;
      dot.style.top = `${50 - (50 * draft.query[1]) / data.reach}%`;
    }
    // A drag asks for a picture at every move of the pointer, but the lanes change only with the reply.
    const scene = [data, pointed, colours, guide.topic, this.element.clientWidth];
    if (this.scene?.every((part, index) => part === scene[index])) return;
    this.scene = scene;
    this.drawColumn(this.tokens, data, 0);
    this.columns.forEach((column, index) => this.drawColumn(column.lanes, data, index + 1));
  }

  // The table's elements stay, as a press would be lost on one that is replaced under the pointer.
  showTable(data, pointed, query) {
    const cells = (...texts) => texts.map((text) => element("span", {}, text));
    while (this.table.children.length < LANES + 2) this.table.append(element("div"));
    const lanes = [...this.table.children];
    lanes.slice(0, LANES).forEach((lane, index) => {
      const point = data.points[this.rows[index]];
      lane.role = point ? "option" : "none";
      lane.ariaSelected = point ? this.rows[index] === pointed : null;
      lane.replaceChildren(...(point ? cells(signed(point[0]), signed(point[1]), label(point[2])) : []));
    });
    const others = data.points.length - this.rows.length;
    lanes[LANES].className = "others";
    lanes[LANES].textContent = others ? `and ${counted(others, "more row")}` : "";
    lanes[LANES + 1].className = "query-row";
    lanes[LANES + 1].replaceChildren(...cells(signed(query[0]), signed(query[1]), element("b", {}, "?")));
  }

  // Stage 0 holds the first tokens, and every later one a layer's lines and the tokens that come out of it.
  drawColumn(canvas, data, stage) {
    const context = cleared(canvas);
    if (!context) return;
    const { colours, pointed } = this.inside;
    const width = canvas.clientWidth;
    const left = stage ? 0.52 * width : 16;
    const band = (lane, colour, opacity) => {
      context.globalAlpha = opacity;
      context.fillStyle = colour;
      context.fillRect(0, lane * LANE_PIXELS, width, LANE_PIXELS);
    };
    band(QUERY_LANE, colours.ink, 0.08);
    if (this.rows.includes(pointed)) band(this.rows.indexOf(pointed), colours.light, 0.45);
    if (!data.pass) return;

    const hasOthers = data.points.length > this.rows.length;
    const pen = { context, left, colours };
    for (const lane of [...this.rows.keys(), QUERY_LANE]) line(pen, lane, lane, colours.ink, 1, 0.3);
    if (stage) this.drawReading(pen, data.pass.attention[stage - 1], hasOthers);

    context.globalAlpha = 1;
    const tokens = data.pass.tokens[stage];
    const box = (lane) => ({ left, top: middleOf(lane) - STRIP_PIXELS / 2, width: width - left, height: STRIP_PIXELS });
    this.rows.forEach((row, lane) => drawStrip(context, tokens[row], box(lane), colours));
    drawStrip(context, tokens.at(-1), box(QUERY_LANE), colours);
    context.globalAlpha = 0.5;
    context.fillStyle = colours.ink;
    for (const down of hasOthers ? [-5, 0, 5] : []) context.fillRect((left + width) / 2 - 1, middleOf(LANES) + down, 2, 2);
  }

  // Faint lines say that rows read rows. Those to the query are as heavy as its attention. None leaves the query.
  drawReading(pen, attention, hasOthers) {
    const { colours } = pen;
    const { pointed, guide } = this.inside;
    const lanes = [...this.rows.keys()];
    const among = { rows: 0.3, query: 0.015 }[guide.topic] ?? 0.08;
    for (const from of lanes) for (const to of lanes) line(pen, from, to, colours.ink, 0.6, among);
    if (guide.topic === "rows") return;

    if (hasOthers) line(pen, LANES, QUERY_LANE, colours.attention, 7, 0.3);
    this.rows.forEach((row, lane) => {
      const heaviness = Math.min(3.2, Math.sqrt(attention[row] * attention.length)); // 1 for an even share
      const isFaded = pointed !== undefined && row !== pointed;
      const opacity = row === pointed ? 1 : Math.min(0.9, 0.2 + 0.35 * heaviness);
      line(pen, lane, QUERY_LANE, colours.attention, 0.3 + 1.3 * heaviness, isFaded ? 0.2 * opacity : opacity);
    });
  }
}

// A curve from the left edge of one lane to the strip of another.
function line({ context, left }, from, to, colour, width, opacity) {
  context.globalAlpha = opacity;
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.beginPath();
  context.moveTo(0, middleOf(from));
  context.bezierCurveTo(0.7 * left, middleOf(from), 0.3 * left, middleOf(to), left, middleOf(to));
  context.stroke();
}

function heading(number, text) {
  return element("p", { class: "title" }, element("b", {}, String(number)), element("span", {}, text));
}
