// The page: follows the address and the reader's choices, and has the other scripts show the outcome.

const FIRST_ROWS = 100, MOST_PRINTED_ROWS = 1000;
const IS_FRAMED = parent !== window;  // As in the page of `strandline serve`.

const state = {
  search: null,
  result: null,  // Of the query that is shown.
  view: null,  // Its rows that pass the filters, in order.
  rowLimit: FIRST_ROWS,
  rowKind: null,  // Until the reader chooses one, it depends on the query.
  sort: { key: "rank", sign: 1 },
  isPrinting: false,
};

const isLoading = () => document.readyState === "loading";

function showSearch(search) {
  const letters = search.matrix || `match ${search.match}, mismatch ${search.mismatch}`;
  const gaps = search.findsSites ? `sites with at most ${counted(search.maxMismatches, "mismatch", "mismatches")}` :
    search.gapExtend > 0 ? `gaps ${search.gapOpen}/${search.gapExtend}` : "no gaps";
  byId("summary").textContent = joined([
    searchName(search),
    `${counted(search.sequences, "sequence")}, ${counted(search.letters, "letter")}`,
    `${letters}, ${gaps}`,
    `version ${search.version}`,
  ]);
}

function showHeading(name, description, facts) {
  byId("query-id").textContent = name;
  byId("query-description").textContent = description;
  byId("query-facts").textContent = facts;
  document.title = `${name} · Strandline: ${searchName(state.search)}`;
}

function showQuery(query) {
  const result = state.result = readResult(query, state.search);
  state.rowLimit = FIRST_ROWS;
  filterBox("region").value = "";  // The other filters mean the same for any query.
  showHeading(query.id, query.description, joined([
    `${commas(query.length)} ${state.search.queryUnit}`,
    query.hitCount > 0 ? counted(query.hitCount, state.search.findsSites ? "site" : "hit") : "no hits",
    result.cut && "more subjects match than --top allows",
    result.mayWantLoci && "genes may be hidden; --per-locus 1 shows each",
    result.capped && "a pair has more alignments than are listed",
    result.tooShort && "too short to reach the threshold",
    result.mayWantSites && "--max-mismatches K finds the sites of a short query",
  ]));
  document.querySelector("main").scrollTop = 0;
}

function showMissingQuery(name) {
  state.result = null;
  if (isLoading()) showHeading("Loading…", "", "");
  else if (queryList.all.length === 0) showHeading("No queries", "", "");
  else {
    showHeading("No such query", `This report has no query “${name.replace(/^id=/, "")}”.`,
      "Choose one from the list.");
  }
}

function followAddress() {
  if (!state.search) return;
  const name = addressedName(), query = namedQuery(name, isLoading());
  if (!query) showMissingQuery(name);
  else if (query !== state.result?.query) showQuery(query);
  markQuery(query);
  // A browser that refills boxes after Back does not tell the page. So it is told not to, and each entry
  // of the history holds its own choices.
  if (history.state) {
    fillFilters(history.state.filters);
    ({ sort: state.sort, rowKind: state.rowKind } = history.state);
  }
  state.view = null;
  byId("results").hidden = !state.result?.hits.length;
  if (!byId("results").hidden) applyChoices();
}

function applyChoices() {
  const { result } = state;
  const usualKind = result.isContig || result.isPrimer ? "alignment" : "subject";
  const kind = result.hasSeveralAlignments ? state.rowKind ?? usualKind : "subject";
  const all = rowsOf(result, kind), columns = columnsOf(result, kind);
  const { passes, description, region } = readFilters(result);
  const sorted = columns.find((column) => column.key === state.sort.key);
  const sort = sorted ? state.sort : { key: columns[0].key, sign: 1 };
  const rows = sortedRows(all.filter(passes), sorted ?? columns[0], sort.sign);
  state.view = { result, kind, columns, rows, total: all.length, sort, description, region };
  byId("row-kind").value = kind;
  byId("row-kind").parentNode.hidden = !result.hasSeveralAlignments;
  for (const button of document.querySelectorAll("[data-download]")) button.disabled = rows.length === 0;
  showView();
  history.replaceState({ filters: filterTexts(), sort: state.sort, rowKind: state.rowKind }, "");
}

