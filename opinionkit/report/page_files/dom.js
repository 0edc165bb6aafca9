// Building elements, and wording numbers.
const byId = (id) => document.getElementById(id);
const { debates, noSide, madeWith } = JSON.parse(byId("data").textContent);

// Strings become text nodes, so nothing that a user wrote is ever parsed as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function button(className, label, action) {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", () => action(element));
  return element;
}

// The first few items, and a button that opens the rest and passes the focus to them.
function folded(items, few, draw) {
  if (items.length <= few + 1) return items.map(draw);
  const more = button("link more", `Show ${number(items.length - few)} more`, () => {
    const rest = items.slice(few).map(draw);
    more.replaceWith(...rest);
    takeFocus(rest[0]);
  });
  return [items.slice(0, few).map(draw), more];
}

function takeFocus(element) {
  element.tabIndex = -1;
  element.focus();
}

const number = (count) => count.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const forSide = (side) => (side === "for" || side === "against" ? side : `for ${side}`);

// Hues a golden angle apart stay distinct for any number of sides.
function coloured(element, debate, side) {
  const sides = debate.shares?.map((row) => row.side) ?? debate.separators.map(([name]) => name);
  const index = side === null ? -1 : sides.indexOf(side);
  element.classList.add(index < 0 ? "no-side" : "side");
  element.style.setProperty("--hue", [258, 55][index] ?? 50 + 137.5 * (index - 1));
  return element;
}
