// The predictors that run in a browser: the bundled network, nearest neighbours and a window. A test holds their
// numbers equal to Python's. A row is [x1, x2, label], and a place is [x1, x2].
//
// `keep(rows)` reads the rows once, and gives an object whose `p1(places)` returns the probabilities of class 1.
// It is a generator, which pauses between layers so that its caller can give up.

const NORM_EPSILON = 1e-5;
const LEAST_SPREAD = 1e-6;

// A matrix holds its `numbers` line by line.
function matrix(lines, columns, numbers = new Float32Array(lines * columns)) {
  return { lines, columns, numbers };
}

export function lineOf({ columns, numbers }, line) {
  return numbers.subarray(line * columns, (line + 1) * columns);
}

// a bᵀ. Nearly all the time is spent here, so it works on four lines of a and two of b at once, which saves reads.
// Where the lines run out, the last one is simply computed again.
function product(a, b) {
  if (a.lines === 1 && b.lines > 1) return matrix(1, b.lines, product(b, a).numbers);
  const result = matrix(a.lines, b.lines);
  const [left, right, out] = [a.numbers, b.numbers, result.numbers];
  const [inner, lastOfA, lastOfB, columns] = [a.columns, a.lines - 1, b.lines - 1, b.lines];
  for (let i0 = 0; i0 <= lastOfA; i0 += 4) {
    const i1 = Math.min(i0 + 1, lastOfA), i2 = Math.min(i0 + 2, lastOfA), i3 = Math.min(i0 + 3, lastOfA);
    const a0 = (i0 * inner) | 0, a1 = (i1 * inner) | 0, a2 = (i2 * inner) | 0, a3 = (i3 * inner) | 0;
    for (let j0 = 0; j0 <= lastOfB; j0 += 2) {
      const j1 = Math.min(j0 + 1, lastOfB);
      const b0 = (j0 * inner) | 0, b1 = (j1 * inner) | 0;
      let s00 = 0, s01 = 0, s10 = 0, s11 = 0, s20 = 0, s21 = 0, s30 = 0, s31 = 0;
      for (let k = 0; k < inner; k++) {
        const r0 = right[(b0 + k) | 0], r1 = right[(b1 + k) | 0];
        const l0 = left[(a0 + k) | 0], l1 = left[(a1 + k) | 0], l2 = left[(a2 + k) | 0], l3 = left[(a3 + k) | 0];
        s00 += l0 * r0; s01 += l0 * r1;
        s10 += l1 * r0; s11 += l1 * r1;
        s20 += l2 * r0; s21 += l2 * r1;
        s30 += l3 * r0; s31 += l3 * r1;
      }
      out[i0 * columns + j0] = s00; out[i0 * columns + j1] = s01;
      out[i1 * columns + j0] = s10; out[i1 * columns + j1] = s11;
      out[i2 * columns + j0] = s20; out[i2 * columns + j1] = s21;
      out[i3 * columns + j0] = s30; out[i3 * columns + j1] = s31;
    }
  }
  return result;
}

// a + b, written into a. If b has one line, that is added to every line.
function add(a, b) {
  const [sums, terms] = [a.numbers, b.numbers];
  for (let start = 0; start < sums.length; start += terms.length) {
    for (let index = 0; index < terms.length; index++) sums[start + index] += terms[index];
  }
  return a;
}

// The softmax of each line of `scale` times the scores, written over them.
function softmax(scores, scale) {
  for (let line = 0; line < scores.lines; line++) {
    const numbers = lineOf(scores, line);
    let largest = -Infinity;
    let total = 0;
    for (let index = 0; index < numbers.length; index++) if (numbers[index] > largest) largest = numbers[index];
    for (let index = 0; index < numbers.length; index++) {
      numbers[index] = Math.exp(scale * (numbers[index] - largest));
      total += numbers[index];
    }
    for (let index = 0; index < numbers.length; index++) numbers[index] /= total;
  }
  return scores;
}

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

