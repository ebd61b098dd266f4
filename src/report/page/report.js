// The page: the list of queries, and the chosen query's picture and table.

const byId = (id) => document.getElementById(id);
const counted = (count, one, many = `${one}s`) => `${commas(count)} ${count === 1 ? one : many}`;

// Laying out rows is what takes time, so the table starts short. Both lists grow on request.
const FIRST_HITS = 100, PAGE_ROWS = 500;

const state = {
  search: null,
  queries: [],  // Each has its script element, whose JSON stays unparsed until it is shown.
  queryLimit: PAGE_ROWS,
  shown: null,  // The query, with its hits.
  hitLimit: FIRST_HITS,
  sort: { key: "rank", sign: 1 },
};

function splitTitle(title) {
  const id = title.split(" ", 1)[0];
  return [id, title.slice(id.length + 1)];
}

const titleCell = (hit) =>
  [html("b", {}, splitTitle(hit.title)[0]), splitTitle(hit.title)[1], html("i", {}, hit.organism)];
const scoreCell = (hit) => [hit.best.scoreText, html("span", { class: `swatch ${scoreClass(hit.best)}` })];

// `sign` is the order of the first click: the best come first.
const COLUMNS = {
  rank: { heading: "#", sign: 1, value: (hit) => hit.rank },
  title: { heading: "Subject", sign: 1, value: (hit) => hit.title.toLowerCase(), cell: titleCell },
  organism: { heading: "Organism", sign: 1, value: (hit) => hit.organism.toLowerCase(),
              cell: (hit) => html("span", { title: hit.organism }, hit.organism) },
  score: { heading: "Score", sign: -1, value: (hit) => hit.best.strength, cell: scoreCell },
  evalue: { heading: "E-value", sign: 1, value: (hit) => hit.best.evalue,
            cell: (hit) => hit.best.evalueText },
  identity: { heading: "Identity", sign: -1, value: (hit) => hit.best.identity,
              cell: (hit) => `${hit.best.identity.toFixed(1)}%` },
  cover: { heading: "Cover", sign: -1, value: (hit) => hit.cover, cell: (hit) => `${hit.cover}%` },
  length: { heading: "Length", sign: -1, value: (hit) => hit.length },
  count: { heading: "Alignments", sign: -1, value: (hit) => hit.hsps.length },
};

function showSearch(fields) {
  const { mode } = fields;
  state.search = {
    ...fields,
    positivePairs: new Set(fields.positivePairs),
    translatesQuery: mode === "blastx" || mode === "tblastx",
    translatesSubjects: mode === "tblastn" || mode === "tblastx",
    queryUnit: mode === "blastp" || mode === "tblastn" ? "aa" : "nt",
  };
  const letters = fields.matrix || `match ${fields.match}, mismatch ${fields.mismatch}`;
  const gaps = fields.gapExtend > 0 ? `gaps ${fields.gapOpen}/${fields.gapExtend}` : "no gaps";
  byId("summary").textContent = [
    `${mode} against ${fields.database}`,
    `${counted(fields.sequences, "sequence")}, ${counted(fields.letters, "letter")}`,
    `${letters}, ${gaps}`,
    `version ${fields.version}`,
  ].join("  ·  ");
  document.title = `Strandline: ${mode} against ${fields.database}`;
}

function queryLink(query) {
  const [id, description] = splitTitle(query.title);
  return html("a",
    { href: `#${query.number}`, title: query.title, class: query.hitCount > 0 ? "" : "empty" },
    html("b", {}, id), html("span", { class: "badge" }, commas(query.hitCount)), html("small", {}, description));
}

function showQueries() {
  const text = byId("query-filter").value.toLowerCase();
  const matching = state.queries.filter((query) => query.title.toLowerCase().includes(text));
  const links = matching.slice(0, state.queryLimit).map((query) => (query.link ??= queryLink(query)));
  const listed = [...byId("queries").children];
  // While the page loads, the list only grows; the links that are there must stay, or clicks get lost.
  if (listed.every((link, i) => link === links[i])) byId("queries").append(...links.slice(listed.length));
  else byId("queries").replaceChildren(...links);
  byId("more-queries").hidden = matching.length <= state.queryLimit;
  const empty = matching.filter((query) => query.hitCount === 0).length;
  byId("query-count").textContent =
    `${counted(matching.length, "query", "queries")}, ${commas(empty)} without hits`;
  markShownQuery();
}

function markShownQuery() {
  for (const link of byId("queries").children) {
    link.ariaCurrent = link === state.shown?.query.link ? "true" : null;
  }
}

