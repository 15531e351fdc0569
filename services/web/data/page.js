// Text from articles only ever becomes text nodes: nothing here parses a string as HTML.

const POLL_MS = 2000;
const RISING_MS = 30000;
const PAGE = 20;
const MOST = 100;
const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const view = () => new URLSearchParams(location.hash.slice(1));
const conceptId = (sense, lang) => sense.ili || `${lang}:${sense.synset}`;

let shown = new Map(); // the cards on the page, by article number
let limit = PAGE;
let version = null; // of the index, when it was last read
let latestRequest = 0;
let chosen = null; // the word whose panel is open

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function conceptLink(concept, text = concept.label, more = {}) {
  const href = `#${new URLSearchParams({ ...more, concept: concept.id })}`;
  return element("a", { href, title: concept.gloss ?? "" }, text);
}

async function request(path, { headers, ...options } = {}) {
  const token = sessionStorage.getItem("token");
  const authorization = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { ...options, headers: { ...headers, ...authorization } });
  $("sign-in").hidden = response.status !== 401;
  if (response.status === 401) throw new Error(token ? "That token is not the right one." : "");
  if (response.status >= 400) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response;
}

const get = async (path, query) => (await request(`${path}?${new URLSearchParams(query)}`)).json();

// Articles

function taggedText(article, field, explained) {
  const characters = Array.from(article[field] ?? ""); // offsets count code points, not UTF-16 units
  const nodes = [];
  let done = 0;
  for (const sense of article.senses) {
    if (sense.field !== field || sense.start < done) continue;
    const className = `word ${sense.pos}${sense.match ? " match" : ""}`;
    const text = characters.slice(sense.start, sense.end).join("");
    const word = element("span", { className, role: "button", tabIndex: -1 }, text);
    const start = sense.start + (field === "text" ? (article.text_start ?? 0) : 0);
    word.onclick = () => openWord(word, { ...sense, start }, article.lang, explained);
    nodes.push(characters.slice(done, sense.start).join(""), word);
    done = sense.end;
  }
  return [...nodes, characters.slice(done).join("")];
}

function card(article, explained) {
  const end = article.text_start + Array.from(article.text).length;
  const isExcerpt = article.text_start > 0 || end < article.text_length;
  const time = article.arrived && new Date(article.arrived).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const node = element("article", { lang: article.lang },
    element("div", { className: "facts" },
      element("b", {}, article.lang),
      article.source && element("span", {}, article.source),
      time && element("time", { dateTime: article.arrived }, time),
      article.link && element("a", { href: article.link, target: "_blank", rel: "noopener noreferrer" }, "original ↗")),
    article.title && element("h2", {}, taggedText(article, "title", explained)),
    article.text && element("p", { className: "text" },
      article.text_start > 0 && "… ", taggedText(article, "text", explained), end < article.text_length && " …"),
    element("div", { className: "chips" },
      (article.concepts ?? []).slice(0, 5).map((concept) => conceptLink(concept)),
      isExcerpt && element("button", { className: "quiet", onclick: () => expand(article, explained) }, "Read all")));
  node.querySelector(".word")?.setAttribute("tabindex", 0);
  return node;
}

async function expand(article, explained) {
  try {
    const { text, senses } = await explained();
    const whole = card({ ...article, text, senses, text_start: 0 }, explained);
    shown.get(article.number).replaceWith(whole);
    shown.set(article.number, whole);
    whole.querySelector(".word")?.focus({ preventScroll: true });
  } catch (error) {
    $("status").textContent = error.message;
  }
}

// Cards that stay are not touched, so that focus and selection survive an update.
function showArticles(articles) {
  const cards = new Map(articles.map((article) => {
    let whole;
    const explained = async () => (whole ??= await get("article", { id: article.id, explain: true }));
    return [article.number, shown.get(article.number) ?? card(article, explained)];
  }));
  for (const [number, node] of shown) if (!cards.has(number)) node.remove();
  let next = $("articles").firstChild;
  for (const node of cards.values()) {
    if (node === next) next = node.nextSibling;
    else $("articles").insertBefore(node, next);
  }
  shown = cards;
  if (chosen && !chosen.isConnected) closeWord();
}

