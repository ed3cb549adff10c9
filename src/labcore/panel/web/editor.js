// A code editor for both hosts. It keeps the reader's work safe, and leaves the typing to a field:
// plain-field.js, or in the page mirror-field.js.

import { make } from "./make.js";
import { PlainField } from "./plain-field.js";

const MOST_EARLIER_TEXTS = 50;

/** A panel takes its starting text to mean "not run yet". The newline lets that text be run too. */
const asRun = (text) => `${text}\n`;

/** The reader's texts that a preset, Reset, a link or another tab has pushed out of the editor. */
class EarlierTexts {
  /** `given` are the texts that came with the panel, which are not worth keeping. */
  constructor(store, given) {
    Object.assign(this, { store, given });
  }

  /** Newest last. */
  otherThan(text) {
    return this.store.readEarlier().filter((earlier) => earlier !== text);
  }

  isWorthKeeping(text) {
    return typeof text === "string" && text.trim() !== "" && !this.given.includes(text);
  }

  add(text) {
    if (!this.isWorthKeeping(text)) return;
    this.store.writeEarlier([...this.otherThan(text), text].slice(-MOST_EARLIER_TEXTS));
  }

  /** Take the newest, and put `text` at the back of the queue, so that each has its turn. */
  exchange(text) {
    const texts = this.otherThan(text);
    const newest = texts.pop();
    if (this.isWorthKeeping(text)) texts.unshift(text);
    this.store.writeEarlier(texts);
    return newest;
  }
}

export class Editor {
  /**
   * `spec` is what markup.describe says of a Code control, with its `start` and `presets`.
   * The host's `store` keeps the reader's text, by `read` and `write`, and their earlier texts,
   * by `readEarlier` and `writeEarlier`.
   */
  constructor(spec, changed, store) {
    Object.assign(this, { spec, changed, store });
    this.earlier = new EarlierTexts(store, [spec.start, ...spec.presets]);
    this.field = new PlainField(this);
    const run = make("button", { className: "lab-run", onclick: () => this.run() }, "Run");
    this.back = make("button", { onclick: () => this.bringBack() }, "Bring back my text");
    const buttons = spec.executed ? [run, this.back] : [this.back];
    const keys = `${spec.executed ? "Ctrl+Enter runs it. " : ""}Tab indents; Esc, then Tab, moves on.`;
    const hint = make("span", { className: "lab-keys" }, keys);
    this.box = make("div", { className: "lab-editor" }, this.field.element);
    this.tools = make("div", { className: "lab-editor-tools" }, ...buttons, hint);
    this.element = make("div", {}, this.box, this.tools);
    this.value = spec.start; // what the host holds; for Python, the text that was last run
    this.display(store.read() ?? spec.start);
  }

  /** Show the control's value and the marks that `spec` now holds. This stores nothing. */
  show(value) {
    if (!this.spec.executed && typeof value === "string" && value !== this.text) {
      this.value = value;
      this.display(value);
    } else {
      this.paint();
    }
  }

  /** A button has replaced the text. */
  overwrite(value) {
    this.value = value;
    this.earlier.add(this.store.read());
    this.store.write(value);
    this.display(value);
  }

  type(text) {
    this.keepUnseenText();
    this.takeAsTyped(text);
  }

  bringBack() {
    const newest = this.earlier.exchange(this.store.read() ?? this.text);
    if (newest !== undefined) this.takeAsTyped(newest);
  }

  /** The stored text is not the one on screen if a link is shown, or another tab has typed. */
  keepUnseenText() {
    const stored = this.store.read();
    if (stored !== this.text) this.earlier.add(stored);
  }

  takeAsTyped(text) {
    this.store.write(text);
    this.display(text);
    if (this.spec.executed) return; // such text waits for the Run button
    this.value = text;
    this.changed(text);
  }

  run() {
    if (!this.spec.executed) return;
    this.value = asRun(this.text);
    this.changed(this.value);
    this.tellIfEdited();
  }

  /** If the text on screen is what was run as `value`, on an earlier visit, take it as run. */
  takeAsRun(value) {
    if (value === asRun(this.text)) this.value = value;
    return value === this.value;
  }

  display(text) {
    this.text = text;
    this.back.hidden = this.earlier.otherThan(text).length === 0;
    this.paint();
    if (this.spec.executed) this.tellIfEdited();
  }

  /** Tell the panel's view whether its verdict is for other code than what is on screen. */
  tellIfEdited() {
    const hasRun = this.value !== this.spec.start;
    const detail = hasRun && this.value !== asRun(this.text);
    this.element.dispatchEvent(new CustomEvent("lab-edited", { bubbles: true, detail }));
  }

  paint() {
    this.field.show(this.text);
    this.revealMarks();
  }

  /** Scroll to the marked lines when they change, unless one is in sight or the reader is typing. */
  revealMarks() {
    const marks = JSON.stringify(this.spec.marks);
    const haveChanged = this.revealed !== undefined && marks !== this.revealed;
    this.revealed = marks;
    if (!haveChanged || this.box.matches(":focus-within")) return;
    const { top, bottom } = this.box.getBoundingClientRect();
    const lines = [...this.box.querySelectorAll('.lab-line[style*="--lab-mark"]')];
    const places = lines.map((line) => line.getBoundingClientRect());
    if (places.length === 0 || places.some((at) => at.top >= top && at.bottom <= bottom)) return;
    this.box.scrollTop += places[0].top - (top + bottom) / 2;
  }
}
