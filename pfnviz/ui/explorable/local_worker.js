// The static site's worker, which keeps the arithmetic off the page's own thread.
//
// Its first message holds the `predictors`. Every later one is a job, which ends the one before. A job is answered
// several times: at once with coarse maps, and then with finer ones and with the effects. The replies hold the same
// numbers as pfnviz/lessons/boards/ sends from a server.
import { Neighbours, Network, Window, distancesFrom, lineOf } from "./local_predictors.js";

const KINDS = { network: Network, neighbours: Neighbours, window: Window };
const KEPT_ROWS = 17_000; // of all kept contexts together; each row takes 6 kB, and 128 flips of 128 rows fit
const KEPT_MAPS = 8;
const FLIPPING_WORK = 200 ** 3; // flips times n², so that all effects are measured on up to 200 points
const FEWEST_FLIPS = 8;
const COARSE_CELLS = { network: [10, 8], vote: [24, 16] }; // along a side of a first map
const MANY_ROWS = 250; // with more, a first map is coarser still, and a vote's effects wait for the end of a drag
const FEWEST_RANKED = 8;
const ROUNDING = 1e-5;
const CELLS_AT_ONCE = 64;
const TURN_MILLISECONDS = 10; // of work, before the worker looks for a newer job
const REPORT_MILLISECONDS = 300; // between two replies while effects are measured

const predictors = {};
const contexts = new Map(); // the least recently used comes first
const maps = new Map();
let latest;

onmessage = async ({ data: job }) => {
  if (job.predictors) {
    for (const [spec, settings] of Object.entries(job.predictors)) predictors[spec] = new KINDS[settings.kind](settings);
    return;
  }
  latest = job;
  let turnBegan = performance.now();
  for (const numbers of job.page === "inside" ? lookInside(job) : playground(job)) {
    if (numbers) postMessage({ id: job.id, numbers });
    if (!numbers && performance.now() - turnBegan < TURN_MILLISECONDS) continue;
    await letMessagesIn();
    if (job !== latest) return;
    turnBegan = performance.now();
  }
};

// A message to itself, unlike a timer, has no least delay.
function letMessagesIn() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resume) => (port1.onmessage = resume)).then(() => port1.close());
}

// The generators below yield a reply, or nothing where they merely can be stopped.

function* playground(job) {
  const panels = [];
  for (const spec of job.specs) {
    const kept = yield* keep(spec, job.rows);
    const panel = yield* readingOf(spec, job);
    panel.map = (yield* mapsOf(spec, job, firstResolution(spec, job))).at(-1);
    if (kept.used && job.rows.length) panel.neighbours = kept.used(job.query).length;
    if (kept.heads) panel.attention = attentionOf(predictors[spec], kept, job);
    if (effectsAreQuick(spec, job)) yield* measureEffects(spec, job, panel);
    panels.push(panel);
  }
  const reply = (working) => ({ panels, working });
  yield reply(!job.dragging);
  if (job.dragging) return;

  for (const [index, spec] of job.specs.entries()) panels[index].map = (yield* mapsOf(spec, job, job.resolution)).at(-1);
  for (const [index, spec] of job.specs.entries()) {
    if (panels[index].effects || !job.rows.length) continue;
    yield reply(true);
    yield* measureEffects(spec, job, panels[index], () => reply(true));
  }
  yield reply(false);
}

function* lookInside(job) {
  if (!job.rows.length) return yield { working: false };
  const [spec] = job.specs;
  const network = predictors[spec];
  const kept = yield* keep(spec, job.rows);
  const { tokens, heads } = watchQuery(network, kept, job.query);
  const shown = (numbers) => Array.from(numbers.subarray(0, job.shownNumbers));
  const linesOf = (matrix) => Array.from({ length: matrix.lines }, (_, line) => shown(lineOf(matrix, line)));
  const numbers = yield* readingOf(spec, job);
  numbers.pass = {
    tokens: kept.tokens.map((rows, stage) => [...linesOf(rows), ...linesOf(tokens[stage])]),
    attention: heads.map((own) => meanOf(own.map((head) => head.weights))),
    guesses: tokens.slice(1).map((query) => network.readOut(query)[0]),
    maps: yield* mapsOf(spec, job, firstResolution(spec, job)),
  };
  if (job.layer) {
    const { query, scores, weights, mean } = heads[job.layer - 1][job.head - 1];
    const { keys, values } = kept.heads[job.layer - 1][job.head - 1];
    const valueOf = (_, row) => Array.from({ length: job.shownNumbers }, (_, line) => lineOf(values, line)[row]);
    const ofRows = { keys: linesOf(keys), values: job.rows.map(valueOf), scores: [...scores], weights: [...weights] };
    numbers.arithmetic = { query: shown(query), mean: shown(mean), ...ofRows };
  }
  const finish = function* (report) {
    yield* measureEffects(spec, job, numbers, report);
    numbers.correlation = rankCorrelation(meanOf(numbers.pass.attention), numbers.effects);
  };
  const reply = (working) => ({ ...numbers, working });
  if (effectsAreQuick(spec, job)) yield* finish();
  yield reply(!job.dragging);
  if (job.dragging) return;

  numbers.pass.maps = yield* mapsOf(spec, job, job.resolution);
  if (!numbers.effects) {
    yield reply(true);
    yield* finish(() => reply(true));
  }
  yield reply(false);
}

const keyOf = (...parts) => parts.join(" ");

