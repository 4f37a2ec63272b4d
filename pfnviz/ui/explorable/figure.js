// The view that draws a Plotly figure, with its handles and its play button. drawing.py sends its data.
import { Handles } from "./handles.js";
import { heldStill, themed } from "./layout.js";
import { isNarrow, legendOverflow, narrowed } from "./narrow.js";
import { Player } from "./player.js";
import { downloadSvg } from "./svg.js";
import { Targets } from "./targets.js";

const FINISHED = ["stored", "computed live"]; // of the statuses
const NEAR_THE_SCREEN = { rootMargin: "100px", scrollMargin: "100px" };

const plotlyLoaded = new Promise((resolve, reject) => {
  const src = new URL("plotly.js", import.meta.url);
  document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: reject }));
});

// New figures take turns, with a frame between them. Otherwise the first would stay unseen until the last is drawn.
let nextTurn = plotlyLoaded;

function afterNextFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export default async function create(root, link) {
  const turn = nextTurn;
  nextTurn = turn.then(afterNextFrame);
  await turn;
  return new Figure(root, link);
}

class Figure {
  constructor(root, link) {
    this.root = root;
    this.legendRoom = 0; // the height that a narrow figure has gained for its legend
    this.plot = root.appendChild(document.createElement("div"));
    const overlay = root.appendChild(Object.assign(document.createElement("div"), { className: "overlay" }));
    const redraw = () => this.draw();
    this.targets = new Targets(overlay, this.plot, link);
    this.handles = new Handles(overlay, this.plot, link, redraw);
    this.player = new Player(root, link, redraw);
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      const width = Math.floor(contentRect.width);
      if (!width || width === this.width) return;
      this.width = width;
      requestAnimationFrame(redraw);
    });
    this.observer.observe(root);

    // A figure that is scrolled out of sight is drawn again only when it comes back, or is printed.
    this.isInSight = true;
    this.setInSight = (isInSight) => {
      this.isInSight = isInSight;
      if (isInSight) this.draw();
    };
    this.sight = new IntersectionObserver((entries) => this.setInSight(entries.at(-1).isIntersecting), NEAR_THE_SCREEN);
    this.sight.observe(root);
    this.beforePrint = () => this.setInSight(true);
    addEventListener("beforeprint", this.beforePrint);
  }

  async update(data, theme) {
    this.data = data;
    this.theme = theme;
    this.config ??= this.withOwnCamera(data.config);
    this.width ||= this.root.clientWidth;
    await this.draw();
    this.player.update(data.play, !FINISHED.includes(data.status));
  }

  async draw() {
    if (!this.data || !this.width || (this.drawn && !this.isInSight)) return;
    const inMotion = this.handles.moving || this.player.playing;
    this.stillAxes = inMotion ? (this.stillAxes ?? this.axisRanges()) : null;
    const wanted = [this.data.figure, JSON.stringify(this.theme), this.width];
    const mustLetGo = this.drawnStill && !inMotion;
    if (mustLetGo || wanted.some((part, index) => part !== this.drawn?.[index])) {
      this.drawn = wanted;
      this.drawnStill = inMotion;
      await this.react();
    }
    this.place();
  }

  async react() {
    const { data, layout } = JSON.parse(this.data.figure);
    themed(layout, this.theme);
    const narrow = isNarrow(layout, this.width);
    if (narrow) narrowed({ data, layout }, this.width);
    if (this.stillAxes) heldStill(layout, this.stillAxes);
    const height = layout.height;
    layout.width = this.width;
    if (narrow) layout.height += this.legendRoom;

    const isNew = !this.plot.data;
    await Plotly.react(this.plot, data, layout, this.config);
    if (isNew) this.plot.on("plotly_relayout", () => this.place()); // after a zoom
    if (narrow && legendOverflow(this.plot) !== this.legendRoom) {
      this.legendRoom = legendOverflow(this.plot);
      await Plotly.relayout(this.plot, { height: height + this.legendRoom });
    }
  }

  // Return the shared `config` with our own camera button in the place of Plotly's.
  withOwnCamera(config) {
    const download = () => {
      const { figure, fileName, status } = this.data;
      downloadSvg(figure, this.axisRanges(), fileName, !FINISHED.includes(status));
    };
    const camera = { name: "svg", title: "Download as SVG", icon: Plotly.Icons.camera, click: download };
    const groups = config.modeBarButtons.map((group) => group.map((name) => (name === "toImage" ? camera : name)));
    return { ...config, modeBarButtons: groups };
  }

  place() {
    if (!this.plot._fullLayout) return;
    this.targets.update(this.data.targets);
    this.handles.update(this.data.handles, this.data.status === "outdated");
  }

  axisRanges() {
    const axes = Object.entries(this.plot._fullLayout ?? {}).filter(([name]) => /^[xy]axis\d*$/.test(name));
    return new Map(axes.map(([name, axis]) => [name, [...axis.range]]));
  }

  destroy() {
    this.observer.disconnect();
    this.sight.disconnect();
    removeEventListener("beforeprint", this.beforePrint);
    Plotly.purge(this.plot);
  }
}
