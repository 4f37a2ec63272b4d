// The square on which the points lie: a map, the marks above it, and the query's handle.
import { drawMap, drawMarks } from "./board_drawing.js";
import { element } from "./board_elements.js";
import { listen } from "./board_gestures.js";

const KEYS =
  "Arrow keys move a cursor, and Enter uses the chosen tool there. Shift and an arrow key carry a point along.";

export class Square {
  // There is one query, so a screen reader and the Tab key meet it on the first square alone.
  // `onPoint` hears the index of the point under the pointer or the cursor, or undefined.
  constructor(board, { isFirst = true, onPoint = () => {} } = {}) {
    this.board = board;
    this.isFirst = isFirst;
    this.onPoint = onPoint;
    const role = isFirst ? { role: "slider", "aria-label": "Query", tabindex: 0 } : { "aria-hidden": "true" };
    this.map = element("canvas", { class: "map" });
    this.marks = element("canvas", { class: "marks", role: "application", tabindex: 0, "aria-description": KEYS });
    this.query = element("div", { class: "query", ...role }, element("span", {}, "query"));
    this.notice = element("p", { class: "notice" });
    this.element = element("div", { class: "square" }, this.map, this.marks, this.query, this.notice);
    listen(this, board);
  }

  showMap(values) {
    const colours = this.board.colours.map;
    if (this.drawn?.values === values && this.drawn?.colour === colours[0]) return;
    this.drawn = { values, colour: colours[0] };
    drawMap(this.map, values, colours);
  }

  // `scene` may hold the `weights` of the lines to the points, their `lineColour`, a `nearRadius` and a `pointed` index.
  draw(scene) {
    const { draft, data, colours } = this.board;
    const [x1, x2] = draft.query;
    this.query.style.left = `${50 + (50 * x1) / data.reach}%`;
    this.query.style.top = `${50 - (50 * x2) / data.reach}%`;
    this.query.classList.toggle("high", x2 > 0.8 * data.reach);
    if (this.isFirst) {
      this.query.ariaValueMin = -data.reach;
      this.query.ariaValueMax = data.reach;
      this.query.ariaValueNow = x1;
      this.query.ariaValueText = `x1 = ${x1}, x2 = ${x2}`;
    }
    this.marks.ariaLabel = `Board with ${draft.points.length} points`;
    drawMarks(this.marks, {
      reach: data.reach,
      points: draft.points,
      repeated: data.repeated,
      query: draft.query,
      shadesFar: data.experiment === "far",
      weighted: data.points,
      cursor: this.cursor,
      colours,
      ...scene,
    });
  }
}
