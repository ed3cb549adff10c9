// The static book's host: it joins each panel's controls, the worker's Python and the shared view.

import { bindings } from "./controls.js";
import { KnownFrames } from "./known.js";
import * as saved from "./saved.js";
import { same, Values } from "./values.js";
import { listenToButtons, present, View } from "./view.js";

const LONG_WAIT = 500; // milliseconds without an answer, after which the old one is dimmed
const LONG_START = 20_000; // milliseconds without Python, after which the reader may try again

const SAYS = {
  damagedLink:
    "This link is cut short or damaged, or comes from a newer edition of the book. " +
    "What you see below is not what it held.",
  unknownPanel: "This link is cut short, or names a panel that is not on this page.",
  unknownControl: "This link sets a control that this edition of the book does not have.",
  ownFile:
    "This link was copied while someone's own file was open. A link cannot hold a file, " +
    "so these figures are for a sample. Ask for the file, and open it here.",
  onlyViewing: "You are looking at a shared link. Your own work is kept.",
  notSaving: "This browser is not saving your work. Copy it before you close the page.",
};

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

class Panel {
  constructor(root, python) {
    this.root = root;
    this.python = python;
    this.part = (name) => root.querySelector(`.lab-${name}`);
    this.setup = JSON.parse(root.querySelector(":scope > script").textContent);
    this.name = root.dataset.panel;
    this.values = new Values(this.setup);
    this.known = new KnownFrames(this.setup.known, root.dataset.frames);
    this.controls = {};
    this.bindControls();
    this.bindButtons();
    this.part("inputs").disabled = false;
    root.dataset.state = "loading";
    this.values.restore();
    this.follow();
    this.showControls();
    if (!same(this.values.now, this.setup.start)) this.compute();
    this.restoreTick();
    addEventListener("hashchange", () => {
      if (this.follow()) this.refresh();
    });
  }

  bindControls() {
    for (const [name, spec] of Object.entries(this.setup.controls)) {
      const element = this.root.querySelector(`[data-control="${name}"]`);
      const changed = (value) => this.set({ [name]: value });
      const binding = bindings[spec.kind](element, spec, changed, this.values.storeOf(name));
      binding.element = element;
      binding.label = element.querySelector(".lab-label");
      this.controls[name] = binding;
    }
  }

  bindButtons() {
    const { root, setup } = this;
    this.part("reset").onclick = () => this.steer(setup.start);
    this.part("link").onclick = () => this.copyLink();
    this.part("my-own").onclick = () => {
      this.values.restore();
      this.leaveLink();
      this.refresh();
    };
    root.addEventListener("lab-edited", async ({ detail }) => (await this.view).markEdited(detail));
    listenToButtons(root, (values) => this.steer(values));
    present(root, this.part("present"));
    for (const button of root.querySelectorAll("[data-preset]")) {
      const preset = setup.presets[button.dataset.preset];
      button.onclick = () => this.steer(this.values.forPreset(preset));
    }
  }

  /** A panel is live once Python has started and, if the reader can see it, it is drawn. */
  async goLive(mustBeDrawn) {
    const { root, python } = this;
    const isBusy = () => root.hasAttribute("data-busy"); // if so, it settles with its answer
    this.showLoading();
    if (!isBusy()) await this.settle();
    if (!isBusy() && this.isBehind) this.compute(); // Python had failed to start
    if (mustBeDrawn) await this.view;
    await python.ready;
    if (!isBusy()) this.settle(this.error);
  }

  /** The live view, which takes over from the first frame when it is first needed. */
  get view() {
    this.viewOnceMade ??= this.makeView();
    return this.viewOnceMade;
  }

  async makeView() {
    const { pictures, frame } = this.setup;
    if (pictures.length) await import("./vega.js");
    const view = new View(globalThis.labcoreVega, this.part("view"), pictures, (...move) =>
      this.steer(...move),
    );
    await view.show(frame);
    return view;
  }

  /** As the panel comes into sight, fetch its frames and make Python's first, slowest call of it. */
  warmUp() {
    const { address, start, seconds, needsPython } = this.setup;
    const comesIntoSight = (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watch.disconnect();
      this.known.load();
      if (needsPython) this.python.ask(() => ({ address, values: start, uploads: {} }), seconds);
    };
    const watch = new IntersectionObserver(comesIntoSight, { rootMargin: "50%" });
    watch.observe(this.root);
  }

