// The part of a panel that both hosts share: its pictures, reading, buttons and tables.
// It imports nothing, because the notebook host loads it from a string.

const SHORTEST_DRAG = 5; // pixels; anything shorter is a click
// In full screen, a panel is laid out between these widths in pixels, and then magnified.
const NARROWEST_PANEL = 760;
const WIDEST_PANEL = 1200;

const ONE_ELEMENT_A_ROW = ["rect", "rule", "symbol", "text"]; // among Vega's types of mark

const EDITED = "You have changed the code. Press Run to check it again.";
const BEFORE = "Before your last change:";

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const nextPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/**
 * Vega makes a new SVG element for each new row. With a mark's place among its fellows as its key,
 * it moves the elements that it has, and the browser has far less to style and lay out.
 */
function withLastingMarks(spec) {
  const data = [...spec.data];
  const number = { type: "window", ops: ["row_number"], as: ["_place"] };
  const marks = spec.marks.map((mark, index) => {
    if (!ONE_ELEMENT_A_ROW.includes(mark.type) || !mark.from?.data) return mark;
    const name = `numbered_${index}`;
    data.push({ name, source: mark.from.data, transform: [number] });
    return { ...mark, from: { data: name }, key: "_place" };
  });
  return { ...spec, data, marks };
}

/** One live Vega view, as wide as its element. */
class Picture {
  constructor(embed, element, compiled, set) {
    Object.assign(this, { element, compiled, set });
    this.tip = Object.assign(document.createElement("div"), { className: "lab-tip", hidden: true });
    this.canvas = Object.assign(document.createElement("div"), { ariaHidden: true }); // the element has the name
    this.params = new Set(compiled.spec.signals.map((signal) => signal.name));
    this.given = new Map(); // the JSON of each param and set of rows that Vega has
    const tooltip = (_handler, event, _item, text) => this.showTip(event, text);
    const options = { mode: "vega", renderer: "svg", actions: false, defaultStyle: false, tooltip };
    this.drawn = embed(this.canvas, withLastingMarks(compiled.spec), options).then(({ view }) => {
      this.view = view;
      view.addEventListener("click", (_event, item) => {
        if (item?.datum?.sets) set(item.datum.sets);
      });
    });
    this.resizes = new ResizeObserver(() => {
      const hasNewWidth = element.clientWidth > 0 && element.clientWidth !== this.width;
      if (this.frame && hasNewWidth) this.draw(this.frame);
    });
    this.resizes.observe(element);
    if (compiled.brush) this.onDrag(this.brush());
    else if (Object.keys(compiled.drag).length) this.onDrag(this.slide());
  }

  /** Vega must finish one run before it starts the next, so draws queue up; stale ones drop out. */
  draw(frame) {
    this.frame = frame;
    this.drawn = this.drawn.then(async () => {
      if (frame === this.frame) await this.run(frame);
    });
    return this.drawn;
  }

  async run({ data, params }) {
    const { element, view } = this;
    const { sets, spec } = this.compiled;
    element.hidden = !sets.some((name) => data[name]?.length);
    if (element.hidden) return;
    // A chart may turn a row's field into pixels in place, so a new width needs the rows afresh.
    if (this.width !== element.clientWidth) this.given.clear();
    this.width = element.clientWidth;
    view.width(Math.max(this.width - spec.padding.left - spec.padding.right, 100));
    for (const [name, value] of Object.entries(params)) {
      if (this.params.has(name))
        this.ifChanged(`param ${name}`, value, (v) => view.signal(name, v));
    }
    for (const name of sets) {
      this.ifChanged(`rows ${name}`, data[name] ?? [], (rows) => view.data(name, rows));
    }
    await view.runAsync();
    if (!this.canvas.parentNode) element.replaceChildren(this.canvas, this.tip);
  }

