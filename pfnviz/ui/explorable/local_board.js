// The points of a board in the static site: what an address means, and what a gesture does to it.
// It follows pfnviz/studies/playground/ and pfnviz/lessons/boards/, so a link shows the same board on a server.
//
// `settings` are the texts of the address's parameters, and `stock` is what pfnviz/reports/site/boards.py exports.
import { distancesFrom } from "./local_predictors.js";

const STEPS_PER_UNIT = 50;
const MIDDLE = 125;
const PLACES = 2 * MIDDLE + 1;
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const GOLDEN_SECTION = (Math.sqrt(5) - 1) / 2;
const BESIDE_THE_QUERY = 0.3;

// The nearest whole number of steps. A half goes to the even side, as in NumPy.
function stepsOf(coordinate) {
  const steps = coordinate * STEPS_PER_UNIT;
  return Math.abs(steps % 1) === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
}

function encode(points) {
  const letters = points.flatMap(([x1, x2, y]) => {
    const number = 2 * (PLACES * (stepsOf(x1) + MIDDLE) + stepsOf(x2) + MIDDLE) + y;
    return [2, 1, 0].map((power) => DIGITS[Math.floor(number / DIGITS.length ** power) % DIGITS.length]);
  });
  return `p${letters.join("")}`;
}

function decode(text) {
  return (text.slice(1).match(/.../g) ?? []).map((letters) => {
    const number = [...letters].reduce((sum, letter) => DIGITS.length * sum + DIGITS.indexOf(letter), 0);
    const place = Math.floor(number / 2);
    const steps = [Math.floor(place / PLACES), place % PLACES];
    return [...steps.map((count) => (count - MIDDLE) / STEPS_PER_UNIT), number % 2];
  });
}

const squeezed = (spec) => spec.replaceAll(" ", "");
const among = (specs, text) => Object.keys(specs).find((spec) => squeezed(spec) === squeezed(text));

// For each parameter, a function from its text to its value. It returns undefined for what only a server can show.
function parsers(stock, page) {
  const whole = (low, high) => (text) => (/^\d+$/.test(text) && text >= low && text <= high ? Number(text) : undefined);
  const oneOf = (words) => (text) => (words.includes(text) ? text : undefined);
  const isOnBoard = (coordinate) => Math.abs(coordinate) <= stock.reach;
  const shared = {
    points(text) {
      if (!/^p([0-9A-Za-z]{3})*$/.test(text) || text.length > 1 + 3 * stock.mostPoints) return undefined;
      const points = decode(text);
      return points.every(([x1]) => isOnBoard(x1)) ? points : undefined;
    },
    truth: (text) => among(stock.samples, text),
    n: whole(0, stock.mostPoints),
    seed: whole(0, 0),
    draw: whole(0, stock.resampling.length - 1),
    query(text) {
      const place = text.split(",").map((part) => (part.trim() ? Number(part) : NaN));
      return place.length === 2 && place.every(isOnBoard) ? place : undefined;
    },
    experiment: oneOf(page.experiments),
    layer: whole(1, page.menus.network?.layers ?? Infinity),
    head: whole(1, page.menus.network?.heads ?? Infinity),
  };
  const predictors = (text) => {
    const specs = [...new Set(text.split(",").map((spec) => among(stock.predictors, spec)))];
    return specs.length <= 2 && specs.every(Boolean) ? specs : undefined;
  };
  return page.name === "inside" ? shared : { ...shared, predictors, lines: oneOf(["effect", "attention"]) };
}

// The `values` of all parameters, and the names of those that were `refused` and so have their defaults.
export function read(settings, stock, page) {
  const values = {};
  const refused = [];
  for (const [name, parse] of Object.entries(parsers(stock, page))) {
    const given = name in settings ? parse(settings[name]) : undefined;
    if (name in settings && given === undefined) refused.push(name);
    values[name] = given ?? (name in page.defaults ? parse(page.defaults[name]) : null);
  }
  return { values, refused };
}