// x Φ(x), with the normal distribution function to within 1e-7 (Abramowitz and Stegun, formula 7.1.26).
function gelu(x) {
  const t = 1 / (1 + (0.3275911 * Math.abs(x)) / Math.SQRT2);
  const series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  const tail = 0.5 * series * Math.exp(-0.5 * x * x);
  return x * (x < 0 ? tail : 1 - tail);
}

// Returns the function that standardizes one feature by the rows' `values`. A constant feature becomes 0.
function standardizer(values, clip) {
  const low = Math.min(...values);
  const extent = Math.max(...values) - low || Infinity;
  const average = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  const scaled = values.map((value) => (value - low) / extent);
  const mean = average(scaled);
  const spread = Math.max(LEAST_SPREAD, Math.sqrt(average(scaled.map((value) => (value - mean) ** 2))));
  return (value) => Math.max(-clip, Math.min(clip, ((value - low) / extent - mean) / spread));
}

// The `Transformer` of pfnviz/networks/transformer.py. `weights` has the checkpoint's names, each with its `shape`
// and its `numbers`.
export class Network {
  constructor({ architecture, clip, weights }) {
    Object.assign(this, architecture, { clip, weights: {} });
    this.headSize = this.width / this.heads;
    for (const [name, { shape, numbers }] of Object.entries(weights)) {
      this.weights[name] = matrix(numbers.length / shape.at(-1), shape.at(-1), numbers);
    }
  }

  // The result has the rows' `tokens` before the first layer and after each, and each layer's `heads`.
  *keep(rows) {
    if (!rows.length) return { p1: (places) => places.map(() => 0.5) };
    const scalers = [0, 1].map((feature) => standardizer(rows.map((row) => row[feature]), this.clip));
    const kept = { scalers, tokens: [this.embed(rows, scalers)], heads: [] };
    for (let layer = 0; layer < this.layers; layer++) {
      const normed = this.norm(`blocks.${layer}.attention_norm`, kept.tokens[layer]);
      kept.heads.push(
        Array.from({ length: this.heads }, (_, head) => ({
          keys: product(normed, this.ofHead(layer, "key", head)), // [n, headSize]
          values: product(this.ofHead(layer, "value", head), normed), // [headSize, n]
        })),
      );
      kept.tokens.push(this.block(layer, kept.tokens[layer], kept.heads[layer]));
      yield;
    }
    return Object.assign(kept, { p1: (places) => this.readOut(this.pass(kept, places).at(-1)) });
  }

  // The tokens of queries at `places`, before the first layer and after each.
  // `watch(layer, head, steps)`, if given, is shown each head's arithmetic for the first query.
  pass(kept, places, watch) {
    const tokens = [this.embed(places, kept.scalers)];
    kept.heads.forEach((heads, layer) => tokens.push(this.block(layer, tokens[layer], heads, watch)));
    return tokens;
  }

  readOut(tokens) {
    return Array.from(this.linear("head", this.norm("norm", tokens)).numbers, sigmoid);
  }

  // A place has no label, and so the sign 0.
  embed(rows, scalers) {
    const { features } = this;
    const powers = matrix(rows.length, 2 * features);
    const labelled = matrix(rows.length, 2 * features + 2);
    rows.forEach((row, line) => {
      const x = scalers.map((scale, feature) => scale(row[feature]));
      const sign = row.length > 2 ? 2 * row[2] - 1 : 0;
      lineOf(powers, line).set(x);
      lineOf(powers, line).set(x.map((value) => (value * value) / 2), features);
      lineOf(labelled, line).set(x);
      lineOf(labelled, line).set(x.map((value) => value * sign), features);
      lineOf(labelled, line).set([2 * sign, Math.abs(sign)], 2 * features);
    });
    const hidden = this.linear("embedding.expand", powers);
    for (let index = 0; index < hidden.numbers.length; index++) hidden.numbers[index] = gelu(hidden.numbers[index]);
    return add(this.linear("embedding.linear", labelled), this.linear("embedding.reduce", hidden));
  }

