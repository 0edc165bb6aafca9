// The URL holds the whole view. The controls and links only change it, and the page is drawn from it.
const POSTS_A_PAGE = 50;
let debate;

const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (fields) => `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

// Typing and dragging make one step of the history, not one for each key.
function change(fields, control) {
  const isSameStep = control !== undefined && history.state === control;
  history[isSameStep ? "replaceState" : "pushState"](control ?? null, "", address({ ...view(), shown: "", ...fields }));
  draw();
}

function showDebate() {
  document.title = `${debate.title} \u00b7 opinionkit`;
  byId("overview").replaceChildren(make("div", "", make("h1", "", debate.title), overview(debate)));
  byId("browser").hidden = !debate.posts?.length;
  if (!debate.posts) return;
  byId("side").replaceChildren(new Option("any", ""), ...debate.shares.map(({ side }) => new Option(side ?? noSide, side ?? noSide)));
  byId("side").parentElement.hidden = !debate.shares.length;
  byId("confidence").parentElement.hidden = debate.posts.every((post) => post.confidence === null);
  byId("mistakes").parentElement.hidden = !debate.labelled;
  showKeys(debate.posts);
}

// For each post behind a chart's number, the spans that count, or nothing where the whole post does.
function spansByPost(places) {
  const spans = new Map();
  for (const [post, start, end] of places) spans.set(post, end ? [...(spans.get(post) ?? []), [start, end]] : undefined);
  return spans;
}

function showPosts({ side = "", confidence = "0", mistakes, search = "", focus, shown }) {
  byId("side").value = side;
  if (byId("side").selectedIndex < 0) byId("side").value = side = "";
  byId("confidence").value = Number(confidence) || 0;
  byId("mistakes").checked = Boolean(mistakes && debate.labelled);
  if (byId("search").value !== search) byId("search").value = search;
  const least = byId("confidence").value / 100, query = searchable(search).trim(), onlyMistakes = byId("mistakes").checked;
  const spans = selections.has(focus) ? spansByPost(selections.get(focus)) : null;
  const matching = debate.posts.filter((post) =>
    (!side || post.side === side) && (post.confidence ?? 0) >= least && (post.isMistake || !onlyMistakes)
    && (!spans || spans.has(post.number)) && (!query || isFound(post, query)));
  const listed = matching.slice(0, Math.max(Number(shown) || 0, POSTS_A_PAGE));
  byId("posts").replaceChildren(...listed.map((post) => postCard(debate, post, query, query ? undefined : spans?.get(post.number))));
  byId("count").textContent = `Showing ${number(listed.length)} of ${counted(matching.length, "post")}`;
  byId("least").textContent = percent(least);
  byId("more").hidden = listed.length === matching.length;
  byId("focus").hidden = !spans;
  byId("focus").textContent = spans ? `${focus} \u00d7` : "";
}

// A debate is named by its title, and an association table, which may have the same, by its place.
const nameOf = (each) => (each.separators ? `table ${debates.indexOf(each) + 1}` : each.title);

function draw() {
  const chosen = debates.find((each) => nameOf(each) === view().debate) ?? debates[0];
  byId("debate").value = nameOf(chosen);
  if (chosen !== debate) {
    debate = chosen;
    showDebate();
  }
  if (debate.posts) showPosts(view());
}

function goToPosts() {
  byId("posts-heading").scrollIntoView();
  byId("posts-heading").focus();
}

function start() {
  byId("debate").append(...debates.map((each) => new Option(each.title, nameOf(each))));
  byId("debate").addEventListener("change", ({ target }) => { location.hash = address({ debate: target.value }); });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", ({ target }) => {
    if (target.id === "mistakes") change({ mistakes: target.checked ? "1" : "" });
    else change({ [target.id]: target.value }, target.id === "side" ? undefined : target.id);
  });
  byId("focus").addEventListener("click", () => { change({ focus: "" }); goToPosts(); });
  byId("more").addEventListener("click", () => {
    const shown = byId("posts").children.length;
    change({ shown: shown + 4 * POSTS_A_PAGE }, "more");
    takeFocus(byId("posts").children[shown]);
  });
  byId("overview").addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    draw();
    goToPosts();
  });
  addEventListener("hashchange", draw);
  addEventListener("pageshow", draw);
  draw();
  if (view().focus) goToPosts();
}

byId("made-with").textContent = `Made with ${madeWith.join(" · ")}`;
byId("made-with").hidden = !madeWith.length;
byId("debates").hidden = debates.length < 2;
if (debates.length) start();
else byId("overview").append(make("p", "note", "There were no records."));