  /** Vega redraws whatever it is given, so give it only news. It gets a copy, as it writes on rows. */
  ifChanged(name, value, give) {
    const json = JSON.stringify(value);
    if (this.given.get(name) === json) return;
    this.given.set(name, json);
    give(JSON.parse(json));
  }

  showTip(event, text) {
    this.tip.hidden = !text;
    if (!text) return;
    this.tip.textContent = text;
    const { x, y } = this.pointer(event);
    const left = Math.min(x + 12, this.width - this.tip.offsetWidth);
    this.tip.style.translate = `${Math.max(left, 0)}px ${y + 16}px`;
  }

  /** The pointer's place in the element, in the element's own pixels, which full screen magnifies. */
  pointer(event) {
    const box = this.element.getBoundingClientRect();
    const stretch = box.width / this.element.clientWidth;
    const zoom = Number(getComputedStyle(this.element).getPropertyValue("--lab-zoom") || 1);
    // WebKit gives a box as if nothing were magnified, measuring from the corner of the whole page.
    if (Math.abs(stretch - 1) < Math.abs(stretch - zoom)) {
      return {
        x: event.pageX / zoom - (box.left + scrollX),
        y: event.pageY / zoom - (box.top + scrollY),
      };
    }
    return { x: (event.clientX - box.left) / stretch, y: (event.clientY - box.top) / stretch };
  }

  /** The pointer's place in the plot, in pixels, held to the plot's edges. */
  pixel(event) {
    const { x, y } = this.pointer(event);
    const { left, top } = this.compiled.spec.padding;
    return { x: clamp(x - left, 0, this.view.width()), y: clamp(y - top, 0, this.view.height()) };
  }

  onDrag({ move, drop, cancel }) {
    const { element } = this;
    let from = null;
    element.classList.add("lab-draggable");
    element.onpointerdown = (event) => {
      if (event.button !== 0 || !this.canvas.parentNode) return;
      from = this.pixel(event);
      element.setPointerCapture(event.pointerId);
      // A finger may only be scrolling the page, which ends in a cancel.
      if (event.pointerType !== "touch") move(from, from);
    };
    element.onpointermove = (event) => {
      if (from) move(from, this.pixel(event));
    };
    element.onpointerup = (event) => {
      if (from) drop(from, this.pixel(event));
      from = null;
    };
    element.onpointercancel = () => {
      from = null;
      cancel?.();
    };
  }

  slide() {
    const move = (_from, to) => {
      const values = {};
      for (const [axis, control] of Object.entries(this.compiled.drag)) {
        values[control] = this.view.scale(axis).invert(to[axis]);
      }
      this.set(values, true);
    };
    return { move, drop: move };
  }

  brush() {
    const band = Object.assign(document.createElement("div"), { className: "lab-brush" });
    const ends = (from, to) => [Math.min(from.x, to.x), Math.max(from.x, to.x)];
    return {
      move: (from, to) => {
        const [left, right] = ends(from, to);
        band.style.left = `${left + this.compiled.spec.padding.left}px`;
        band.style.width = `${right - left}px`;
        this.element.append(band);
      },
      drop: (from, to) => {
        band.remove();
        if (Math.abs(to.x - from.x) < SHORTEST_DRAG) return;
        const { invert } = this.view.scale("x");
        // Keep just enough decimals to tell one pixel from the next.
        const onePixel = invert(1) - invert(0);
        const decimals = clamp(Math.ceil(-Math.log10(onePixel)), 0, 9);
        const span = ends(from, to).map((x) => Number(invert(x).toFixed(decimals)));
        this.set({ [this.compiled.brush]: span });
      },
      cancel: () => band.remove(),
    };
  }

  close() {
    this.resizes.disconnect();
    this.view?.finalize();
  }
}

export class View {
  /** `root` holds the markup of markup.view. `set` is called with values, and whether a drag made them. */
  constructor(embed, root, pictures, set) {
    this.part = (name) => root.querySelector(`.lab-${name}`);
    const elements = root.querySelectorAll(".lab-picture");
    this.pictures = pictures.map(
      (compiled, index) => new Picture(embed, elements[index], compiled, set),
    );
    this.markup = {};
  }

