// The home page's picture: an ordinary model is trained on each table, and a PFN is trained once and then only reads.

const ARROW = '<svg class="arrow" viewBox="0 0 24 12" aria-hidden="true"><path d="M1 6h21m-5-5 5 5-5 5"/></svg>';
const LAYERS = [[16, 32, 48], [8, 24, 40, 56], [24, 40]]; // the heights of a drawn network's nodes

export default function create(root) {
  const yourTable = step(drawing(table(12, 2, [0, 1, 1, 0, null])), "<b>Your table,</b> and a new row");
  const prediction = step('<div class="probability">83%</div>', "A probability for its label");
  const invented = table(0, 0, [1, 1, 0, 1]) + table(13, 7, [0, 1, 0, 0]) + table(26, 14, [1, 0, 0, 1]);
  root.innerHTML =
    lane("ordinary", "An ordinary model", {
      once: [step("", "Nothing. It starts afresh on each table.")],
      each: [yourTable, step(network("training"), "<b>Training:</b> its weights are fitted to your rows"), prediction],
    }) +
    lane("pfn", "A PFN", {
      once: [
        step(drawing(invented), "Very many <b>invented tables</b>"),
        step(network("training"), "<b>Training:</b> it learns to predict hidden labels"),
      ],
      each: [yourTable, step(network("reading"), "<b>Only reading:</b> that network stays as it is"), prediction],
    });
  return { update() {} };
}

function lane(className, title, { once, each }) {
  const stage = (name, heading, steps) =>
    `<div class="stage ${name}"><div class="when">${heading}</div><div class="steps">${steps.join(ARROW)}</div></div>`;
  return `<section class="lane ${className}"><div class="title">${title}</div>
    ${stage("once", "Once, beforehand", once)}${stage("each", "For each table", each)}</section>`;
}

function step(picture, words) {
  return `<div class="step">${picture}<div>${words}</div></div>`;
}

function drawing(shapes, className = "") {
  return `<svg class="picture ${className}" viewBox="0 0 80 64" aria-hidden="true">${shapes}</svg>`;
}

// A table with two features and a label in each row. The label null is still unknown.
function table(left, top, labels) {
  const rows = labels.map((label, row) => {
    const y = 8 + 11 * row;
    const mark =
      label === null
        ? `<text x="44" y="${y + 4.5}">?</text>`
        : `<circle class="label-${label}" cx="44" cy="${y}" r="3.6"/>`;
    return `<path class="cells" d="M7 ${y}h10m6 0h10"/>${mark}`;
  });
  const sheet = `<rect class="sheet" x=".5" y=".5" width="53" height="${11 * labels.length + 4}" rx="4"/>`;
  return `<g transform="translate(${left} ${top})">${sheet}${rows.join("")}</g>`;
}

// While a network is "training", its weights are dashed. While it is "reading", it has a lock.
function network(state) {
  const x = (layer) => 10 + 27 * layer;
  const weights = LAYERS.slice(1).flatMap((heights, layer) =>
    heights.flatMap((to) => LAYERS[layer].map((from) => `M${x(layer)} ${from}L${x(layer + 1)} ${to}`)),
  );
  const nodes = LAYERS.flatMap((heights, layer) => heights.map((y) => `<circle cx="${x(layer)}" cy="${y}" r="4.5"/>`));
  const lock = '<path class="shackle" d="M66 53v-2a4 4 0 0 1 8 0v2"/><rect x="63" y="53" width="14" height="10" rx="2"/>';
  return drawing(`<path class="weights" d="${weights.join("")}"/>${nodes.join("")}${state === "reading" ? lock : ""}`, state);
}
