// The viewer's controls: type a rule, play it, and choose a turn when the rule has none.
"use strict";

const MAX_STEPS = 5_000_000;
const MAX_LISTED = 2000;
const PAN_PIXELS = 40;
const ZOOM_FACTOR = 1.4;
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5];
const FIRST_SPEED = 10;
const SECONDS_TO_DOUBLE = 3; // the trail's length, at most, while the worm speeds up
const CALM = matchMedia("(prefers-reduced-motion: reduce)").matches;

const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
const stage = new Stage(ui.canvas, () => {
  ui.fit.checked = false;
  refresh();
});

let worm = new Worm("");
let complaint = "";
let playing = false;
let resumeAfterChoice = false;
let owedSteps = 0;
let lastTick = 0;
let frameRequested = false;

const speed = () => SPEEDS[ui.speed.value];
const isOver = () => worm.state === "died" || worm.steps >= MAX_STEPS;

function load() {
  complaint = "";
  try {
    worm = new Worm(parseRule(ui.rule.value));
  } catch (error) {
    if (!(error instanceof NotationError)) throw error;
    worm = new Worm("");
    complaint = error.message;
  }
  ui.fit.checked = true;
  keepPace();
  setPlaying(false);
}

function setPlaying(wanted) {
  playing = wanted && !complaint;
  owedSteps = 1;
  lastTick = performance.now();
  refresh();
}

function togglePlaying() {
  if (isOver()) load();
  setPlaying(!playing);
}

function advance(steps) {
  worm.advance(Math.min(MAX_STEPS, worm.steps + steps));
  resumeAfterChoice = playing;
  if (worm.isStuck || isOver()) playing = false;
  keepPace();
}

// No one speed suits both a worm of nine steps and one of a million.
function keepPace() {
  if (!ui.hasten.checked) return;
  const wanted = clamp(worm.steps / SECONDS_TO_DOUBLE, FIRST_SPEED, SPEEDS.at(-1));
  ui.speed.value = SPEEDS.findIndex((each) => each >= wanted);
}

function stepOnce() {
  setPlaying(false);
  if (!complaint) advance(1);
  showState();
}

function choose(turn) {
  if (!(worm.isStuck && worm.freeTurns.includes(turn))) return;
  const resume = resumeAfterChoice;
  worm.choose(turn);
  ui.rule.value = worm.digits;
  shareRule();
  stepOnce();
  setPlaying(resume && !isOver());
  ui.canvas.focus({ preventScroll: true });
}

function shareRule() {
  const rule = complaint ? encodeURIComponent(ui.rule.value) : worm.digits;
  history.replaceState(null, "", `#${rule}`);
}

function refresh() {
  showState();
  if (!frameRequested) requestAnimationFrame(tick);
  frameRequested = true;
}

function tick() {
  frameRequested = false;
  const now = performance.now();
  const seconds = Math.min(0.5, (now - lastTick) / 1000);
  lastTick = now;
  if (playing) {
    owedSteps += seconds * speed();
    advance(Math.floor(owedSteps));
    owedSteps %= 1;
  }
  stage.measure();
  const settled = !ui.fit.checked || fitView(seconds);
  stage.draw(worm);
  if (playing || !settled) refresh();
  else showState();
}

// True once the view is where it should be.
function fitView(seconds) {
  if (!worm.isStuck) return stage.fit(worm.bounds, CALM ? 1 : 1 - Math.exp(-9 * seconds));
  fitForChoices(worm, stage);
  return true;
}

function message() {
  const number = worm.decisions.length + 1;
  const where = `Decision ${number}, after step ${worm.steps.toLocaleString("en")}`;
  const free = worm.freeTurns.join(", ");
  const unused = worm.digits.slice(worm.decisions.length);
  if (complaint) return complaint;
  if (worm.state === "undecided") return `${where}: a new situation. Choose a turn: ${free}.`;
  if (worm.state === "illegal") {
    return `${where}: turn ${unused[0]} takes an edge that is already eaten. Choose another: ${free}.`;
  }
  if (worm.state === "died") {
    return `Died after ${counted(worm.steps, "step")}.${unused && ` It never needed the last ${shortened(unused)}.`}`;
  }
  if (isOver()) return `Still alive after ${counted(MAX_STEPS, "step")}, which is as far as the viewer goes.`;
  return playing ? "Eating…" : "Paused.";
}

