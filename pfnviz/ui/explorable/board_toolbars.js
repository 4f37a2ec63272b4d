// The tools that change what a press on the board does, and the buttons that act on the whole board.
import { Menu, button, element, icon } from "./board_elements.js";

const BY_FINGER = matchMedia("(pointer: coarse)").matches; // a swipe then scrolls the page
const PAINTING = BY_FINGER
  ? "Tap to add a point, or drag the query. To paint or to move a point, hold still for a moment first."
  : "Click or paint to add points. Drag a point or the query.";
const BRUSHING = BY_FINGER ? "hold still for a moment and then brush over many" : "brush over many";
const TOOLS = [
  { name: "Class 0", label: 0, hint: PAINTING, outline: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14z" },
  { name: "Class 1", label: 1, hint: PAINTING, outline: "M12 3.5 20.5 12 12 20.5 3.5 12z" },
  {
    name: "Flip",
    hint: `Tap a point to give it the other class, or ${BRUSHING}.`,
    outline: "M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4",
  },
  {
    name: "Erase",
    hint: `Tap a point to erase it, or ${BRUSHING}.`,
    outline: "M20 20H8l-5-5L14 4l7 7-9 9M8 10l7 7",
  },
];
const UNDO = "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3";

export class Tools {
  constructor(board) {
    const choose = (tool) => {
      this.select(tool);
      board.draw();
    };
    this.buttons = TOOLS.map((tool) =>
      button({ "data-tool": tool.name }, () => choose(tool), icon(tool.outline), tool.name),
    );
    this.undo = button({ class: "undo" }, () => board.send({ kind: "undo" }), icon(UNDO), "Undo");
    this.element = element("div", { class: "tools", role: "group", "aria-label": "Tools" }, ...this.buttons, this.undo);
    this.select(TOOLS[1]);
  }

  select(tool) {
    this.chosen = tool;
    this.buttons.forEach((own, index) => (own.ariaPressed = TOOLS[index] === tool));
  }

  update(data) {
    this.undo.ariaDisabled = !data.canUndo;
  }

  get hint() {
    return this.chosen.hint;
  }
}

// `offered` holds each experiment's name with its label.
export class Experiments {
  constructor(board, offered) {
    this.buttons = offered.map(([name, label]) =>
      button({ value: name }, () => board.send({ kind: "experiment", name }), label),
    );
    this.element = element("div", { class: "experiments", role: "group", "aria-label": "Experiments" }, ...this.buttons);
  }

  update(data) {
    for (const own of this.buttons) {
      if (own.value !== "fresh") own.ariaPressed = own.value === data.experiment;
    }
  }
}

export class Samples {
  constructor(board) {
    this.link = board.link;
    this.menu = new Menu("Start from", (truth) => {
      if (truth === "empty") board.send({ kind: "edit", points: [] });
      else if (truth !== "own") board.send({ kind: "sample", truth });
    });
    this.element = element("label", { class: "start" }, "Start from", this.menu.element);
  }

  update(data) {
    if (!this.link.idle && this.menu.text) return;
    const isPainted = data.truth === null && data.points.length > 0;
    const options = [...data.truths, ["empty", "Empty board"], ...(isPainted ? [["own", "Your points"]] : [])];
    this.menu.show(options, data.truth ?? (isPainted ? "own" : "empty"));
  }
}
