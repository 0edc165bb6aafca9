// One post, with its marks, its search hits and its evidence.
const FEW_EVIDENCE = 4;
const KINDS = {
  reader: "words that the neural model read as taking that side",
  opinion: "praise or attack of a topic by name",
  reference: "praise or attack of a topic through a pronoun such as \u201cit\u201d",
  aspect: "praise or attack of a part of a topic",
  association: "an opinion that goes with that side in the table from op-mine",
  related: "an opinion about a word that goes with a topic in that table",
  word: "a word that op-train learned from your labels",
  author: "another post by the same author",
  reply: "a post that this one answers, or that answers it",
};
const MARKS = { positive: "praise", negative: "attack", target: "target", holder: "holder", conceded: "conceded", quoted: "quoted" };

// Without case, accents or curly quotes.
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
  .replace(/[\u2018\u2019\u02bc]/g, "'").replace(/[\u201c\u201d]/g, '"').replace(/\u03c2/g, "\u03c3").replace(/\s+/g, " ");

function isFound(post, query) {
  post.searched ??= searchable(post.segments.map(([text]) => text).join(""));
  return post.searched.includes(query) || searchable(post.id).includes(query);
}

// Each text as nodes, with the hits marked. A hit may run from one text into the next.
function withHits(texts, query) {
  if (!query) return texts;
  const owners = [], characters = texts.map((text) => [...text].map((character) => ({ character, isHit: false })));
  let whole = "", last = "";
  for (const each of characters.flat()) {
    const plain = searchable(each.character);
    if (plain === " " && last === " ") continue;
    whole += last = plain;
    while (owners.length < whole.length) owners.push(each);
  }
  for (let at = whole.indexOf(query); at >= 0; at = whole.indexOf(query, at + query.length)) {
    for (const each of owners.slice(at, at + query.length)) each.isHit = true;
  }
  return characters.map((own) => {
    const runs = [];
    for (const { character, isHit } of own) {
      if (runs.at(-1)?.isHit === isHit) runs.at(-1).text += character;
      else runs.push({ text: character, isHit });
    }
    return runs.map(({ text, isHit }) => (isHit ? make("mark", "", text) : text));
  });
}

// The text, or only what lies in the spans, with an ellipsis for each gap.
function postText(post, query, spans) {
  const kept = [];
  for (const [text, marks, start] of post.segments) {
    if (!spans || !text.trim() || spans.some(([first, end]) => first <= start && start < end)) {
      if (text.trim() || !kept.at(-1)?.isGap) kept.push({ text, marks });
    } else if (!kept.at(-1)?.isGap) kept.push({ text: " \u2026 ", marks: "gap", isGap: true });
  }
  // Tags that were dropped leave runs of blank lines.
  let breaks = 2;
  for (const each of kept) {
    each.text = each.text.replace(/\n|[^\s]+/g, (run) => (run !== "\n" ? ((breaks = 0), run) : ++breaks > 2 ? "" : run));
  }
  if (kept.length) kept.at(-1).text = kept.at(-1).text.trimEnd();
  const nodes = withHits(kept.map(({ text }) => text), query);
  const element = make("p", "", kept.map(({ marks }, i) => (marks ? make("span", marks, nodes[i]) : nodes[i])));
  element.dir = "auto";
  return [element, kept.some((each) => each.isGap)];
}

function evidenceList(debate, post) {
  if (!post.evidence.length) return null;
  const lines = folded(post.evidence, FEW_EVIDENCE, ([kind, side, weight, text]) => {
    const name = make("span", "kind", kind);
    name.title = KINDS[kind] ?? "";
    return make("div", "", coloured(make("span", "weight", `${weight.toFixed(2)} ${forSide(side)}`), debate, side), " ", name, " ", text);
  });
  const why = post.side === noSide && make("div", "kind", "Nothing was enough to give it a side. What came closest:");
  return make("div", "evidence", why, lines);
}

function postCard(debate, post, query, spans) {
  const [text, isExcerpt] = postText(post, query, spans);
  const verdict = post.side && make("span", "badge", post.side + (post.confidence === null ? "" : ` ${percent(post.confidence)}`));
  const others = post.probabilities.filter(([side, chance]) => side !== post.side && chance >= 0.05).sort((a, b) => b[1] - a[1]);
  const card = make("article", "",
    make("div", "heading", verdict, make("span", "id", withHits([post.id], query)),
      others.length > 0 && make("span", "kind", others.map(([side, chance]) => `${side} ${percent(chance)}`).join(", ")),
      post.isMistake && make("span", "mistake", `labelled: ${post.gold}`)),
    text,
    isExcerpt ? button("link more", "Show the whole post", () => {
      const whole = postCard(debate, post, query);
      card.replaceWith(whole);
      takeFocus(whole);
    }) : [post.reasons.map((label) => make("div", "reason", make("span", "kind", "Reason: "), label)), evidenceList(debate, post)]);
  return post.side ? coloured(card, debate, post.side) : card;
}

// The keys, for only the marks and kinds of evidence that these posts have.
function showKeys(posts) {
  const kinds = new Set(posts.flatMap((post) => post.evidence.map(([kind]) => kind)));
  const marks = new Set(posts.flatMap((post) => post.segments.flatMap(([, own]) => own.split(" "))));
  byId("key").hidden = !kinds.size;
  byId("kinds").replaceChildren(...Object.keys(KINDS).filter((kind) => kinds.has(kind)).flatMap((kind) => [make("dt", "", kind), make("dd", "", KINDS[kind])]));
  byId("marks").replaceChildren(...Object.keys(MARKS).filter((mark) => marks.has(mark)).map((mark) => make("span", mark, MARKS[mark])));
}