// Leaves unchanged text alone, so that screen readers and selections are not disturbed.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showState() {
  setText(ui.message, message());
  ui.message.classList.toggle("problem", Boolean(complaint) || worm.state === "illegal");
  setText(ui.play, playing ? "Pause" : "Play");
  setText(ui.steps, worm.steps.toLocaleString("en"));
  setText(ui.head, worm.coordinates(worm.steps, worm.steps));
  setText(ui.decisions, worm.decisions.map(({ turn }) => turn).join(" ") || "none yet");
  setText(ui.pace, `${counted(speed(), "step")} a second`);
  const first = Math.max(1, worm.steps - MAX_LISTED + 1);
  setText(ui.coordinates, worm.coordinates(first, worm.steps));
  setText(ui.listed, first > 1 ? `The last ${MAX_LISTED.toLocaleString("en")}.` : "");
  const rule = canonical(worm.digits);
  ui.entry.hidden = Boolean(complaint) || !CATALOGUED.includes(rule);
  ui.entry.href = `worms/${rule}.html`;
  placeChoices(ui.choices.children, worm, stage);
}

// A bare "#" is the empty rule. "#main" is no rule, but where the skip link leads in a new tab.
function followLink() {
  const namesRule = location.href.includes("#") && location.hash !== "#main";
  const linked = new URLSearchParams(`rule=${location.hash.slice(1)}`).get("rule");
  ui.rule.value = namesRule ? linked : ui.rule.defaultValue;
  load();
  setPlaying(namesRule && !CALM);
}

ui.form.addEventListener("submit", (event) => {
  event.preventDefault();
  load();
  shareRule();
  setPlaying(true);
  if (!complaint) ui.canvas.focus({ preventScroll: true });
});
ui.discover.addEventListener("click", () => {
  ui.rule.value = "";
  ui.form.requestSubmit();
});
// Not on "change": that comes in the middle of the next click, and could take its target away.
ui.rule.addEventListener("input", () => {
  load();
  shareRule();
});
ui.play.addEventListener("click", togglePlaying);
ui.step.addEventListener("click", stepOnce);
ui.restart.addEventListener("click", load);
ui.save.addEventListener("click", () =>
  saveText(`worm-${worm.digits}.txt`, `${worm.coordinates(1, worm.steps)}\n`));
ui.speed.addEventListener("input", () => {
  ui.hasten.checked = false;
  refresh();
});
ui.hasten.addEventListener("change", () => {
  keepPace();
  refresh();
});
ui.fit.addEventListener("change", refresh);
ui.closer.addEventListener("click", () => stage.zoom(ZOOM_FACTOR));
ui.further.addEventListener("click", () => stage.zoom(1 / ZOOM_FACTOR));
for (const button of ui.choices.children) button.addEventListener("click", () => choose(Number(button.value)));
listenForKeys({
  " ": togglePlaying,
  ".": stepOnce,
  "+": () => stage.zoom(ZOOM_FACTOR),
  "=": () => stage.zoom(ZOOM_FACTOR),
  "-": () => stage.zoom(1 / ZOOM_FACTOR),
  ArrowLeft: () => stage.pan(PAN_PIXELS, 0),
  ArrowRight: () => stage.pan(-PAN_PIXELS, 0),
  ArrowUp: () => stage.pan(0, PAN_PIXELS),
  ArrowDown: () => stage.pan(0, -PAN_PIXELS),
  ...Object.fromEntries([...ui.choices.children].map((button) => [button.value, () => button.click()])),
}, ui.canvas);
addEventListener("hashchange", followLink);
addEventListener("resize", refresh);
ui.speed.max = SPEEDS.length - 1;
followLink();
