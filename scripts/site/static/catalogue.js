// Searches, filters, sorts and groups the catalogue's cards. The address keeps the choices.
"use strict";

const form = document.getElementById("filters");
const gallery = document.getElementById("gallery");
const cards = [...gallery.children];
const menus = [...form.querySelectorAll("select")];
// Each of these is named after the data attribute that it chooses by.
const filters = menus.filter(({ name }) => name !== "order");
const isChosen = (card) => filters.every(({ name, value }) => !value || card.dataset[name] === value);

const compare = (a, b) => (a > b) - (a < b);
// A worm that never dies has no step count, and is longer than any other.
const steps = (card) => card.dataset.steps ? BigInt(card.dataset.steps) : Infinity;
const ORDERS = {
  rule: (a, b) => compare(a.dataset.rule, b.dataset.rule),
  shortest: (a, b) => compare(steps(a), steps(b)),
  longest: (a, b) => compare(steps(b), steps(a)),
  lifespan: (a, b) => compare(b.dataset.fate === "died", a.dataset.fate === "died") || ORDERS.longest(a, b),
  decisions: (a, b) => compare(a.dataset.rule.length, b.dataset.rule.length),
};

// A rule matches its own beginnings, and itself with decisions to spare.
function matching(text) {
  const digits = canonical(parseRule(text));
  return cards.filter(({ dataset: { rule } }) => rule.startsWith(digits) || digits.startsWith(rule));
}

function update() {
  const { search, order, grouped } = form.elements;
  let found = [];
  let complaint = "";
  try {
    found = matching(search.value).filter(isChosen);
  } catch (error) {
    if (!(error instanceof NotationError)) throw error;
    complaint = error.message;
  }
  found.sort(ORDERS[order.value]);
  const groups = new Map();
  for (const card of found) {
    const key = grouped.checked && card.dataset.shape || card.dataset.rule;
    groups.set(key, [...groups.get(key) ?? [], card]);
  }
  gallery.replaceChildren(...[...groups.values()].map(groupCard));
  const pictures = groups.size < found.length ? ` in ${counted(groups.size, "picture")}` : "";
  document.getElementById("count").textContent =
    complaint || (found.length ? counted(found.length, "worm") + pictures : "No worm matches.");
}

function groupCard([first, ...others]) {
  const links = others.map(({ dataset: { rule } }) =>
    Object.assign(document.createElement("a"), { href: `worms/${rule}.html`, textContent: rule }));
  first.querySelector(".twins").replaceChildren(...links);
  return first;
}

function restore() {
  const choices = new URLSearchParams(location.hash.slice(1));
  const { search, grouped } = form.elements;
  search.value = choices.get("search") ?? "";
  for (const menu of menus) {
    menu.value = choices.get(menu.name);
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
  }
  grouped.checked = choices.has("grouped");
  update();
}

form.addEventListener("input", () => {
  history.replaceState(null, "", `#${new URLSearchParams(new FormData(form))}`);
  update();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (gallery.children.length === 1) gallery.querySelector("a").click();
});
addEventListener("hashchange", restore);
restore();