  // Attention to the rows, and then a gated feed-forward step. Each adds to the tokens.
  block(layer, tokens, heads, watch) {
    const name = `blocks.${layer}`;
    const scale = this.headSize ** -0.5;
    const normed = this.norm(`${name}.attention_norm`, tokens);
    const joined = matrix(tokens.lines, this.width);
    heads.forEach(({ keys, values }, head) => {
      const asked = product(normed, this.ofHead(layer, "query", head));
      const matches = product(asked, keys); // [tokens, n]
      const scores = watch && lineOf(matches, 0).map((match) => scale * match);
      const weights = softmax(matches, scale);
      const means = product(weights, values);
      for (let line = 0; line < means.lines; line++) lineOf(joined, line).set(lineOf(means, line), head * this.headSize);
      watch?.(layer, head, { query: lineOf(asked, 0), scores, weights: lineOf(weights, 0), mean: lineOf(means, 0) });
    });
    const attended = add(this.linear(`${name}.attention.output`, joined), tokens);

    const fed = this.norm(`${name}.feed_norm`, attended);
    const gates = this.linear(`${name}.gate`, fed).numbers;
    const hidden = this.linear(`${name}.expand`, fed);
    for (let index = 0; index < gates.length; index++) hidden.numbers[index] *= gates[index] * sigmoid(gates[index]);
    return add(this.linear(`${name}.reduce`, hidden), attended);
  }

  // One head's lines of a layer's matrix for the "query", the "key" or the "value".
  ofHead(layer, role, head) {
    const { numbers } = this.weights[`blocks.${layer}.attention.${role}.weight`];
    const size = this.headSize * this.width;
    return matrix(this.headSize, this.width, numbers.subarray(head * size, (head + 1) * size));
  }

  linear(name, tokens) {
    const result = product(tokens, this.weights[`${name}.weight`]);
    const bias = this.weights[`${name}.bias`];
    return bias ? add(result, bias) : result;
  }

  norm(name, { lines, columns, numbers }) {
    const result = matrix(lines, columns);
    const factors = this.weights[`${name}.weight`].numbers;
    for (let start = 0; start < numbers.length; start += columns) {
      let mean = 0;
      let variance = 0;
      for (let index = 0; index < columns; index++) mean += numbers[start + index] / columns;
      for (let index = 0; index < columns; index++) variance += (numbers[start + index] - mean) ** 2 / columns;
      const scale = 1 / Math.sqrt(variance + NORM_EPSILON);
      for (let index = 0; index < columns; index++) {
        result.numbers[start + index] = (numbers[start + index] - mean) * scale * factors[index];
      }
    }
    return add(result, this.weights[`${name}.bias`]);
  }
}

export function distancesFrom([x1, x2], rows) {
  return rows.map((row) => Math.sqrt((row[0] - x1) * (row[0] - x1) + (row[1] - x2) * (row[1] - x2)));
}

// The share of class 1 among the rows that `choose(rows, distances)` returns, or one half if it returns none.
class Vote {
  *keep(rows) {
    const used = (place) => this.choose(rows, distancesFrom(place, rows));
    const share = (voters) => (voters.length ? voters.filter((row) => row[2]).length / voters.length : 0.5);
    return { used, p1: (places) => places.map((place) => share(used(place))) };
  }
}

export class Window extends Vote {
  constructor({ radius }) {
    super();
    this.radius = radius;
  }

  choose(rows, distances) {
    return rows.filter((_, index) => distances[index] < this.radius);
  }
}

// `counts[n]` is the number of neighbours among n rows. Tied rows are sorted by label and features, and taken at even
// spacing, as in pfnviz/predictors/distance.py.
export class Neighbours extends Vote {
  constructor({ counts }) {
    super();
    this.counts = counts;
  }

  choose(rows, distances) {
    const k = this.counts[rows.length];
    const radius = Float64Array.from(distances).sort()[k - 1];
    const nearer = rows.filter((_, index) => distances[index] < radius);
    const tied = rows.filter((_, index) => distances[index] === radius);
    tied.sort((a, b) => a[2] - b[2] || a[1] - b[1] || a[0] - b[0]);
    const places = k - nearer.length;
    const spaced = (_, place) => tied[Math.floor(((2 * place + 1) * tied.length) / (2 * places))];
    return [...nearer, ...Array.from({ length: places }, spaced)];
  }
}
