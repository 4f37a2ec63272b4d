// Attention is not influence: the rows sized by each of the two, and one against the other.
import { cleared, drawHalo, traceLabel } from "./board_drawing.js";
import { element, measuredShare } from "./board_elements.js";
import { percent, pointsAtRows, signed } from "./inside_parts.js";

const GRIP_PIXELS = 14;
const MARGIN = { left: 44, right: 14, top: 14, bottom: 40 }; // around the scatter plot
const SMALLEST_SIZE = 1e-4; // less than this never fills a picture, as it may be only rounding

export class Influence {
  constructor(inside) {
    this.inside = inside;
    this.attention = new Picture(inside, "Attention", "A larger mark is a row that the query reads more.");
    this.effect = new Picture(inside, "Effect", "");
    this.scatter = new Picture(inside, "One against the other", "");
    const pictures = [this.attention, this.effect, this.scatter].map((picture) => picture.element);
    this.element = element(
      "section",
      { class: "influence behind-curtain" },
      element("h3", {}, "Attention is not influence"),
      element("div", {}, ...pictures),
    );
  }

  draw(data) {
    const attention = this.inside.attention ?? [];
    const sizes = data.effects?.map((effect) => (effect === null ? null : Math.abs(effect))) ?? [];
    const remark = data.points.length ? measuredShare(data, data.effects) : "";
    this.attention.drawOnBoard(data, attention);
    this.effect.drawOnBoard(data, sizes);
    this.scatter.drawAgainst(data, attention, sizes);
    this.effect.explain(`A larger mark is a label whose flip moves the prediction more${remark && ` (${remark})`}.`);
    const correlation = data.correlation ?? null;
    const measured = correlation === null ? "" : ` The rank correlation would then be 1, and here is ${signed(correlation)}.`;
    this.scatter.explain(`If the two agreed, the marks would lie on a rising curve.${measured}`);
  }
}

class Picture {
  constructor(inside, title, explanation) {
    this.inside = inside;
    this.pixels = []; // of the rows' marks
    this.canvas = element("canvas", { role: "img", "aria-label": title });
    this.explanation = element("p", {}, explanation);
    this.element = element("figure", {}, element("figcaption", {}, title), this.canvas, this.explanation);
    pointsAtRows(this.canvas, inside, (event) => this.rowNear(event.offsetX, event.offsetY));
  }

  explain(text) {
    if (this.explanation.textContent !== text) this.explanation.textContent = text;
  }

  rowNear(left, top) {
    const distances = this.pixels.map((pixel) => (pixel ? Math.hypot(pixel[0] - left, pixel[1] - top) : Infinity));
    const least = Math.min(...distances);
    return least <= GRIP_PIXELS ? distances.indexOf(least) : undefined;
  }

  // Each mark's area is in proportion to its size. A row whose size is not known is a speck.
  drawOnBoard(data, sizes) {
    const context = cleared(this.canvas);
    if (!context) return;
    const side = this.canvas.clientWidth;
    const pixel = ([x1, x2]) => [(side * (1 + x1 / data.reach)) / 2, (side * (1 - x2 / data.reach)) / 2];
    const largest = Math.max(SMALLEST_SIZE, ...sizes);
    const widest = side / Math.max(26, 2.2 * Math.sqrt(data.points.length));
    this.pixels = data.points.map(pixel);
    this.drawRows(context, data, (row) => Math.max(0.9, widest * Math.sqrt((sizes[row] ?? 0) / largest)));

    const { colours, draft } = this.inside;
    traceLabel(context, pixel(draft.query), 5, 0);
    Object.assign(context, { globalAlpha: 1, lineWidth: 2.5, fillStyle: colours.outline, strokeStyle: colours.ink });
    context.fill();
    context.stroke();
  }

  drawAgainst(data, attention, sizes) {
    const context = cleared(this.canvas);
    if (!context) return;
    const side = this.canvas.clientWidth;
    const [right, bottom] = [side - MARGIN.right, side - MARGIN.bottom];
    const [widest, highest] = [attention, sizes].map((numbers) => Math.max(SMALLEST_SIZE, ...numbers));
    const pixel = (row) => [
      MARGIN.left + ((right - MARGIN.left) * attention[row]) / widest,
      bottom - ((bottom - MARGIN.top) * sizes[row]) / highest,
    ];
    this.pixels = attention.map((_, row) => ((sizes[row] ?? null) === null ? null : pixel(row)));

    const { ink } = this.inside.colours;
    Object.assign(context, { fillStyle: ink, strokeStyle: ink, globalAlpha: 0.3 });
    context.stroke(new Path2D(`M${MARGIN.left} ${MARGIN.top}V${bottom}H${right}`));
    context.globalAlpha = 0.75;
    context.font = `12px ${getComputedStyle(this.canvas).fontFamily}`;
    const write = (text, left, top, textAlign) => Object.assign(context, { textAlign }).fillText(text, left, top);
    write("0", MARGIN.left - 6, bottom + 14, "right");
    if (sizes.length) write(highest.toFixed(highest < 0.1 ? 3 : 2), MARGIN.left - 6, MARGIN.top + 4, "right");
    if (attention.length) write(percent(widest), right + 6, bottom + 15, "right");
    write("share of the attention", (MARGIN.left + right) / 2, side - 10, "center");
    context.save();
    context.rotate(-Math.PI / 2);
    write("size of the effect", -(MARGIN.top + bottom) / 2, 22, "center");
    context.restore();
    this.drawRows(context, data, () => 3.2);
  }

  drawRows(context, data, radiusOf) {
    const { colours, pointed } = this.inside;
    Object.assign(context, { globalAlpha: 0.75, lineWidth: 0.6, strokeStyle: colours.outline });
    this.pixels.forEach((pixel, row) => {
      if (!pixel) return;
      const y = data.points[row][2];
      traceLabel(context, pixel, radiusOf(row), y);
      context.fillStyle = colours.points[y];
      context.fill();
      if (radiusOf(row) > 2) context.stroke();
    });
    if (this.pixels[pointed]) drawHalo(context, this.pixels[pointed], radiusOf(pointed), colours);
  }
}
