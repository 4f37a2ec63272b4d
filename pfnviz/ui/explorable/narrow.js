// A figure on a phone: its legend comes first, its panels stand below each other, and its long texts are wrapped.

const NARROW_PIXELS = 560;
const LEAST_PANEL_PIXELS = 150; // in width
const PANEL_PIXELS = 190; // in height, once stacked
const MAP_PIXELS = 260;
const GAP_PIXELS = 84; // for one panel's axis and the next one's title
const AXIS_AND_LEGEND_PIXELS = 85; // for the last axis and one line of the legend
const TOOLBAR_PIXELS = 30;
const FOOT_PIXELS = 85; // for the last axis and the toolbar
const EDGE_PIXELS = 10;
const TITLE_GAP_PIXELS = 8; // above the first title
const LINE_PIXELS = 20;
const LETTER_PIXELS = 7.5; // a letter's width, generously
const LEGEND_SYMBOL_PIXELS = 60;
const LABEL_FONT_PIXELS = 9; // of the texts beside markers
const MOST_NAMES = 10; // that fit along a horizontal axis

// Tell whether the window is a phone's, or the figure's `width` is too small for its panels, as beside a sidebar.
export function isNarrow(layout, width) {
  if (innerWidth < NARROW_PIXELS) return true;
  return width < NARROW_PIXELS && width / columnsOf(layout) < LEAST_PANEL_PIXELS;
}

// Fit the figure to `width`, in place. It has room for one line of the legend; see `legendOverflow`.
export function narrowed({ data, layout }, width) {
  layout.dragmode = false; // so that a finger on the figure scrolls the page
  layout.legend = { ...layout.legend, tracegroupgap: 0, maxheight: 10_000 }; // and not the legend
  if (layout.xaxis.ticktext?.length > MOST_NAMES && panelsOf(layout).length === 1) turn(data, layout);
  for (const trace of data) if (trace.textfont) trace.textfont.size = LABEL_FONT_PIXELS;
  const letters = (width - LEGEND_SYMBOL_PIXELS) / LETTER_PIXELS;
  for (const trace of data) trace.name &&= wrapped(trace.name, letters);
  for (const note of layout.annotations ?? []) note.text &&= wrapped(note.text, letters);

  const titles = (layout.annotations ?? []).filter((note) => note.xref === "paper" && note.yref === "paper");
  const titleLines = Math.max(1, ...titles.map((title) => title.text.split("<br>").length));
  if (titles.length) layout.margin.t = Math.max(layout.margin.t, TITLE_GAP_PIXELS + titleLines * LINE_PIXELS);
  stack(layout, titles, GAP_PIXELS + (titleLines - 1) * LINE_PIXELS);
  raiseLegend(layout);
  lowerToolbar(layout);
}

// Return the pixels by which a drawn figure must grow, for its legend to take no room from its panels.
export function legendOverflow(plot) {
  const legend = plot.querySelector(".legend .bg");
  return legend ? Math.max(0, Number(legend.getAttribute("height")) - 1.5 * LINE_PIXELS) : 0;
}

function panelsOf(layout) {
  const names = Object.keys(layout).filter((name) => name.startsWith("xaxis"));
  return names.map((name) => ({ x: layout[name], y: layout[name.replace("x", "y")] }));
}

function columnsOf(layout) {
  return new Set(panelsOf(layout).map(({ x }) => x.domain?.[0])).size;
}

// Put the legend above the top margin, which holds the first title. Plotly then widens that margin to fit both.
function raiseLegend(layout) {
  const plotPixels = layout.height - layout.margin.t - AXIS_AND_LEGEND_PIXELS;
  Object.assign(layout.legend, { yref: "paper", yanchor: "bottom", y: 1 + layout.margin.t / plotPixels });
}

// A phone has no width to spare for an upright toolbar. figure.css puts a flat one at the foot.
function lowerToolbar(layout) {
  layout.modebar = { orientation: "h" };
  layout.margin.r = EDGE_PIXELS;
  layout.margin.b = FOOT_PIXELS;
  layout.height += TOOLBAR_PIXELS;
}

// Let the names on the horizontal axis run down the side instead, with a line for each.
function turn(data, layout) {
  const { xaxis, yaxis } = layout;
  layout.xaxis = { ...yaxis, anchor: "y", side: "top", range: yaxis.range?.toSorted((one, other) => one - other) };
  layout.yaxis = { ...xaxis, anchor: "x", tickangle: 0, range: xaxis.range?.toReversed() };
  layout.height = xaxis.ticktext.length * LINE_PIXELS + AXIS_AND_LEGEND_PIXELS;
  for (const trace of data) [trace.x, trace.y] = [trace.y, trace.x];
}

function stack(layout, titles, gap) {
  const panels = panelsOf(layout);
  if (panels.length < 2 || !panels.every(({ x, y }) => x.domain && y?.domain)) return;
  panels.sort((one, other) => other.y.domain[1] - one.y.domain[1] || one.x.domain[0] - other.x.domain[0]);

  const panelPixels = panels.some(({ y }) => y.scaleanchor) ? MAP_PIXELS : PANEL_PIXELS;
  const pixels = panels.length * (panelPixels + gap) - gap;
  const panelTitles = panels.map((panel) => titles.find((title) => standsOn(title, panel)));
  panels.forEach(({ x, y }, index) => {
    const top = 1 - (index * (panelPixels + gap)) / pixels;
    x.domain = [0, 1];
    y.domain = [Math.max(0, top - panelPixels / pixels), top];
    if (y.showticklabels === false && panels[0].y.showticklabels !== false) {
      Object.assign(y, { showticklabels: true, title: panels[0].y.title }); // it borrowed the first panel's
    }
    if (panelTitles[index]) Object.assign(panelTitles[index], { x: 0.5, y: top });
  });
  const colourBar = layout.coloraxis?.colorbar;
  if (colourBar) Object.assign(colourBar, { len: panelPixels / pixels, y: 1, yanchor: "top" });
  layout.height = layout.margin.t + pixels + AXIS_AND_LEGEND_PIXELS;
}

function standsOn(title, { x, y }) {
  return x.domain[0] <= title.x && title.x <= x.domain[1] && Math.abs(title.y - y.domain[1]) < 0.01;
}

// Break Plotly's `text` between words, into lines of at most that many letters.
function wrapped(text, letters) {
  const lines = [];
  for (const paragraph of text.split("<br>")) {
    const [first, ...words] = paragraph.split(" ");
    lines.push(first);
    for (const word of words) {
      const longer = `${lines.at(-1)} ${word}`;
      if (longer.length <= letters) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
  }
  return lines.join("<br>");
}
