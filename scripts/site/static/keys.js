// The viewer's keys. They work anywhere on the page, unless the focused control needs them.
"use strict";

function needsKey(node, key) {
  if (node.matches("#rule")) return true;
  if (key === " ") return node.matches("button, summary, [type=checkbox]");
  return key.startsWith("Arrow") && node.matches("[type=range], #coordinates");
}

// `actions` holds a function for each key.
function listenForKeys(actions, canvas) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(actions, event.key) || needsKey(event.target, event.key)) return;
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) actions[event.key]();
  });
  // A control that is clicked hands the keys back, or Space would only press it again.
  // One that is worked from the keyboard, for which `detail` is 0, keeps the focus.
  document.addEventListener("click", ({ detail, target }) => {
    if (detail && target.matches("button, summary, input[type]")) canvas.focus({ preventScroll: true });
  });
}