// A row that was chosen in the picture is listed wherever it comes.
function listedRows() {
  const limit = Math.max(state.rowLimit, state.isPrinting ? MOST_PRINTED_ROWS : 0);
  return state.view.rows.filter((row, i) => i < limit || row.wasChosen);
}

function showView() {
  const listed = listedRows();
  showTable(state.view, listed);
  showPicture(state.view, listed, state.isPrinting);
}

function revealRow(row) {
  row.wasChosen = true;
  showTable(state.view, listedRows());
  if (!row.details) toggleDetails(row, state.result);
  row.element.focus({ preventScroll: true });
  row.element.scrollIntoView();
}

// `boxToFocus` takes over from a button that is about to go.
function changeFilters(texts, boxToFocus) {
  fillFilters(texts);
  if (boxToFocus) filterBox(boxToFocus).focus();
  applyChoices();
}

function sortBy(key) {
  const { sort, columns } = state.view;
  state.sort = { key, sign: key === sort.key ? -sort.sign : columns.find((column) => column.key === key).sign };
  applyChoices();
  document.querySelector(`th.${key} button`).focus();
}

function showMoreRows() {
  const first = state.view.rows[state.rowLimit];
  state.rowLimit += MORE_ENTRIES;
  showView();
  first.element.focus();
}

function setPrinting(isPrinting) {
  state.isPrinting = isPrinting;
  if (state.view) showView();
}

// The data follow this script. A large page shows what has arrived, while the rest is still loading.
function readArrivedData() {
  const isWhole = (script) => script.nextSibling !== null || !isLoading();
  if (!byId("search") || !isWhole(byId("search"))) return;
  if (!state.search) showSearch(state.search = readSearch(JSON.parse(byId("search").textContent)));
  const previous = queryList.all.at(-1)?.script ?? byId("search");
  for (let script = previous.nextElementSibling; script?.dataset.query && isWhole(script);
       script = script.nextElementSibling) {
    addQuery(script);
  }
  showQueries();
  if (!state.result) followAddress();
}

const whileLoading = setInterval(readArrivedData, 300);
document.addEventListener("DOMContentLoaded", () => {
  clearInterval(whileLoading);
  readArrivedData();
});
document.addEventListener("copy", copyRows);
window.addEventListener("hashchange", followAddress);
window.addEventListener("beforeprint", () => setPrinting(true));
window.addEventListener("afterprint", () => setPrinting(false));
// The page around a sandboxed frame may not call its print().
window.addEventListener("message", (event) => event.source === parent && event.data === "print" && print());
document.body.classList.toggle("framed", IS_FRAMED);
watchQueryList();
watchPicture({
  onRow: revealRow,
  onRegion: ([low, high]) => changeFilters({ ...filterTexts(), region: `${low}-${high}` }),
  onResize: () => state.view && showPicture(state.view, listedRows(), state.isPrinting),
});
byId("skip").addEventListener("click", () => byId("query-id").focus());
byId("filters").addEventListener("input", applyChoices);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
for (const id of ["clear-filters", "show-all"]) {
  byId(id).addEventListener("click", () => changeFilters({}, "text"));
}
byId("zoom-out").addEventListener("click", () => changeFilters({ ...filterTexts(), region: "" }, "region"));
byId("row-kind").addEventListener("change", (event) => {
  state.rowKind = event.target.value;
  applyChoices();
});
byId("headings").addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (heading) sortBy(heading.dataset.key);
});
byId("more-hits").addEventListener("click", showMoreRows);
for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => download(DOWNLOADS[button.dataset.download], state.view));
}