// The settings after a gesture other than undo.
export function after(gesture, settings, stock, page) {
  const changes = changesOf(gesture, settings, stock, page);
  const isKept = ([name, value]) => value !== null && String(value) !== page.defaults[name];
  const kept = Object.entries({ ...settings, ...changes }).filter(isKept);
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

function changesOf(gesture, settings, stock, page) {
  switch (gesture.kind) {
    case "drag":
    case "edit": {
      const staysDoubled = page.name === "playground" && settings.experiment === "twice";
      const experiment = staysDoubled ? "twice" : null;
      const points = gesture.points && { points: encode(gesture.points), draw: null, experiment };
      return { ...points, ...(gesture.query && { query: gesture.query }) };
    }
    case "experiment": {
      const { name } = gesture;
      if (name !== "fresh") return { experiment: settings.experiment === name ? null : name };
      return { experiment: name, draw: (Number(settings.draw ?? 0) % (stock.resampling.length - 1)) + 1 };
    }
    case "sample":
      return { points: null, draw: null, experiment: null, truth: gesture.truth, ...(settings.n === "0" && { n: null }) };
    case "predictors":
      return { predictors: gesture.specs };
    case "lines":
      return { lines: gesture.lines, layer: gesture.layer, head: gesture.head };
    case "open":
      return { layer: gesture.layer, head: gesture.head };
    default:
      return {};
  }
}

// A resample takes its rows as NumPy's `integers` does, from the same random 32-bit numbers.
function drawn({ points, truth, n }, draw, stock) {
  if (!points) return decode(stock.samples[truth][draw].slice(0, 1 + 3 * n));
  if (draw === 0 || !points.length) return points;
  const scaled = Array.from(stock.resampling[draw], (number) => number * points.length);
  const accepted = scaled.filter((number) => number % 2 ** 32 >= 2 ** 32 % points.length);
  return accepted.slice(0, points.length).map((number) => points[Math.floor(number / 2 ** 32)]);
}

// The `rows` that the predictors get, the `rowsBefore` the experiment if there is one, and what is drawn of them.
export function boardOf(values, stock, page) {
  const { experiment, query, draw } = values;
  const original = drawn(values, draw, stock);
  const distances = distancesFrom(query, original);
  const nearRadius = distances.toSorted((a, b) => a - b)[Math.floor((original.length - 1) / 2)] ?? 0;
  const flipping = (isChosen) => original.map(([x1, x2, y], row) => [x1, x2, isChosen(row) ? 1 - y : y]);

  let rows = original;
  let changedRow = null;
  if (experiment === "far") {
    rows = flipping((row) => distances[row] - nearRadius > 5e-10);
  } else if (experiment === "twice") {
    rows = [...original, ...original];
  } else if (experiment === "shuffle") {
    const mixed = (row) => ((row + 1) * GOLDEN_SECTION) % 1;
    rows = [...original.keys()].sort((a, b) => mixed(a) - mixed(b)).map((row) => original[row]);
  } else if (experiment === "flip" && original.length) {
    changedRow = distances.indexOf(Math.max(...distances));
    rows = flipping((row) => row === changedRow);
  } else if (experiment === "add" && original.length && original.length < stock.mostPoints) {
    const place = [query[0] + (query[0] > 0 ? -BESIDE_THE_QUERY : BESIDE_THE_QUERY), query[1]];
    const nearest = original[distances.indexOf(Math.min(...distances))];
    changedRow = original.length;
    rows = [...original, [...place.map((coordinate) => stepsOf(coordinate) / STEPS_PER_UNIT), 1 - nearest[2]]];
  }

  const before = experiment === "fresh" ? drawn(values, Math.abs(draw - 1), stock) : original;
  const points = experiment === "twice" && page.name === "playground" ? original : rows;
  const repeated = repeatedPlaces(rows);
  return { rows, rowsBefore: experiment === "none" ? null : before, points, repeated, nearRadius, changedRow };
}

function repeatedPlaces(rows) {
  const counts = new Map();
  return rows.flatMap(([x1, x2]) => {
    const place = `${x1} ${x2}`;
    counts.set(place, (counts.get(place) ?? 0) + 1);
    return counts.get(place) === 2 ? [[x1, x2]] : [];
  });
}
