// Small things that several parts of the look inside use.
import { element } from "./board_elements.js";

// A strip of cells, one for each number. The colour gives the sign, and its strength the size in units of `unit`.
export function drawStrip(context, numbers, { left, top, width, height }, colours, unit = 1.5) {
  const cell = width / numbers.length;
  const gap = cell > 4 ? 0.75 : 0;
  context.save();
  context.beginPath();
  context.roundRect(left, top, width, height, 3);
  context.clip();
  context.fillStyle = colours.outline;
  context.fillRect(left, top, width, height);
  numbers.forEach((number, index) => {
    context.globalAlpha = 0.08 + 0.92 * Math.tanh(Math.abs(number) / (1.4 * unit));
    context.fillStyle = colours.signs[number < 0 ? 0 : 1];
    context.fillRect(left + index * cell, top, cell - gap, height);
  });
  context.restore();
}

// A class as the board draws it, with its number.
export function label(y) {
  return element("span", { class: "label" }, element("i", { class: `class-${y}` }), String(y));
}

export function signed(number, decimals = 2, plus = "") {
  const digits = Math.abs(number).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (number < 0 ? "−" : plus) + digits;
}

export function percent(share) {
  return share < 0.0005 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// The first `count` of `rows`. A `guest` that is not among them takes the last place.
export function withGuest(rows, count, guest) {
  const first = rows.slice(0, count);
  return rows.includes(guest) && !first.includes(guest) ? first.with(-1, guest) : first;
}

// Have `surface` point at the row that `rowAt(event)` gives. A finger's choice stays after it is lifted.
export function pointsAtRows(surface, inside, rowAt) {
  for (const type of ["pointermove", "pointerdown"]) {
    surface.addEventListener(type, (event) => inside.pointAt(rowAt(event)));
  }
  surface.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && inside.pointAt(undefined));
}

export function bringIntoView(part) {
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const block = part.offsetHeight > 0.75 * innerHeight ? "start" : "nearest";
  part.scrollIntoView({ block, behavior: isCalm ? "instant" : "smooth" });
}
