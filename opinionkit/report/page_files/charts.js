// A debate's tables, as charts. Every number that counts posts links to them.
const FEW_ROWS = 8, FEW_CARDS = 6;

// The sets of posts that the charts link to, by the name that each has in the URL.
let selections;

function linkTo(name, places, className, ...children) {
  const link = make("a", className, children);
  link.href = address({ debate: view().debate, focus: name });
  link.title = `${name}: show the posts`;
  selections.set(name, places ?? []);
  return link;
}

// A bar holds no text, so its length is always in proportion.
function bar(className, start, end) {
  const element = make("span", className);
  element.style.marginInlineStart = `${100 * start}%`;
  element.style.width = `${100 * (end - start)}%`;
  return element;
}

function shareRows(debate, rows, group) {
  const hasCorrected = debate.shares[0].corrected;
  return rows.map((row) => {
    const side = row.side ?? noSide;
    const label = [make("span", "name", side), make("span", "figure", make("b", "", percent(row.share)),
      ` ${percent(row.low)} to ${percent(row.high)}${hasCorrected && !row.corrected ? " *" : ""} \u00b7 ${counted(row.count, "post")}`)];
    const track = make("span", "track", bar("bar", 0, row.share), bar("interval", row.low, row.high));
    const link = group ? linkTo(`${group}: ${side}`, row.places.count, "row", label, track) : make("a", "row", label, track);
    if (!group) link.href = address({ debate: view().debate, side });
    return coloured(link, debate, row.side);
  });
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// One small chart for each side, on one scale. The labels are HTML, so they keep their size on a phone.
function timeCharts(debate, periods) {
  const first = periods[0], last = periods.at(-1);
  const top = Math.ceil(10 * periods.reduce((most, { rows }) => Math.max(most, ...rows.map((row) => row.high)), 0)) / 10;
  return debate.shares.map(({ side }, index) => {
    const points = (field) => periods.map(({ day, rows }) =>
      `${(100 * (day - first.day)) / (last.day - first.day)},${100 - (100 * rows[index][field]) / top}`);
    const dots = points("share").map((point, i) => {
      const row = periods[i].rows[index], isRaw = debate.shares[0].corrected && !row.corrected;
      return shape("path", { class: isRaw ? "dot raw" : "dot", d: `M${point}h0` },
        shape("title", {}, `${periods[i].name}: ${percent(row.share)}${isRaw ? " *" : ""}`));
    });
    const chart = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `${side ?? noSide} over time` },
      shape("polygon", { points: [...points("high"), ...points("low").reverse()].join(" ") }),
      shape("polyline", { points: points("share").join(" ") }), ...(periods.length > 60 ? [] : dots));
    const axis = (className, labels) => make("div", className, labels.map((label) => make("span", "", label)));
    return coloured(make("div", "card", make("h3", "", side ?? noSide),
      make("div", "plot", axis("y", [top, top / 2, 0].map(percent)), chart, axis("x", [first.name, last.name]))), debate, side);
  });
}

function groupSection(debate) {
  if (!debate.groups.length) return null;
  const periods = debate.groups.filter((group) => group.day !== null);
  const cards = debate.groups.map(({ name, rows }) => make("div", "card", make("h3", "", name), shareRows(debate, rows, name)));
  return make("section", "groups", make("h2", "", `Shares by ${debate.by}`), periods.length > 1
    ? [make("div", "cards small", timeCharts(debate, periods)),
      make("details", "", make("summary", "", `The figures for each ${debate.by}`), make("div", "cards", cards))]
    : make("div", "cards", folded(cards, 2 * FEW_CARDS, (card) => card)));
}

const leftOut = (total, shown, table) =>
  total > shown && make("p", "note", `${number(total - shown)} more are left out; op-tally ${table} lists them all.`);

