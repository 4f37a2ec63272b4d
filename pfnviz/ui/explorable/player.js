// The button that lets n grow. Each step changes the address, and the next waits until its figure is drawn.

const STEP_MILLISECONDS = 500;
const PARTIAL_STEP_MILLISECONDS = 2000; // the rest of a study may take minutes, and Play does not wait for that

export class Player {
  constructor(root, link, onRest) {
    this.link = link;
    this.onRest = onRest;
    this.playing = false;
    this.button = Object.assign(document.createElement("button"), { className: "play", type: "button", hidden: true });
    this.button.addEventListener("click", () => (this.playing ? this.stop() : this.start()));
    root.append(this.button);
  }

  update(play, partial) {
    this.play = play;
    this.button.hidden = !play;
    if (!play) return;
    this.label();
    if (!this.playing || !this.link.idle || play.n !== this.asked) return;
    if (this.nextSize() === undefined) return this.stop();
    const pause = partial ? PARTIAL_STEP_MILLISECONDS : STEP_MILLISECONDS;
    if (this.timer && this.pause <= pause) return;
    clearTimeout(this.timer);
    this.pause = pause;
    this.timer = setTimeout(() => this.step(this.nextSize()), pause);
  }

  nextSize() {
    return this.play.sizes.find((size) => size > this.play.n);
  }

  // A pause is taken up where it left off. Otherwise the data set grows from its smallest size.
  start() {
    const resumes = this.play.n === this.asked && this.nextSize() !== undefined;
    this.playing = true;
    this.label();
    this.step(resumes ? this.nextSize() : this.play.sizes[0]);
  }

  step(n) {
    this.timer = null;
    if (!this.button.isConnected || n === undefined) return this.stop();
    this.asked = n;
    this.link.send({ type: "release", setting: "n", index: null, value: [n] });
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
    this.playing = false;
    this.label();
    this.onRest();
  }

  label() {
    this.button.classList.toggle("playing", this.playing);
    this.button.textContent = this.playing ? `Pause at n = ${this.play.n.toLocaleString("en")}` : "Play: let n grow";
  }
}
