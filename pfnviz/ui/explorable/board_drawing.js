// Draws numbers on the two canvases of a square: the map below, and the marks above it.

const MAP_PIXELS = 240; // along each side; the browser stretches the picture from there
const SMALLEST_WEIGHT = 1e-4; // less than this is never drawn as a heavy line, as it may be only rounding
const MANY_LINES = 5;
const TURN = 2 * Math.PI;
const DIAMOND = [[0, -1], [1, 0], [0, 1], [-1, 0]];

// `values` are the probabilities of class 1 on a square grid, row by row from the bottom. `colours` are #rrggbbaa.
// The probabilities are enlarged first, as greys, and coloured afterwards. Blending colours would muddy the borders.
export function drawMap(canvas, values, colours, side = MAP_PIXELS) {
  canvas.width = canvas.height = side;
  if (!values) return;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.setTransform(1, 0, 0, -1, 0, side);
  context.drawImage(asGreys(values), 0, 0, side, side);

  const image = context.getImageData(0, 0, side, side);
  const pixels = new Uint32Array(image.data.buffer);
  const palette = paletteOf(colours);
  for (let index = 0; index < pixels.length; index++) pixels[index] = palette[image.data[4 * index]];
  context.putImageData(image, 0, 0);
}

function asGreys(values) {
  const side = Math.sqrt(values.length);
  const image = new ImageData(side, side);
  values.forEach((value, index) => {
    image.data.fill(255 * value, 4 * index, 4 * index + 3);
    image.data[4 * index + 3] = 255;
  });
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas;
}

// A pixel for each of the 256 greys. It has the likelier class's colour, which fades to nothing at one half.
function paletteOf(colours) {
  const channels = colours.map((colour) => colour.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
  const bytes = new Uint8ClampedArray(4 * 256);
  for (let grey = 0; grey < 256; grey++) {
    const [red, green, blue, opacity] = channels[grey < 128 ? 0 : 1];
    bytes.set([red, green, blue, opacity * Math.abs((2 * grey) / 255 - 1)], 4 * grey);
  }
  return new Uint32Array(bytes.buffer);
}

// Clear the canvas, and return its context, which draws in CSS pixels. A canvas that is not shown has none.
export function cleared(canvas) {
  const { clientWidth, clientHeight } = canvas;
  if (!clientWidth) return null;
  canvas.width = Math.round(clientWidth * devicePixelRatio);
  canvas.height = Math.round(clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(canvas.width / clientWidth, canvas.height / clientHeight);
  return context;
}

export function drawMarks(canvas, scene) {
  const context = cleared(canvas);
  if (!context) return;
  const side = canvas.clientWidth;
  const perUnit = side / (2 * scene.reach);
  const crowding = Math.max(0.6, Math.min(1, (150 / scene.points.length) ** 0.25));
  const pen = {
    context,
    side,
    perUnit,
    radius: crowding * Math.max(3.2, side / 90),
    pixel: ([x1, x2]) => [side / 2 + perUnit * x1, side / 2 - perUnit * x2],
  };
  drawNearCircle(pen, scene);
  if (scene.weights) drawLines(pen, scene);
  drawPoints(pen, scene);
  const pointed = scene.points[scene.pointed];
  if (pointed) drawHalo(context, pen.pixel(pointed), pen.radius, scene.colours);
  if (scene.cursor) drawCursor(pen, scene);
}

// The ring that lights up a row.
export function drawHalo(context, pixel, radius, colours) {
  context.globalAlpha = 1;
  context.beginPath();
  context.arc(...pixel, radius + 5, 0, TURN);
  for (const [width, colour] of [[6, colours.light], [1.5, colours.ink]]) {
    context.lineWidth = width;
    context.strokeStyle = colour;
    context.stroke();
  }
}

// The classes differ in shape as well as in colour. This begins a path, to be filled and stroked.
export function traceLabel(context, [left, top], radius, label) {
  const corner = 1.25 * radius;
  context.beginPath();
  if (label === 0) context.arc(left, top, radius, 0, TURN);
  else for (const [across, down] of DIAMOND) context.lineTo(left + corner * across, top + corner * down);
  context.closePath();
}

function drawNearCircle({ context, side, perUnit, pixel }, { query, nearRadius, shadesFar, colours }) {
  if (!nearRadius) return;
  const circle = new Path2D();
  circle.arc(...pixel(query), perUnit * nearRadius, 0, TURN);
  context.save();
  context.strokeStyle = context.fillStyle = colours.ink;
  context.globalAlpha = shadesFar ? 0.9 : 0.4;
  context.lineWidth = shadesFar ? 1.5 : 1;
  context.setLineDash([4, 4]);
  context.stroke(circle);
  if (shadesFar) {
    circle.rect(0, 0, side, side);
    context.globalAlpha = 0.07;
    context.fill(circle, "evenodd");
  }
  context.restore();
}

// A line from the query to each of the `weighted` points, as heavy as its weight is large, whatever the sign.
// If many are equally heavy, as a vote's neighbours are, all are drawn lighter.
function drawLines({ context, pixel }, { query, weighted, weights, lineColour }) {
  const sizes = weights.map((weight) => Math.abs(weight ?? 0));
  const largest = Math.max(SMALLEST_WEIGHT, ...sizes);
  const heavy = sizes.filter((size) => size > 0.9 * largest).length;
  context.save();
  context.strokeStyle = lineColour;
  context.lineCap = "round";
  sizes.forEach((size, index) => {
    const strength = (heavy > MANY_LINES ? 0.45 : 1) * (size / largest);
    context.globalAlpha = 0.75 * strength ** 0.8;
    context.lineWidth = 0.5 + 2.2 * strength;
    context.beginPath();
    context.moveTo(...pixel(query));
    context.lineTo(...pixel(weighted[index]));
    context.stroke();
  });
  context.restore();
}

// A ring marks a place that holds several rows.
function drawPoints({ context, pixel, radius }, { points, repeated, colours }) {
  context.lineWidth = 1;
  context.strokeStyle = colours.ink;
  for (const place of repeated) {
    context.beginPath();
    context.arc(...pixel(place), radius + 3, 0, TURN);
    context.stroke();
  }
  context.lineWidth = 1.25;
  context.lineJoin = "round";
  context.strokeStyle = colours.outline;
  for (const point of points) {
    traceLabel(context, pixel(point), radius, point[2]);
    context.fillStyle = colours.points[point[2]];
    context.fill();
    context.stroke();
  }
}

function drawCursor({ context, pixel }, { cursor, colours }) {
  const [left, top] = pixel(cursor);
  context.strokeStyle = colours.ink;
  context.lineWidth = 2;
  context.strokeRect(left - 9, top - 9, 18, 18);
}