  /** View the link in the page's address. Returns whether it was a link to this panel. */
  follow() {
    const link = saved.followedLink();
    if (link?.panel !== this.name) return false;
    this.root.scrollIntoView();
    this.values.restore();
    this.notify([]);
    this.linkFault = link.values ? null : SAYS.damagedLink;
    if (!link.values || this.exercise) return true; // an exercise's link only leads to it

    const own = this.values.shareable();
    this.values.viewLink(link.values);
    const hidesOwnWork = Object.keys(own).length > 0 && !same(own, this.values.shareable());
    const notices = [];
    if (link.withOwnFile) notices.push(SAYS.ownFile);
    if (Object.keys(link.values).some((name) => !this.values.names.includes(name))) {
      notices.push(SAYS.unknownControl);
    }
    if (hidesOwnWork) notices.push(SAYS.onlyViewing);
    this.notify(notices, hidesOwnWork);
    return true;
  }

  /** Take the link out of the address, or a reload would hide what the reader has changed. */
  leaveLink() {
    if (saved.followedLink()?.panel === this.name) {
      history.replaceState(null, "", `#${this.root.id}`);
    }
    this.linkFault = null;
    this.notify(saved.isLosingWork() ? [SAYS.notSaving] : []);
  }

  notify(sentences, offersOwnWork = false) {
    const notice = this.part("notice");
    if (notice.hidden && !sentences.length) return;
    notice.hidden = !sentences.length;
    notice.firstChild.textContent = sentences.join(" ");
    this.part("my-own").hidden = !offersOwnWork;
  }

  /** The name of the control that holds the reader's Python, if the panel is an exercise. */
  get exercise() {
    return this.values.names.find((name) => this.setup.controls[name].executed);
  }

  /** A reader's Python runs only when they ask, so a pass is stored as words, with its code. */
  storeTick({ reading }, code) {
    saved.update(`${this.setup.address}:passed`, { code, reading });
  }

  restoreTick() {
    const { code, reading } = saved.read(`${this.setup.address}:passed`);
    if (!this.exercise || !this.controls[this.exercise].takeAsRun(code)) return;
    this.values.now[this.exercise] = code;
    this.setup.frame = { ...this.setup.frame, reading, verdict: "right" };
  }

  /** Set values from a picture or a button, which takes over from a running player. */
  steer(values, dragged = false) {
    const fitted = {};
    for (const [name, value] of Object.entries(values)) {
      const control = this.controls[name];
      control.stop?.();
      control.overwrite?.(value);
      fitted[name] = dragged ? control.fit(value) : value;
    }
    this.set(fitted);
  }

  set(values) {
    const showsAComplaint = this.root.dataset.state === "error" || this.linkFault;
    const hasMoved = this.values.change(values);
    if (!this.values.isViewingLink) this.leaveLink();
    if (hasMoved || showsAComplaint) this.refresh();
  }

  refresh() {
    this.copyNotice = null; // that link is for other values
    this.showControls();
    this.compute();
  }

  showControls() {
    for (const [name, control] of Object.entries(this.controls)) {
      const { label, hidden } = this.setup.controls[name];
      if (hidden) control.stop?.();
      control.element.hidden = hidden;
      if (control.label.textContent !== label) control.label.textContent = label;
      control.show(this.values.now[name]);
    }
  }

  /** Compute until the picture has caught up. Values that pass by in the meantime are skipped. */
  async compute() {
    this.isBehind = true; // the frame on screen is for other values
    this.mustAsk = true;
    this.stopWaitingForPython?.();
    if (this.root.hasAttribute("data-busy")) return;
    this.root.toggleAttribute("data-busy", true);
    while (this.mustAsk) {
      const slow = setTimeout(() => this.showWaiting(), LONG_WAIT);
      const frame = await this.nextFrame();
      const view = await this.view;
      clearTimeout(slow);
      for (const [name, spec] of Object.entries(frame.controls ?? {})) {
        Object.assign(this.setup.controls[name], spec);
      }
      this.showControls();
      if (!frame.error) await view.show(frame);
      this.isBehind = Boolean(frame.error);
      this.markSolved(frame.verdict === "right");
      await this.settle(frame.error);
    }
    this.root.toggleAttribute("data-busy", false);
  }

  /** The frame for the latest values, or `{error}`. */
  async nextFrame() {
    const error = this.oversizedFile();
    if (error) {
      this.mustAsk = false;
      return { error };
    }
    const known = await this.knownFrame();
    if (known) return known;
    let asked;
    const latest = () => {
      this.mustAsk = false;
      asked = this.values.request();
      return asked;
    };
    const frame = await this.python.ask(latest, this.setup.seconds);
    if (this.exercise && frame.verdict === "right") {
      this.storeTick(frame, asked.values[this.exercise]);
    }
    return frame;
  }