function showMeaning({ concepts, senses, articles }) {
  const others = senses.filter((sense) => !concepts.some(({ id }) => id === sense.id));
  const q = view().get("q");
  $("heading").textContent = concepts.length ? concepts.map(({ label }) => label).join(" + ") : "Search";
  $("meaning").replaceChildren(element("div", {},
    concepts.map(({ gloss }) => element("p", { className: "faint" }, `${gloss}; and all that is narrower, in any language`)),
    others.length && element("details", { open: articles.length < 3 },
      element("summary", {}, `${others.length} other ${others.length > 1 ? "senses" : "sense"} of “${q}”`),
      element("ul", {}, others.map((sense) => element("li", {}, conceptLink(sense, sense.lemmas, { q }), `: ${sense.gloss}`))))));
}

async function refresh() {
  const query = view();
  const searching = query.has("q") || query.has("concept");
  const thisRequest = ++latestRequest;
  query.set("limit", limit);
  // While someone reads, nothing new pushes in; but what is withdrawn still goes.
  const holding = $("pause").ariaPressed === "true" || $("articles").contains(chosen);
  if (holding && shown.size && !query.has("before")) query.set("before", Math.max(...shown.keys()) + 1);
  try {
    const headers = version && !searching ? { "If-None-Match": version } : {};
    const response = await request(`${searching ? "search" : "articles"}?${query}`, { headers });
    if (response.status === 304) return;
    const page = await response.json();
    if (thisRequest !== latestRequest) return;
    version = holding ? null : response.headers.get("ETag");
    if (searching && !$("meaning").firstChild) showMeaning(page);
    showArticles(page.articles);
    $("older").hidden = page.next === null;
    const nothing = !searching ? "No articles yet. Send some with “semtag send FILE”."
      : page.concepts.length ? "No article mentions this concept." : "No wordnet has this word.";
    $("status").textContent = page.articles.length ? "" : nothing;
  } catch (error) {
    version = null;
    if (thisRequest === latestRequest) $("status").textContent = error.message;
  }
}

function changeView() {
  [limit, version] = [PAGE, null];
  showArticles([]);
  $("query").value = view().get("q") ?? "";
  $("heading").textContent = "Live stream";
  $("meaning").replaceChildren();
  scrollTo(0, 0);
  refresh();
}

async function showRising() {
  const { concepts } = await get("rising", { limit: 12 });
  if ($("rising").contains(document.activeElement)) return;
  const rows = concepts.map((concept) => element("li", {}, conceptLink(concept), element("small", {}, `${concept.articles} articles`)));
  $("rising").replaceChildren(...(rows.length ? rows : [element("li", { className: "faint" }, "Nothing stands out yet.")]));
}

// The word's panel

function bar(label, share, figure) {
  const meter = element("i", {});
  meter.style.setProperty("--share", percent(Math.abs(share)));
  return element("div", { className: share < 0 ? "bar against" : "bar" }, element("span", { title: label }, label), meter, element("span", {}, figure));
}

const section = (title, nodes) => (nodes.length ? [element("h3", {}, title), ...nodes] : []);
const chips = (nodes) => (nodes.length ? [element("div", { className: "chips" }, nodes)] : []);

function reasons(sense, { rivals = [], context = [] } = {}) {
  const own = rivals.find(({ synset }) => synset === sense.synset);
  const others = rivals.filter((rival) => rival !== own);
  const evidence = Object.entries(own?.evidence ?? {});
  const strongest = Math.max(...evidence.map(([, weight]) => Math.abs(weight)), 1e-9);
  const signed = (weight) => (weight < 0 ? "−" : "+") + Math.abs(weight).toFixed(1);
  return [
    own && own !== rivals[0] && element("p", { className: "faint" }, "The model has learned since, and would now choose a rival."),
    ...section("Reasons", others.length ? evidence.map(([kind, weight]) => bar(kind.replaceAll("_", " "), weight / strongest, signed(weight))) : []),
    ...section("Words that counted most", chips(context.map((word) => element("span", {}, word)))),
    ...section("Rivals", others.map(({ gloss, confidence }) => bar(gloss, confidence, percent(confidence)))),
    own && !others.length && element("p", { className: "faint" }, "It has no rival here."),
  ];
}