// The address's fragment is the query's number, so that links and the back button work.
function showChosenQuery() {
  const query = state.queries[Number(location.hash.slice(1)) - 1] ?? state.queries[0];
  if (!query || query === state.shown?.query) return;
  const data = JSON.parse(query.script.textContent);
  const hits = data.hits.map(readHit);
  const hasOrganisms = hits.some((hit) => hit.organism);
  const columns = Object.entries(COLUMNS).filter(([key]) => key !== "organism" || hasOrganisms);
  state.shown = { query, hits, columns, letters: data.letters };
  state.hitLimit = FIRST_HITS;
  [byId("query-id").textContent, byId("query-description").textContent] = splitTitle(query.title);
  byId("query-facts").textContent = [
    `${commas(query.length)} ${state.search.queryUnit}`,
    hits.length > 0 ? counted(hits.length, "hit") : "no hits",
    data.cut && "more subjects match than --top allows",
    data.capped && "a pair has more alignments than are listed",
    data.tooShort && "too short to reach the threshold",
  ].filter(Boolean).join(" · ");
  byId("results").hidden = hits.length === 0;
  markShownQuery();
  document.querySelector("main").scrollTop = 0;
  if (hits.length === 0) return;
  byId("legend").replaceChildren(...legend(hits[0].best.hasBits ? "Bit score" : "Raw score"));
  byId("ruler").replaceChildren(ruler(query.length));
  showHits();
}

function chosenHits() {
  const { text, evalue, identity, cover } = byId("filters").elements;
  const words = text.value.toLowerCase().split(" ");
  const { value } = COLUMNS[state.sort.key];
  const compare = (a, b) => state.sort.sign * (value(a) < value(b) ? -1 : value(a) > value(b) ? 1 : 0);
  return state.shown.hits.filter((hit) =>
    words.every((word) => `${hit.title} ${hit.organism}`.toLowerCase().includes(word)) &&
    (evalue.value === "" || hit.best.evalue <= Number(evalue.value)) &&
    hit.best.identity >= Number(identity.value) && hit.cover >= Number(cover.value)).sort(compare);
}

function showHits() {
  const { query, hits } = state.shown;
  const chosen = chosenHits(), listed = chosen.slice(0, state.hitLimit);
  const rows = listed.flatMap((hit) => [(hit.row ??= hitRow(hit)), ...(hit.details ? [hit.details] : [])]);
  byId("hits").replaceChildren(...rows);
  byId("overview").replaceChildren(overview(listed, query.length, revealHit));
  byId("hit-count").textContent = `${commas(listed.length)} of ${commas(hits.length)}`;
  byId("more-hits").hidden = listed.length === chosen.length;
  byId("headings").replaceChildren(...state.shown.columns.map(heading));
}

function heading([key, column]) {
  const isSorted = key === state.sort.key;
  const cell = html("th", { class: key }, html("button", {}, column.heading));
  if (isSorted) cell.setAttribute("aria-sort", state.sort.sign > 0 ? "ascending" : "descending");
  cell.addEventListener("click", () => {
    state.sort = { key, sign: isSorted ? -state.sort.sign : column.sign };
    showHits();
    document.querySelector(`th.${key} button`).focus();
  });
  return cell;
}

function hitRow(hit) {
  const cell = ([key, column]) => html("td", { class: key }, column.cell?.(hit) ?? commas(column.value(hit)));
  const row = html("tr", { class: "hit", title: hit.title, tabindex: 0, "aria-expanded": false },
    state.shown.columns.map(cell));
  row.addEventListener("click", () => toggleDetails(hit));
  row.addEventListener("keydown", (event) => event.key === "Enter" && toggleDetails(hit));
  return row;
}

function toggleDetails(hit) {
  if (hit.details) {
    hit.details.remove();
    hit.details = null;
  } else {
    hit.details = html("tr", { class: "details" },
      html("td", { colspan: hit.row.children.length }, hitDetails(hit, state.shown.letters, state.search)));
    hit.row.after(hit.details);
  }
  hit.row.setAttribute("aria-expanded", hit.details !== null);
}

function revealHit(hit) {
  if (!hit.details) toggleDetails(hit);
  hit.row.scrollIntoView({ behavior: "smooth" });
}

// The data follow this script. A large page shows what has arrived, while the rest is still loading.
function readArrivedData() {
  const isWhole = (script) => script.nextSibling !== null || document.readyState !== "loading";
  if (!byId("search") || !isWhole(byId("search"))) return;
  if (!state.search) showSearch(JSON.parse(byId("search").textContent));
  const previous = state.queries.at(-1)?.script ?? byId("search");
  for (let script = previous.nextElementSibling; script?.dataset.query && isWhole(script);
       script = script.nextElementSibling) {
    const { query, length, hits } = script.dataset;
    const number = state.queries.length + 1;
    state.queries.push({ script, number, title: query, length: Number(length), hitCount: Number(hits) });
  }
  showQueries();
  showChosenQuery();
}

const whileLoading = setInterval(readArrivedData, 300);
document.addEventListener("DOMContentLoaded", () => {
  clearInterval(whileLoading);
  readArrivedData();
  if (state.queries.length === 0) byId("query-id").textContent = "No queries";
});
window.addEventListener("hashchange", showChosenQuery);
byId("query-filter").addEventListener("input", showQueries);
byId("filters").addEventListener("input", showHits);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("more-queries").addEventListener("click", () => {
  state.queryLimit += PAGE_ROWS;
  showQueries();
});
byId("more-hits").addEventListener("click", () => {
  state.hitLimit += PAGE_ROWS;
  showHits();
});