  /** The known frame for the latest values; or nothing, once Python can be asked in its place. */
  async knownFrame() {
    while (true) {
      this.mustAsk = false;
      const frame = await this.known.frameFor(this.values.now);
      if (frame) return frame;
      if (!this.python.isStarting) return undefined;
      if (this.mustAsk) continue;
      await new Promise((resolve) => {
        this.stopWaitingForPython = resolve; // the reader may move on to a frame that is known
        this.python.ready.then(resolve);
      });
    }
  }

  /** A file past its limit is turned away before any of it is read. */
  oversizedFile() {
    for (const name of this.values.uploaded()) {
      const { limit } = this.setup.controls[name];
      const file = this.values.now[name].files.find(({ size }) => size > limit);
      if (file) return `${file.name}: holds more than the limit of ${limit / 1e6} MB`;
    }
    return null;
  }

  showWaiting() {
    this.root.toggleAttribute("data-waiting", true);
    if (this.root.dataset.state !== "loading") this.say("Working…");
  }

  /** A page may list its puzzles, each with a place for a tick. */
  markSolved(isSolved) {
    if (this.values.isViewingLink) return;
    for (const mark of document.querySelectorAll(`.lab-solved[data-solved="${this.name}"]`)) {
      mark.toggleAttribute("data-done", isSolved);
      mark.textContent = isSolved ? "✓ solved" : "";
    }
  }

  async settle(error) {
    const { python } = this;
    const { needsPython } = this.setup;
    this.error = error;
    const hasFailed = needsPython && !python.isStarting && python.error;
    const complaint = error ?? this.linkFault ?? (hasFailed ? python.error : null);
    if (complaint || this.hasComplained) (await this.view).complain(complaint, this.isBehind);
    this.hasComplained = Boolean(complaint);
    if (complaint) this.root.dataset.state = "error";
    else this.root.dataset.state = python.isStarting ? "loading" : "live";
    this.root.toggleAttribute("data-waiting", false);
    this.showLoading();
  }

  showLoading() {
    const isLoading = this.python.isStarting && this.setup.needsPython;
    this.part("progress").hidden = !isLoading;
    this.say(this.copyNotice ?? (isLoading ? "Loading Python…" : ""));
  }

  say(text) {
    const status = this.part("status");
    if (status.textContent !== text) status.textContent = text;
  }

  async copyLink() {
    const withOwnFile = this.values.uploaded().length > 0;
    const link = saved.link(this.name, this.values.shareable(), withOwnFile);
    try {
      await navigator.clipboard.writeText(link);
      this.copyNotice = withOwnFile ? "Copied, without your file." : "Link copied.";
      this.say(this.copyNotice);
    } catch {
      prompt("Copy this link:", link); // browsers allow the clipboard only on https and localhost
    }
  }
}

/** Panels that are out of sight draw last, so as not to slow the start of Python. */
export async function start(python) {
  const roots = [...document.querySelectorAll(".lab-panel")];
  const inSight = roots.filter(isInSight); // measured first, since making a panel moves the others
  const panels = roots.map((root) => new Panel(root, python));
  for (const panel of panels) panel.goLive(inSight.includes(panel.root));
  for (const panel of panels) panel.warmUp();
  python.onprogress = (share) => {
    for (const panel of panels) panel.part("progress").value = share;
  };
  offerRetry(python, panels);
  warnOfALostLink(panels);
  if (document.getElementById("lab-cells")) (await import("./cells.js")).startCells(python);
  await Promise.race([python.ready, pause(1500)]);
  for (const panel of panels) {
    await pause(0); // so that the page can answer the reader between two panels
    await panel.view;
  }
  document.documentElement.classList.add("lab-drawn");
}

/** Show each panel's "Try again" button if Python is slow to start, or has failed to. */
async function offerRetry(python, panels) {
  const buttons = panels
    .filter((panel) => panel.setup.needsPython)
    .map((panel) => panel.part("retry"));
  const offer = (isOffered) => {
    for (const button of buttons) button.hidden = !isOffered;
  };
  for (const button of buttons) {
    button.onclick = () => {
      python.retry();
      for (const panel of panels) panel.goLive(false);
      offerRetry(python, panels);
    };
  }
  offer(false);
  const slow = setTimeout(() => offer(true), LONG_START);
  const { error } = await python.ready;
  clearTimeout(slow);
  offer(Boolean(error));
}

function warnOfALostLink(panels) {
  const link = saved.followedLink();
  if (!link || panels.some((panel) => panel.name === link.panel)) return;
  const notice = Object.assign(document.createElement("p"), {
    className: "lab-notice",
    role: "alert",
    textContent: SAYS.unknownPanel,
  });
  (document.querySelector("article") ?? document.body).prepend(notice);
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