async function openWord(word, sense, lang, explained) {
  chosen?.classList.remove("chosen");
  (chosen = word).classList.add("chosen");
  let nodes;
  try {
    const [concept, record] = await Promise.all([get("concept", { id: conceptId(sense, lang) }), explained()]);
    const { explanation } = record.senses.find(({ field, start }) => field === sense.field && start === sense.start) ?? {};
    nodes = [
      element("h2", { lang }, sense.lemma),
      element("small", {}, [PARTS_OF_SPEECH[sense.pos], concept.id, `${percent(sense.confidence)} sure`].join(" · ")),
      element("p", {}, concept.gloss),
      element("p", {}, conceptLink(concept, `Find articles on this sense of “${concept.label}”`)),
      ...section("Class path", chips(concept.path.map((broader) => conceptLink(broader)))),
      ...reasons(sense, explanation),
    ];
  } catch (error) {
    nodes = [element("p", {}, error.message)];
  }
  if (chosen !== word) return;
  $("sense").replaceChildren(element("div", {}, nodes));
  $("word").classList.add("open");
  $("word").focus({ preventScroll: true });
  word.scrollIntoView({ block: "nearest" }); // on a phone the panel covers the lower part of the page
}

function closeWord() {
  chosen?.classList.remove("chosen");
  chosen?.focus({ preventScroll: true });
  chosen = null;
  $("word").classList.remove("open");
  $("sense").replaceChildren();
}

// An article is one stop for Tab; the arrows move along its words.
function onKey(event) {
  if (event.key === "Escape") return closeWord();
  if (!event.target.matches(".word")) return;
  const words = [...event.target.closest("article").querySelectorAll(".word")];
  const at = words.indexOf(event.target);
  const next = words[{ ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: words.length - 1 }[event.key]];
  if (next) {
    for (const word of words) word.tabIndex = word === next ? 0 : -1;
    next.focus();
  } else if (event.key === "Enter" || event.key === " ") event.target.click();
  else return;
  event.preventDefault();
}

function onSubmit(form, action) {
  $(form).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

onSubmit("search", () => {
  const q = $("query").value.trim();
  location.hash = new URLSearchParams(q ? { q } : {});
});

onSubmit("try", async () => {
  try {
    const options = { method: "POST", headers: { "Content-Type": "text/plain" }, body: $("trial-text").value };
    const record = await (await request("tag?explain=true", options)).json();
    $("trial").replaceChildren(card(record, async () => record));
  } catch (error) {
    $("trial").replaceChildren(element("p", { className: "faint" }, error.message));
  }
});

onSubmit("sign-in", () => {
  sessionStorage.setItem("token", $("token").value);
  refresh();
  showRising().catch(() => {});
});

$("pause").onclick = () => {
  const paused = $("pause").ariaPressed !== "true";
  Object.assign($("pause"), { ariaPressed: paused, textContent: paused ? "Resume" : "Pause" });
};

$("older").onclick = () => {
  if (limit < MOST) {
    [limit, version] = [limit + PAGE, null];
    return refresh();
  }
  const query = view();
  query.set("before", Math.min(...shown.keys()));
  location.hash = query;
};

async function repeat(action, milliseconds) {
  if (!document.hidden) await action().catch(() => {}); // the stream's own status line reports an outage
  setTimeout(repeat, milliseconds, action, milliseconds);
}

$("close").onclick = closeWord;
addEventListener("keydown", onKey);
addEventListener("hashchange", changeView);
if (matchMedia("(max-width: 70rem)").matches) $("trial-box").open = $("rising-box").open = false;
$("query").value = view().get("q") ?? "";
repeat(refresh, POLL_MS);
repeat(showRising, RISING_MS);
