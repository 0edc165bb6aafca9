"use strict";
const byId = (id) => document.getElementById(id);
const { debates, noSide, unsorted } = JSON.parse(byId("data").textContent);
const POSTS_A_PAGE = 50;
let debate, focus, shown;

// Strings become text nodes, so nothing that a user wrote is ever parsed as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

function button(className, label, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function sideClass(side) {
  const index = (debate.shares ?? debate.separators).findIndex(([name]) => name === side);
  return side === noSide || index < 0 ? "no-side" : `side${index % 2}`;
}

function focusOn(label, side, test) {
  focus = { label, test };
  resetFilters(side === unsorted ? "" : side);
  byId("browser").scrollIntoView();
}

function aspectCard([side, aspects]) {
  const most = Math.max(...aspects.flatMap(([, praised, attacked]) => [praised, attacked]));
  const bar = (aspect, polarity, verb, count) => {
    const label = `${aspect} ${verb}`;
    const element = button(`bar ${verb}`, `${count}`, () => focusOn(label, side, (pair) => pair[0] === aspect && pair[1] === polarity && pair[4]));
    element.style.width = percent(count / most);
    element.title = `${label}: show the sentences`;
    return make("div", "", count > 0 && element);
  };
  const rows = aspects.map(([aspect, praised, attacked]) =>
    make("div", "row", make("span", "", aspect), bar(aspect, "negative", "attacked", attacked), bar(aspect, "positive", "praised", praised)));
  const heads = make("div", "row kind", ["aspect", "attacked", "praised"].map((name) => make("span", "", name)));
  return make("div", `card ${sideClass(side)}`, make("h3", "", side === unsorted ? "All posts" : `Posts for ${side}`), heads, rows);
}

function holderRow([holder, count, aspects]) {
  const held = aspects.map(([aspect, praised, attacked], i) => [
    `${i ? ", " : ""}${aspect}`,
    praised > 0 && make("span", "positive", ` +${praised}`),
    attacked > 0 && make("span", "negative", ` \u2212${attacked}`),
  ]);
  const name = button("link holder", `${holder} (${count})`, () => focusOn(`held by ${holder}`, "", (pair) => pair[2] === holder));
  return [name, make("span", "", held)];
}

function separatorCard([side, separators]) {
  const rows = separators.map(({ target, polarity, lean, sightings }) => {
    const verb = polarity === "positive" ? "praised" : "attacked";
    const bar = make("span", `bar ${verb}`, lean.toFixed(2));
    bar.style.width = percent(lean);
    return make("div", "row separator", make("span", "", `${target} ${verb} `, make("span", "kind", `(${sightings})`)), make("div", "", bar));
  });
  return make("div", `card ${sideClass(side)}`, make("h3", "", `Points to ${side}`), rows);
}

function overview() {
  if (debate.separators) {
    return [make("p", "note", counted(debate.count, "document")), make("h2", "", "The aspects that best separate the sides"),
      make("div", "cards", debate.separators.map(separatorCard))];
  }
  const shares = debate.shares.map(([side, count]) => {
    const share = make("div", sideClass(side), `${side} ${percent(count / debate.count)}`);
    share.style.flex = count;
    share.title = counted(count, "post");
    return share;
  });
  const right = debate.labelled ? `; ${debate.labelled - debate.mistakes} of ${debate.labelled} agree with gold` : "";
  const missing = debate.count - debate.posts.length;
  const cut = missing ? `. The charts count them all, but the list leaves out the last ${counted(missing, "post")} (see --max-posts)` : "";
  return [
    make("p", "note", counted(debate.count, "post") + right + cut),
    make("div", "shares", shares),
    debate.aspects.length > 0 && [make("h2", "", "What each side praises and attacks"), make("div", "cards", debate.aspects.map(aspectCard))],
    debate.holders.length > 0 && [make("h2", "", "Who holds the opinions"), make("div", "card holders", debate.holders.map(holderRow))],
  ];
}

function postCard(post) {
  const sentences = focus && new Set(post.pairs.filter(focus.test).map((pair) => pair[3]));
  const words = post.segments.filter(([, , sentence]) => !sentences || sentences.has(sentence))
    .map(([text, marks]) => (marks ? make("span", marks, text) : text));
  const evidence = post.evidence.map(([kind, side, weight, text]) =>
    [make("span", `weight ${sideClass(side)}`, `${weight.toFixed(2)} ${side}`), make("span", "kind", `${kind}`), make("span", "", text)]);
  const verdict = post.side && make("span", "badge", post.side + (post.confidence === null ? "" : ` ${percent(post.confidence)}`));
  return make("article", post.side ? sideClass(post.side) : "",
    make("div", "", verdict, make("span", "kind", post.id), post.isMistake && make("span", "mistake", `gold: ${post.gold}`)),
    make("p", "", words),
    !focus && evidence.length > 0 && make("div", "evidence", evidence, post.moreEvidence > 0 && make("span", "kind", `and ${post.moreEvidence} more`)));
}

function showPosts(count = POSTS_A_PAGE) {
  const side = byId("side").value, least = byId("confidence").value / 100, search = byId("search").value.toLowerCase();
  const onlyMistakes = byId("mistakes").checked;
  const matching = debate.posts.filter((post) =>
    (!side || post.side === side) && (post.confidence ?? 0) >= least && (post.isMistake || !onlyMistakes)
    && (!focus || post.pairs.some(focus.test))
    && (!search || post.segments.map(([text]) => text).join("").toLowerCase().includes(search)));
  shown = Math.min(count, matching.length);
  byId("posts").replaceChildren(...matching.slice(0, shown).map(postCard));
  byId("count").textContent = `Showing ${shown} of ${counted(matching.length, "post")}`;
  byId("least").textContent = percent(least);
  byId("more").hidden = shown === matching.length;
  byId("focus").hidden = !focus;
  byId("focus").textContent = focus ? `${focus.label} \u00d7` : "";
}

function resetFilters(side) {
  byId("side").value = side;
  byId("confidence").value = 0;
  byId("search").value = "";
  byId("mistakes").checked = false;
  showPosts();
}

function showDebate(chosen) {
  debate = chosen;
  focus = null;
  [...byId("debates").children].forEach((tab, i) => tab.setAttribute("aria-current", debates[i] === debate));
  byId("overview").replaceChildren(make("div", "", make("h1", "", debate.title), overview()));
  byId("browser").hidden = !debate.posts;
  if (!debate.posts) return;
  byId("side").replaceChildren(new Option("any", ""), ...debate.shares.map(([side]) => new Option(side, side)));
  byId("mistakes-label").hidden = !debate.labelled;
  resetFilters("");
}

byId("filters").addEventListener("input", () => showPosts());
byId("more").addEventListener("click", () => showPosts(shown + 4 * POSTS_A_PAGE));
byId("focus").addEventListener("click", () => { focus = null; showPosts(); });
if (debates.length > 1) for (const each of debates) byId("debates").append(button("", each.title, () => showDebate(each)));
if (debates.length) showDebate(debates[0]);
else byId("overview").append(make("p", "note", "There were no records."));
