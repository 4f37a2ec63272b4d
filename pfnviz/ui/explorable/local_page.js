// Brings a board of the static site to life, and keeps the page around it true: its address, its links and its answer.
// pfnviz/reports/site/boards.py writes the elements, and joins the scripts into one.
import createBoard from "./board.js";
import createInside from "./inside.js";
import { read } from "./local_board.js";
import { LocalLink } from "./local_link.js";

const VIEWS = { board: createBoard, inside: createInside };
const CARRIED = ["points", "truth", "n", "seed", "draw", "query"]; // from one board's page to the other's
const ROUNDING = 1e-5; // a smaller move is the rounding of the network's arithmetic

export function start(stock, workerScript) {
  const place = document.querySelector(".local-board");
  const page = JSON.parse(place.querySelector("script[type='application/json']").textContent);
  const root = place.querySelector(".explorable");
  const answer = place.querySelector(".st-key-answer-0");
  const notice = place.querySelector(".local-notice");
  const exportedAnswer = [...answer.childNodes];
  const darkScheme = matchMedia("(prefers-color-scheme: dark)");
  stock.resampling = stock.resampling.map((text) => new Uint32Array(bytesOf(text)));

  const given = Object.fromEntries(new URLSearchParams(location.search));
  const { refused } = read(given, stock, page);
  const settings = Object.fromEntries(Object.entries(given).filter(([name]) => !refused.includes(name)));
  const isAsExported = (own) => [...CARRIED, "experiment", "predictors"].every((name) => !(name in own));

  const onSettings = (own) => {
    history.replaceState(null, "", `${location.pathname}${searchOf(own)}${location.hash}`);
    notice.style.visibility = "hidden"; // it keeps its room, or the board would jump
    pointLinksAt(own, place, page);
  };
  let shown;
  const draw = () => view.update(shown, { dark: darkScheme.matches });
  const onData = (data) => {
    shown = data;
    draw();
    if (data.dragging) return;
    if (isAsExported(link.settings)) answer.replaceChildren(...exportedAnswer);
    else answer.textContent = answerTo(data, stock, page);
  };
  const worker = startWorker(stock, workerScript);
  const link = new LocalLink({ settings, stock, page, worker, onData, onSettings });
  const view = VIEWS[page.view](root, link);
  worker.addEventListener("error", () => {
    answer.textContent = "This browser could not run the network. Try a newer one, or the full dashboard.";
  });
  darkScheme.addEventListener("change", () => shown && draw());

  if (!isAsExported(settings)) answer.textContent = "The network is reading the points.";
  notice.textContent = refused.length ? whyRefused(refused) : whatToLookFor(settings, page);
  pointLinksAt(settings, place, page);
  if (refused.length) place.querySelector(".on-server").search = location.search;
  link.compute();
  return link;
}

function bytesOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes.buffer;
}

// A page that was opened from a folder may start a worker only from a blob.
function startWorker({ predictors }, script) {
  for (const weights of Object.values(predictors.pfn.weights)) weights.numbers = new Float32Array(bytesOf(weights.numbers));
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  worker.postMessage({ predictors });
  return worker;
}

function searchOf(settings) {
  const search = String(new URLSearchParams(settings));
  return search && `?${search}`;
}

// Links to the other board's page carry the points and the query.
function pointLinksAt(settings, place, page) {
  place.querySelector(".on-server").search = searchOf(settings);
  const otherFile = new RegExp(`/${page.other}\\b[^/]*\\.html$`); // the short route may have a copy of its own
  for (const anchor of document.querySelectorAll("a[href]")) {
    if (!otherFile.test(anchor.pathname)) continue;
    const carried = new URLSearchParams(anchor.search);
    for (const name of CARRIED) {
      if (name in settings) carried.set(name, settings[name]);
      else carried.delete(name);
    }
    anchor.search = carried;
  }
}

function whyRefused(names) {
  return (
    `This copy cannot use the link's ${names.join(" and ")}, and shows the default instead. ` +
    "The link may have been cut short, or it may need the full dashboard."
  );
}

function whatToLookFor(settings, page) {
  const own = Object.entries(settings).filter(([name]) => !page.manners.includes(name));
  const isFollowed = (attempt) =>
    own.length === Object.keys(attempt.settings).length && own.every(([name, text]) => attempt.settings[name] === text);
  return page.tries.find(isFollowed)?.text ?? "";
}

// The exported answer is about the exported points. For any others, the answer only reports what was computed here.
function answerTo(data, stock, page) {
  if (!data.points.length) return "The board is empty. Add a point of each class.";
  const readings = data.panels ?? [{ spec: "pfn", p1: data.p1, before: data.before }];
  const phrase = ({ spec }) => stock.predictors[spec].phrase;
  if (data.experiment !== "none") {
    const moves = readings.map((reading) => `${moveOf(reading)} for ${phrase(reading)}`).join(", and ");
    return `After “${stock.experiments[data.experiment]}”, the probability of class 1 at the query ${moves}.`;
  }
  if (page.name === "inside") {
    const [first, last] = [data.pass.guesses[0], data.p1].map((guess) => guess.toFixed(2));
    return (
      "Each row becomes a vector, which the query reads layer after layer: its probability of class 1 goes from " +
      `${first} after the first layer to ${last} after the last.`
    );
  }
  const values = readings.map((reading) => `${reading.p1.toFixed(2)} for ${phrase(reading)}`).join(" and ");
  return `The points give each place a probability of class 1, which at the query is ${values}.`;
}

function moveOf({ p1, before }) {
  const change = Math.abs(p1 - before);
  return change < ROUNDING ? "has not moved" : `has moved by ${change.toPrecision(2)}`;
}