// Rows are drawn before they are folded, so that a link to any of them works when the page loads.
function cardSection(table, heading, note, { total, cards }, title, drawRow, colour = (card) => card) {
  if (!total) return null;
  const drawn = cards.map((card) => {
    const rows = card.rows.map((row) => drawRow(row, card));
    return colour(make("div", "card", make("h3", "", title(card.name)), folded(rows, FEW_ROWS, (row) => row),
      leftOut(card.total, rows.length, table)), card.name);
  });
  return make("section", table, make("h2", "", heading), make("p", "note", note),
    make("div", "cards", folded(drawn, FEW_CARDS, (card) => card)), leftOut(total, cards.length, table));
}

function reasonSection(debate) {
  const most = Math.max(...debate.reasons.cards.map((card) => card.rows[0].share));
  const drawRow = (row) => linkTo(`${row.side}: ${row.reason}`, row.places.count, "row", make("span", "name", row.reason),
    make("span", "figure", make("b", "", percent(row.share)), ` ${number(row.count)}`), make("span", "track", bar("bar", 0, row.share / most)));
  return cardSection("reasons", "Reasons", "The share and number of each side\u2019s posts that give the reason.", debate.reasons,
    (side) => `Reasons ${forSide(side)}`, drawRow, (card, side) => coloured(card, debate, side));
}

function verdictRow(row, card, label, name) {
  const most = Math.max(...card.rows.flatMap((each) => [each.praise, each.attack]));
  const half = (column, verb) => {
    if (!row[column]) return make("span");
    const link = linkTo(name(verb), row.places[column], column, bar("bar", 0, 0.7 * row[column] / most), number(row[column]));
    link.title += `\n\u201c${row[`${column}_quote`]}\u201d`;
    link.setAttribute("aria-label", `${name(verb)}: ${counted(row[column], "post")}`);
    return link;
  };
  return make("div", "verdicts", make("span", "name", label), half("attack", "attacked"), half("praise", "praised"));
}

function separatorCard(debate, [side, separators]) {
  const rows = separators.map(({ target, polarity, lean, sightings }) => make("div", "row",
    make("span", "name", `${target} ${polarity === "positive" ? "praised" : "attacked"}`),
    make("span", "figure", make("b", "", lean.toFixed(2)), ` seen ${counted(sightings, "time")}`), make("span", "track", bar("bar", 0, lean))));
  return coloured(make("div", "card", make("h3", "", `Points to ${side}`), rows), debate, side);
}

function overview(debate) {
  selections = new Map();
  if (debate.separators) {
    return [make("p", "note", counted(debate.count, "document")), make("h2", "", "The aspects that best separate the sides"),
      make("div", "cards", debate.separators.map((each) => separatorCard(debate, each)))];
  }
  const right = debate.labelled ? `; ${number(debate.labelled - debate.mistakes)} of ${number(debate.labelled)} agree with their labels` : "";
  const missing = debate.count - debate.posts.length;
  const cut = missing ? `. The charts count them all, but the list leaves out the last ${counted(missing, "post")} (see --max-posts)` : "";
  const verdicts = (whose) => [`Posts in which ${whose} `, make("span", "negative", "attacks"), " or ", make("span", "positive", "praises"), " it."];
  return [
    make("p", "note", counted(debate.count, "post") + right + cut),
    debate.shares.length > 0 && [make("div", "card shares", shareRows(debate, debate.shares)), make("p", "note", debate.intervalNote)],
    groupSection(debate),
    reasonSection(debate),
    cardSection("aspects", "Aspects", verdicts("the writer"), debate.aspects, (product) => product ?? "No product named",
      (row, card) => verdictRow(row, card, row.aspect, (verb) => `${row.product ?? ""} ${row.aspect} ${verb}`.trim())),
    cardSection("holders", "Who says what", verdicts("the holder"), debate.holders, (holder) => holder,
      (row, card) => verdictRow(row, card, row.target, (verb) => `${row.target} ${verb} by ${row.holder}`)),
  ];
}
