// Keeps each view alive from run to run. mount.py describes what a view is.
import { Link } from "./link.js";

// Streamlit makes a new element whenever the layout above it changes. The view then moves into the new one.
// A view whose page the reader has left is not kept, so a curtain is down again when they come back.
const SPARE_MILLISECONDS = 30_000;
const hosts = new Map(); // by the view's key
const styles = new Map(); // by the view's name

export function show(component) {
  const { key, view } = component.data;
  if (!hosts.has(key)) hosts.set(key, new Host(key, view));
  const host = hosts.get(key);
  host.receive(component);
  return () => host.expire();
}

class Host {
  constructor(key, name) {
    this.key = key;
    this.page = location.pathname;
    this.root = Object.assign(document.createElement("div"), { className: `explorable explorable-${name}` });
    this.link = new Link(() => this.root.isConnected);
    this.loading = Promise.all([import(`./${name}.js`), loadStyle(name)]);
    this.root.addEventListener("focusin", (event) => (this.focused = event.target));
    this.root.addEventListener("focusout", () => {
      queueMicrotask(() => this.root.isConnected && (this.focused = null)); // being moved is no loss of focus
    });
  }

  async receive(component) {
    const place = component.parentElement;
    if (!place.isConnected) return;
    clearTimeout(this.expiry);
    if (this.root.parentElement !== place) {
      const focused = this.focused;
      place.append(this.root);
      if (document.activeElement === document.body) focused?.focus({ preventScroll: true });
    }
    this.link.hear(component.data.heard, (message) => component.setStateValue("message", message));
    this.data = component.data.data;

    try {
      this.view ??= this.loading.then(([script]) => script.default(this.root, this.link));
      const view = await this.view;
      await view.update(this.data, themeOf(place));
      place.style.minHeight = "";
    } catch (error) {
      hosts.delete(this.key);
      this.root.textContent = "This figure could not be drawn. Reload the page to try again.";
      throw error;
    }
  }

  expire() {
    clearTimeout(this.expiry);
    this.expiry = setTimeout(async () => {
      if (this.root.isConnected) return;
      hosts.delete(this.key);
      (await this.view)?.destroy?.();
    }, location.pathname === this.page ? SPARE_MILLISECONDS : 0);
  }
}

function loadStyle(name) {
  if (!styles.has(name)) {
    const sheet = document.createElement("link");
    sheet.rel = "stylesheet";
    sheet.href = new URL(`${name}.css`, import.meta.url);
    styles.set(name, new Promise((resolve) => (sheet.onload = sheet.onerror = resolve)));
    document.head.append(sheet);
  }
  return styles.get(name);
}

function themeOf(element) {
  const style = getComputedStyle(element);
  const variable = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    dark: style.colorScheme === "dark",
    text: variable("text-color"),
    background: variable("background-color"),
    primary: variable("primary-color"),
    font: variable("font"),
  };
}
