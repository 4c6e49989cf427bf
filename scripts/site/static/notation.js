// Reads a rule in any notation. RULE_NAMES, from names.js, holds the Gardner codes and
// Chaffin numbers.
"use strict";

const MAX_QUOTED = 20;

class NotationError extends Error {}

function parseRule(text) {
  const bare = text.normalize("NFKC").toLowerCase()
    .replace(/^\s*worm[-\s]*/, "").replace(/[\s,;_{}[\]()]/g, "");
  const name = bare.replace(/^#0*/, "#");
  if (Object.hasOwn(RULE_NAMES, name)) return RULE_NAMES[name];
  if (/^[01245]*$/.test(bare)) return bare;
  if (bare.startsWith("#")) throw new NotationError(`No worm has the number ${shortened(bare)}.`);
  if (/^\d+$/.test(bare)) {
    throw new NotationError(`${bare.match(/[36-9]/)} is not a turn. The turns are 0, 1, 2, 4 and 5.`);
  }
  throw new NotationError(
    `“${shortened(text.trim())}” is not a rule. Try 1042015, {1,0,4,2,0,1,5}, 1a2c3caca4a or #061.`);
}

// The mirror image of a rule that starts by turning left; any other rule as it is.
function canonical(digits) {
  return /^[45]/.test(digits) ? digits.replace(/./g, (turn) => (6 - turn) % 6) : digits;
}

function shortened(text) {
  const characters = [...text];
  return characters.length > MAX_QUOTED ? `${characters.slice(0, MAX_QUOTED).join("")}…` : text;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
