// The buttons that offer the free turns, in a ring around the worm's head.
"use strict";

const MIN_RING = 46;
const MAX_RING = 64;
const BUTTON_RADIUS = 22;
const ZOOM_BUTTONS_WIDTH = 50;

const headOnScreen = ({ xs, ys, steps }, stage) =>
  ({ x: stage.screenX(xs[steps], ys[steps]), y: stage.screenY(ys[steps]) });

// As near the head as it can be, while whole and clear of the zoom buttons.
function ringAround(head, stage) {
  const radius = clamp(stage.scale, MIN_RING, MAX_RING);
  const margin = radius + BUTTON_RADIUS;
  return {
    radius,
    x: clamp(head.x, margin, stage.width - margin - ZOOM_BUTTONS_WIDTH),
    y: clamp(head.y, margin, stage.height - margin),
  };
}

// At once, for the buttons would slide from under the pointer if the view glided.
function fitForChoices(worm, stage) {
  stage.fit(worm.bounds, 1);
  const head = headOnScreen(worm, stage);
  const ring = ringAround(head, stage);
  stage.shift(ring.x - head.x, ring.y - head.y);
}

function placeChoices(buttons, worm, stage) {
  const { x, y, radius } = ringAround(headOnScreen(worm, stage), stage);
  for (const button of buttons) {
    const turn = Number(button.value);
    const angle = (worm.heading + turn) * Math.PI / 3;
    button.hidden = !(worm.isStuck && worm.freeTurns.includes(turn));
    button.style.left = `${x + radius * Math.cos(angle)}px`;
    button.style.top = `${y + radius * Math.sin(angle)}px`;
  }
}
