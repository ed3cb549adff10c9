// Starts reveal.js, sets each slide's panel, and decides which keys belong to the panel.

// A panel is magnified by as much as fits, up to the --most-zoom in slides.css.
const LEAST_ZOOM = 1;
const ZOOM_STEP = 0.025;

const USES_ARROWS = "input:not([type=checkbox]), select, textarea, [contenteditable]";
const CLICKER_KEYS = ["PageDown", "PageUp"];

const currentStage = () => Reveal.getCurrentSlide()?.querySelector(".stage");

// Once the speaker has touched a panel it never grows, or a slider would move under their hand.
let mayGrow = true;

function fit() {
  const stage = currentStage();
  const panel = stage?.querySelector(".lab-panel");
  if (!panel) return;
  let zoom = Number(getComputedStyle(stage).getPropertyValue(mayGrow ? "--most-zoom" : "--zoom"));
  while (true) {
    stage.style.setProperty("--zoom", zoom);
    if (panel.offsetHeight * zoom <= stage.clientHeight || zoom <= LEAST_ZOOM) return;
    zoom = Math.max(zoom - ZOOM_STEP, LEAST_ZOOM);
  }
}

/** Bring the slide's panel here, as the slide wants it, whatever was done to it before. */
function openSlide() {
  const stage = currentStage();
  if (!stage) return;
  const panel = document.getElementById(`panel-${stage.dataset.stage}`);
  if (panel.parentNode !== stage) stage.append(panel);
  const hidden = stage.dataset.hide.split(" ");
  for (const control of panel.querySelectorAll("[data-control]")) {
    control.classList.toggle("left-out", hidden.includes(control.dataset.control));
  }
  press(panel, stage.dataset.values);
  mayGrow = true;
  fit();
}

/** A panel takes new values from any button of its own that has `data-sets`. */
function press(panel, values) {
  const button = document.createElement("button");
  button.dataset.sets = values;
  panel.append(button);
  button.click();
  button.remove();
}

function watch(panel) {
  panel.setAttribute("data-prevent-swipe", "");
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(panel);
  for (const touch of ["pointerdown", "keydown"]) {
    panel.addEventListener(touch, () => {
      mayGrow = false;
    });
  }
  // Reset goes back to how the slide opened, and not to where the panel starts in the book.
  panel.querySelector(".lab-reset").addEventListener("click", (event) => {
    event.stopImmediatePropagation();
    openSlide();
  });
  // A panel that is still starting hears no button. It has started when its state first changes.
  const start = new MutationObserver(() => {
    start.disconnect();
    if (panel.id === `panel-${currentStage()?.dataset.stage}`) openSlide();
  });
  start.observe(panel, { attributeFilter: ["data-state"] });
}

/**
 * A control that has the focus keeps the keys that it uses. For a key that turns the slide, the
 * control first loses the focus, since reveal.js does not listen while a field has it.
 */
function shareKeys(event) {
  const control = document.activeElement;
  if (!control?.closest(".lab-panel")) return;
  const isASpareArrow = event.key.startsWith("Arrow") && !control.matches(USES_ARROWS);
  if (isASpareArrow || CLICKER_KEYS.includes(event.key)) {
    control.blur();
    event.preventDefault();
  } else if (event.key === "Escape") {
    control.blur();
    event.stopPropagation(); // or reveal.js would show its overview
  }
}

function isForTheSlides({ key }) {
  const control = document.activeElement;
  if (!control?.closest(".lab-panel")) return true;
  return key !== " " && !control.matches(USES_ARROWS); // the space bar presses a button
}

for (const panel of document.querySelectorAll(".lab-panel")) watch(panel);
addEventListener("keydown", shareKeys, { capture: true });
Reveal.on("ready", openSlide);
Reveal.on("slidechanged", () => {
  document.activeElement?.blur();
  openSlide();
});
Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 6,
  center: false,
  controlsTutorial: false,
  transition: "none",
  hash: true,
  slideNumber: "c/t",
  defaultTiming: 1, // any value turns on the speaker's pacing; each slide has a time of its own
  scrollActivationWidth: null, // a phone shows slides too, and not one long page
  keyboardCondition: isForTheSlides,
  plugins: [RevealNotes],
});
