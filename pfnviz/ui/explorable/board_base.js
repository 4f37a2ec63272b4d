// What the playground and the look inside the network share: the draft, the tools, the colours and the link.
// pfnviz/lessons/boards/ describes the data and the gestures.
import { Draft } from "./board_draft.js";
import { element } from "./board_elements.js";
import { Tools } from "./board_toolbars.js";

const REFRESH_MILLISECONDS = 350; // between two looks at the progress of slow work

// A subclass has `show(data)`, which takes new numbers, and `paint()`, which draws them with the draft's points.
export class Paintable {
  constructor(root, link) {
    this.root = root;
    this.link = link;
    this.draft = new Draft(link, () => this.draw());
    this.tools = new Tools(this);
    this.hint = element("p", { class: "hint", role: "status" });
    root.classList.add("paintable");
    root.addEventListener("keydown", (event) => {
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.send({ kind: "undo" });
    });
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(root);
  }

  // Any change that the visitor has begun is sent first.
  send(gesture) {
    this.draft.finish();
    this.link.send(gesture);
    this.draw();
  }

  update(data, theme) {
    this.data = data;
    if (theme.dark !== this.isDark) this.readColours(theme.dark);
    this.draft.hear(data);
    this.tools.update(data);
    this.show(data);
    this.draw();

    clearTimeout(this.refresh);
    if (data.working) this.refresh = setTimeout(() => this.askForProgress(), REFRESH_MILLISECONDS);
  }

  readColours(isDark) {
    this.isDark = this.root.isConnected ? isDark : undefined; // an element outside the page has no styles
    this.root.classList.toggle("dark", isDark);
    const style = getComputedStyle(this.root);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    this.colours = {
      points: [colour("class-0"), colour("class-1")],
      map: [colour("map-0"), colour("map-1")],
      signs: [colour("negative"), colour("positive")],
      outline: colour("outline"),
      ink: colour("ink"),
      attention: colour("attention"),
      light: colour("light"),
    };
  }

  askForProgress() {
    if (this.draft.isOpen) this.refresh = setTimeout(() => this.askForProgress(), REFRESH_MILLISECONDS);
    else if (this.root.isConnected && this.link.idle) this.link.move({ kind: "refresh" });
  }

  draw() {
    if (!this.data) return;
    const isFull = this.draft.points.length >= this.data.mostPoints;
    const full = `The board is full: it takes ${this.data.mostPoints.toLocaleString("en")} points.`;
    const hint = isFull ? full : this.tools.hint;
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    this.hint.classList.toggle("warning", isFull);
    this.root.ariaBusy = this.draft.isOpen || !this.link.idle || this.data.working;
    this.root.classList.toggle("changing", this.draft.isAhead);
    this.paint();
  }

  destroy() {
    clearTimeout(this.refresh);
    this.resizing.disconnect();
  }
}