  async show(frame) {
    this.latest = frame;
    this.replace("listings", frame.listings);
    // A reader who is typing waits for the verdict, so it does not wait for the pictures.
    if (this.pictures.length && document.activeElement?.closest(".lab-editor")) {
      this.showAllButPictures(frame);
      await nextPaint();
      if (frame !== this.latest) return;
    }
    await Promise.all(this.pictures.map((picture) => picture.draw(frame)));
    if (frame === this.latest || !this.frame) this.showAllButPictures(frame);
  }

  showAllButPictures(frame) {
    this.frame = frame;
    this.replace("actions", frame.actions);
    this.showWords();
  }

  /** Show a complaint, or with no text clear it. If the frame `isOld`, it is for other values. */
  complain(text, isOld) {
    Object.assign(this.part("error"), { textContent: text ?? "", hidden: !text });
    this.isOld = Boolean(text && isOld);
    this.showWords();
  }

  /** The reader has changed their Python since it was run, or has changed it back. */
  markEdited(isEdited) {
    this.isEdited = isEdited;
    if (this.frame) this.showWords();
  }

  showWords() {
    const words = this.wordsToShow();
    const reading = this.part("reading");
    if (reading.textContent !== words.reading) reading.textContent = words.reading;
    reading.dataset.verdict = words.verdict;
    this.replace("details", words.details);
    this.part("pictures").toggleAttribute("data-old", Boolean(this.isOld));
  }

  /** A result that does not belong to what is on screen must not look as if it did. */
  wordsToShow() {
    const { reading, verdict, details } = this.frame;
    if (this.isOld) return { reading: "", verdict: "", details: "" };
    if (!this.isEdited) return this.frame;
    // What went wrong is still of use to a reader who is fixing it.
    if (verdict === "wrong") return { reading: `${BEFORE} ${reading}`, verdict: "", details };
    return { reading: EDITED, verdict: "", details: "" };
  }

  /** The markup was escaped by markup.py. A button that had the focus keeps it. */
  replace(name, markup) {
    if (this.markup[name] === markup) return;
    const part = this.part(name);
    const focused = [...part.querySelectorAll("button")].indexOf(document.activeElement);
    this.markup[name] = markup;
    part.innerHTML = markup;
    part.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  close() {
    for (const picture of this.pictures) picture.close();
  }
}

/** Call `set` when one of a frame's buttons is pressed. This works before the View is made. */
export function listenToButtons(root, set) {
  root.addEventListener("click", ({ target }) => {
    const values = JSON.parse(target.closest("[data-sets]")?.dataset.sets ?? "null");
    if (!values) return;
    set(values);
    // A button in a table may be a screen away from the picture that it changes.
    if (target.closest(".lab-details")) {
      root.querySelector(".lab-pictures").scrollIntoView({ block: "nearest" });
    }
  });
}

/** Make `button` take the panel to full screen and back, magnified for the back of a room. */
export function present(root, button) {
  button.hidden = !root.requestFullscreen;
  button.textContent = "Full screen";
  let height;
  button.onclick = () => {
    if (document.fullscreenElement === root) return document.exitFullscreen();
    height = root.offsetHeight;
    root.requestFullscreen();
  };
  const fit = () => {
    const full = document.fullscreenElement === root;
    button.textContent = full ? "Leave full screen" : "Full screen";
    // As large as fits; but a tall panel scrolls before its type gets small.
    const fitsHeight = innerHeight / (height + 24);
    const zoom = clamp(fitsHeight, innerWidth / WIDEST_PANEL, innerWidth / NARROWEST_PANEL);
    root.style.setProperty("--lab-zoom", full ? Math.max(zoom, 1) : 1);
  };
  root.addEventListener("fullscreenchange", fit);
  new ResizeObserver(fit).observe(root);
}
