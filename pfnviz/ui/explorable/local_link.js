// What stands in for the server in the static site. It offers a view the `send`, `move` and `idle` of link.js.
import { after, boardOf, read } from "./local_board.js";

const UNDONE = ["points", "truth", "n", "seed", "draw", "query", "experiment"]; // the parameters that Undo restores
const UNDO_STEPS = 200;
const undone = (settings) => Object.fromEntries(Object.entries(settings).filter(([name]) => UNDONE.includes(name)));

export class LocalLink {
  // `onData` gets what the view is to draw, and `onSettings` the parameters whenever a gesture has changed them.
  constructor({ settings, stock, page, worker, onData, onSettings }) {
    Object.assign(this, { settings, stock, page, worker, onData, onSettings });
    this.earlier = [];
    this.drag = null; // the settings while a drag is under way
    this.job = { id: 0 };
    this.awaitsReply = false; // the job has had no reply yet; if it is a drag's, it must have one before the next
    this.isBehind = false; // a gesture has come since the job began
    worker.addEventListener("message", ({ data }) => this.hear(data));
  }

  get idle() {
    return !this.awaitsReply && !this.isBehind;
  }

  move(gesture) {
    if (gesture.kind !== "drag") return; // the worker reports its progress without being asked
    this.drag = after(gesture, this.settings, this.stock, this.page);
    this.isBehind = true;
    if (!this.awaitsReply) this.compute();
  }

  send(gesture) {
    const before = this.settings;
    if (gesture.kind !== "undo") {
      this.settings = after(gesture, before, this.stock, this.page);
      const isAnother = UNDONE.some((name) => before[name] !== this.settings[name]);
      if (isAnother) this.earlier = [...this.earlier.slice(1 - UNDO_STEPS), undone(before)];
    } else if (this.earlier.length) {
      const others = Object.entries(before).filter(([name]) => !UNDONE.includes(name));
      this.settings = { ...Object.fromEntries(others), ...this.earlier.pop() };
    }
    this.drag = null;
    this.onSettings(this.settings);
    this.compute();
  }

  compute() {
    const { stock, page } = this;
    const { values } = read(this.drag ?? this.settings, stock, page);
    const board = boardOf(values, stock, page);
    this.values = values;
    this.job = {
      id: this.job.id + 1,
      page: page.name,
      specs: values.predictors ?? ["pfn"],
      dragging: Boolean(this.drag),
      reach: stock.reach,
      resolution: page.resolution,
      shownNumbers: stock.shownNumbers,
      query: values.query,
      layer: values.layer,
      head: values.head,
      ...board,
    };
    this.awaitsReply = true;
    this.isBehind = false;
    this.worker.postMessage(this.job);
  }

  hear({ id, numbers }) {
    if (id !== this.job.id) return;
    const data = this.dataOf(numbers);
    this.awaitsReply = false;
    if (this.isBehind) this.compute();
    this.onData(data);
  }

  dataOf(numbers) {
    const { stock, page, values, job } = this;
    const { points, repeated, query, nearRadius, changedRow, layer, head, dragging, reach } = job;
    const panels = numbers.panels?.map((panel, index) => {
      const spec = job.specs[index];
      return { spec, colour: stock.predictors[spec].colour, progress: null, error: "", ...panel };
    });
    return {
      ...page.menus,
      ...numbers,
      ...{ points, repeated, query, nearRadius, changedRow, layer, head, dragging, reach, panels },
      mostPoints: stock.mostPoints,
      experiment: values.experiment,
      lines: values.lines ?? (layer || head ? "attention" : "effect"),
      truth: values.points === null && values.n > 0 ? values.truth : null,
      canUndo: this.earlier.length > 0,
    };
  }
}
