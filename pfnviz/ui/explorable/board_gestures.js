// Turns the mouse, a finger and the keyboard into changes of the draft. Distances are in the board's own units.

const GRIP_PIXELS = { mouse: 9, pen: 9, touch: 16 }; // how near a press must be to a point; a tap moves half as far
const HOLD_MILLISECONDS = 250;
const PAINT_SPACING = 0.16; // between the points of a stroke
const PAINT_SCATTER = 0.1; // to each side of it
const KEY_STEP = 0.1;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1]];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function listen(square, board) {
  listenToPointer(square, board);
  listenToKeys(square, board);
}

// A mouse or a pen acts at once, and so does a finger on the query. Elsewhere a finger that moves at once scrolls the
// page, and one that first holds still has the board.
function listenToPointer(square, board) {
  const surface = square.element;
  const { draft } = board;
  const perPixel = () => (2 * board.data.reach) / surface.clientWidth;
  const gripOf = (event) => (GRIP_PIXELS[event.pointerType] ?? GRIP_PIXELS.mouse) * perPixel();
  const placeOf = (event) => {
    const box = surface.getBoundingClientRect();
    return [(event.clientX - box.x - box.width / 2) * perPixel(), (box.y + box.height / 2 - event.clientY) * perPixel()];
  };
  let press = null;

  const takeHold = () => {
    press.hasBoard = true;
    surface.classList.add("held");
  };
  const letGo = () => {
    clearTimeout(press.holding);
    surface.classList.remove("held");
    press = null;
    draft.finish();
  };

  surface.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    draft.begin();
    const start = placeOf(event);
    const isOnQuery = square.query.contains(event.target);
    const stroke = isOnQuery ? queryStroke(draft, start) : toolStroke(draft, board.tools.chosen, start, gripOf(event));
    const hasBoard = isOnQuery || event.pointerType !== "touch";
    press = { pointer: event.pointerId, start, stroke, hasBoard, hasMoved: false };
    if (!hasBoard) press.holding = setTimeout(takeHold, HOLD_MILLISECONDS);
  });

  surface.addEventListener("pointermove", (event) => {
    const place = placeOf(event);
    if (!press) {
      const [nearest] = draft.near(place, gripOf(event));
      surface.classList.toggle("over-point", "label" in board.tools.chosen && nearest !== undefined);
      square.onPoint(nearest);
    } else if (press.pointer === event.pointerId) {
      press.hasMoved ||= distance(place, press.start) > gripOf(event) / 2;
      if (press.hasMoved && press.hasBoard) press.stroke.drag(place);
      else if (press.hasMoved) letGo();
    }
  });

  const release = (event) => {
    if (press?.pointer !== event.pointerId) return;
    if (event.type === "pointerup" && !press.hasMoved) press.stroke.tap();
    letGo();
  };
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) surface.addEventListener(type, release);
  for (const type of ["touchmove", "contextmenu"]) {
    surface.addEventListener(type, (event) => press?.hasBoard && event.preventDefault(), { passive: false });
  }
  surface.addEventListener("pointerleave", () => square.onPoint(undefined));
}

// A stroke is what one press does. It has `drag(place)` for each move, and `tap()` for a press that did not move.
function queryStroke(draft, start) {
  const offset = plus(draft.query, start, -1);
  return { drag: (place) => draft.moveQuery(plus(place, offset)), tap() {} };
}

function toolStroke(draft, tool, start, grip) {
  if (!("label" in tool)) return brushStroke(draft, tool, start, grip);
  const tap = () => draft.add(start, tool.label);
  const [gripped] = draft.near(start, grip);
  if (gripped !== undefined) {
    const offset = plus(draft.points[gripped], start, -1);
    return { drag: (place) => draft.move(gripped, plus(place, offset)), tap };
  }
  const scatter = () => PAINT_SCATTER * (2 * Math.random() - 1);
  const paint = (place) => {
    const isOnBoard = place.every((value) => Math.abs(value) <= draft.data.reach);
    if (isOnBoard) draft.add(plus(place, [scatter(), scatter()]), tool.label);
  };
  return { drag: along(start, PAINT_SPACING, paint), tap };
}

// A tap takes the nearest point. A drag takes every point that it passes, and flips none of them twice.
function brushStroke(draft, tool, start, grip) {
  const flipped = new Set();
  const apply = (indices) => {
    if (tool.name === "Erase") return draft.erase(indices);
    draft.flip(indices.filter((index) => !flipped.has(index)));
    for (const index of indices) flipped.add(index);
  };
  return {
    drag: along(start, grip / 2, (place) => apply(draft.near(place, 1.5 * grip))),
    tap: () => apply(draft.near(start, grip).slice(0, 1)),
  };
}

// Returns a `drag` that calls `visit` at the start, and then at even steps along the path, however fast it moves.
function along(start, spacing, visit) {
  let last = null;
  return (place) => {
    if (!last) visit((last = start));
    while (distance(last, place) >= spacing) {
      last = plus(last, plus(place, last, -1), spacing / distance(last, place));
      visit(last);
    }
  };
}

function listenToKeys(square, board) {
  const { draft } = board;
  const showCursor = (place) => {
    square.cursor = place;
    square.onPoint(place ? draft.near(place, KEY_STEP)[0] : undefined);
    board.draw();
  };
  let carried; // the index of the point that Shift holds

  square.query.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    draft.moveQuery(plus(draft.query, ARROWS[event.key], KEY_STEP));
    draft.finishSoon();
  });

  square.marks.addEventListener("focus", () => square.marks.matches(":focus-visible") && showCursor([0, 0]));
  square.marks.addEventListener("blur", () => showCursor(null));
  square.marks.addEventListener("keyup", (event) => event.key === "Shift" && (carried = undefined));
  square.marks.addEventListener("keydown", (event) => {
    const cursor = square.cursor ?? [0, 0];
    if (event.key in ARROWS) {
      carried = event.shiftKey ? (carried ?? draft.near(cursor, KEY_STEP)[0]) : undefined;
      const point = draft.points[carried];
      if (point) draft.move(carried, plus(point, ARROWS[event.key], KEY_STEP));
      showCursor(draft.onBoard(plus(cursor, ARROWS[event.key], KEY_STEP)));
      draft.finishSoon();
    } else if (event.key === "Enter" || event.key === " ") {
      carried = undefined;
      toolStroke(draft, board.tools.chosen, cursor, KEY_STEP).tap();
      draft.finish();
      showCursor(cursor);
    } else {
      return;
    }
    event.preventDefault();
  });
}
