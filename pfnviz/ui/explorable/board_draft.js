// The points and the query as the visitor sees them: Python's, or else the changes that Python has not answered yet.
// A point is [x1, x2, label], and a place is [x1, x2].

const REST_MILLISECONDS = 400; // a series of key presses counts as one change, which ends after this long

export class Draft {
  constructor(link, onChange) {
    this.link = link;
    this.onChange = onChange;
    this.unanswered = {};
    this.unsent = {}; // what the open change has touched
    this.isOpen = false;
  }

  get points() {
    return this.unanswered.points ?? this.data.points;
  }

  get query() {
    return this.unanswered.query ?? this.data.query;
  }

  // Whether the visitor sees points or a query that the page's answer does not speak of yet.
  get isAhead() {
    return Object.keys(this.unanswered).length > 0;
  }

  hear(data) {
    this.data = data;
    if (!this.isOpen && this.link.idle) this.unanswered = {};
  }

  // Begin a change. Until `finish`, Python's answers leave the points alone, and the address stays as it is.
  begin() {
    clearTimeout(this.rest);
    this.isOpen = true;
  }

  change(parts) {
    this.begin();
    Object.assign(this.unanswered, parts);
    Object.assign(this.unsent, parts);
    this.link.move({ kind: "drag", ...this.unsent });
    this.onChange();
  }

  finish() {
    if (!this.isOpen) return;
    clearTimeout(this.rest);
    this.isOpen = false;
    if (Object.keys(this.unsent).length) this.link.send({ kind: "edit", ...this.unsent });
    this.unsent = {};
    this.hear(this.data);
    this.onChange();
  }

  finishSoon() {
    clearTimeout(this.rest);
    this.rest = setTimeout(() => this.finish(), REST_MILLISECONDS);
  }

  onBoard(place) {
    const { reach } = this.data;
    return place.map((value) => Math.round(100 * Math.max(-reach, Math.min(reach, value))) / 100);
  }

  // The indices of the points within `radius` of `place`, the nearest first.
  near(place, radius) {
    const distances = this.points.map(([x1, x2]) => Math.hypot(x1 - place[0], x2 - place[1]));
    const inside = [...distances.keys()].filter((index) => distances[index] <= radius);
    return inside.sort((a, b) => distances[a] - distances[b]);
  }

  add(place, label) {
    if (this.points.length >= this.data.mostPoints) return;
    this.change({ points: [...this.points, [...this.onBoard(place), label]] });
  }

  move(index, place) {
    this.change({ points: this.points.with(index, [...this.onBoard(place), this.points[index][2]]) });
  }

  flip(indices) {
    if (!indices.length) return;
    this.change({ points: this.points.map(([x1, x2, y], index) => [x1, x2, indices.includes(index) ? 1 - y : y]) });
  }

  erase(indices) {
    if (indices.length) this.change({ points: this.points.filter((_, index) => !indices.includes(index)) });
  }

  moveQuery(place) {
    this.change({ query: this.onBoard(place) });
  }
}