// A network's contexts are kept, so that a dragged query only has to ask them.
function* keep(spec, rows) {
  if (!(predictors[spec] instanceof Network)) return yield* predictors[spec].keep(rows);
  const key = keyOf(spec, rows);
  const entry = contexts.get(key) ?? { size: rows.length + 1, kept: yield* predictors[spec].keep(rows) };
  contexts.delete(key);
  contexts.set(key, entry);
  let total = [...contexts.values()].reduce((sum, { size }) => sum + size, 0);
  for (const [oldKey, { size }] of contexts) {
    if (total <= KEPT_ROWS) break;
    contexts.delete(oldKey);
    total -= size;
  }
  return entry.kept;
}

function* p1At(query, spec, rows) {
  return (yield* keep(spec, rows)).p1([query])[0];
}

function* readingOf(spec, { query, rows, rowsBefore }) {
  const reading = { p1: yield* p1At(query, spec, rows) };
  if (rowsBefore) reading.before = yield* p1At(query, spec, rowsBefore);
  return reading;
}

// The finished map if it is there already, and otherwise one that is coarse enough to keep up with a drag.
function firstResolution(spec, { rows, resolution }) {
  if (maps.has(keyOf(spec, resolution, rows))) return resolution;
  const coarse = predictors[spec] instanceof Network ? COARSE_CELLS.network : COARSE_CELLS.vote;
  return coarse[rows.length <= MANY_ROWS ? 0 : 1];
}

// A network has a map for each layer's running guess, and any other predictor has one.
function* mapsOf(spec, { rows, reach }, resolution) {
  const key = keyOf(spec, resolution, rows);
  if (maps.has(key)) return maps.get(key);
  const predictor = predictors[spec];
  const kept = yield* keep(spec, rows);
  const centre = (index) => (reach * (2 * index + 1 - resolution)) / resolution;
  const cellOf = (_, index) => [centre(index % resolution), centre(Math.floor(index / resolution))];
  const cells = Array.from({ length: resolution ** 2 }, cellOf);
  const found = [];
  for (let start = 0; start < cells.length; start += CELLS_AT_ONCE) {
    const places = cells.slice(start, start + CELLS_AT_ONCE);
    const guesses = kept.heads
      ? predictor.pass(kept, places).slice(1).map((tokens) => predictor.readOut(tokens))
      : [kept.p1(places)];
    guesses.forEach((p1, layer) => (found[layer] ??= []).push(...p1));
    yield;
  }
  maps.set(key, found);
  if (maps.size > KEPT_MAPS) maps.delete(maps.keys().next().value);
  return found;
}

function watchQuery(network, kept, query) {
  const heads = kept.heads.map(() => []);
  const tokens = network.pass(kept, [query], (layer, head, steps) => (heads[layer][head] = steps));
  return { tokens, heads };
}

// A layer or a head that the network lacks gives way to the mean over all. The copies of a point count together.
function attentionOf(network, kept, job) {
  const layer = job.layer <= network.layers ? job.layer : null;
  const head = job.head <= network.heads ? job.head : null;
  const only = (number, all) => (number ? [all[number - 1]] : all);
  const chosen = only(layer, watchQuery(network, kept, job.query).heads).flatMap((heads) => only(head, heads));
  const ofRows = meanOf(chosen.map((steps) => steps.weights));
  const weights = job.points.map((_, point) => (ofRows[point] * ofRows.length) / job.points.length);
  return { layers: network.layers, heads: network.heads, layer, head, weights };
}

const meanOf = (lists) => Array.from(lists[0], (_, at) => lists.reduce((sum, list) => sum + list[at], 0) / lists.length);

// The points whose labels are flipped, the nearest first.
function toFlip(spec, { points, query }) {
  const distances = distancesFrom(query, points);
  const affordable = Math.max(FEWEST_FLIPS, Math.floor(FLIPPING_WORK / points.length ** 2));
  const nearestFirst = [...points.keys()].sort((a, b) => distances[a] - distances[b]);
  return predictors[spec] instanceof Network ? nearestFirst.slice(0, affordable) : nearestFirst;
}

// The rows may hold the points twice, and then both copies are flipped.
function withFlipped({ rows, points }, point) {
  return rows.map(([x1, x2, y], row) => [x1, x2, row % points.length === point ? 1 - y : y]);
}

function effectsAreQuick(spec, job) {
  if (!job.rows.length) return false;
  if (!(predictors[spec] instanceof Network)) return job.rows.length <= MANY_ROWS;
  return toFlip(spec, job).every((point) => contexts.has(keyOf(spec, withFlipped(job, point))));
}

// Fill in `numbers.effects`, and now and then yield what `report` returns.
function* measureEffects(spec, job, numbers, report) {
  numbers.effects = job.points.map(() => null);
  let reported = performance.now();
  for (const point of toFlip(spec, job)) {
    numbers.effects[point] = (yield* p1At(job.query, spec, withFlipped(job, point))) - numbers.p1;
    const isDue = performance.now() - reported > REPORT_MILLISECONDS;
    if (isDue) reported = performance.now();
    yield isDue ? report?.() : undefined;
  }
}

// Spearman's, as `rank_correlation` in pfnviz/studies/playground/inside.py has it.
function rankCorrelation(attention, effects) {
  const known = [...effects.keys()].filter((row) => effects[row] !== null);
  const columns = [known.map((row) => attention[row]), known.map((row) => Math.abs(effects[row]))];
  const isFlat = (column) => Math.max(...column) - Math.min(...column) < ROUNDING;
  if (known.length < FEWEST_RANKED || columns.some(isFlat)) return null;
  const centredRanks = (column) => column.map((own) => column.reduce((sum, other) => sum + Math.sign(own - other), 0));
  const [first, second] = columns.map(centredRanks);
  const dot = (a, b) => a.reduce((sum, number, index) => sum + number * b[index], 0);
  return dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second));
}
