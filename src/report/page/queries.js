// The list of queries, and the addresses that name them.

const queryList = {
  all: [],  // Each has its script element, whose JSON stays unparsed until it is shown.
  firstWithId: new Map(),
  begin: 0, end: MORE_ENTRIES,  // The part of the matching queries that is listed.
  current: null,
};

function addQuery(script) {
  const { query: title, length, hits } = script.dataset;
  const query = {
    ...readTitle(title), script, number: queryList.all.length + 1,
    length: Number(length), hitCount: Number(hits),
  };
  queryList.all.push(query);
  if (!queryList.firstWithId.has(query.id)) queryList.firstWithId.set(query.id, query);
}

// An ID outlasts a new search with other queries. A repeated one names only its first query.
const addressOf = (query) => queryList.firstWithId.get(query.id) === query ?
  `#id=${encodeURIComponent(query.id).replaceAll("%7C", "|")}` : `#${query.number}`;

function addressedName() {
  const name = location.hash.slice(1);
  try {
    return decodeURIComponent(name);
  } catch {
    return name;  // Typed by hand, with a % that is the ID's own.
  }
}

// `name` is "id=ID", a query's number, or an ID alone. While the page loads, a number may yet arrive.
function namedQuery(name, isLoading) {
  const { all, firstWithId } = queryList;
  if (name === "") return all[0];
  if (name.startsWith("id=")) return firstWithId.get(name.slice(3));
  if (/^\d+$/.test(name) && (isLoading || all[Number(name) - 1])) return all[Number(name) - 1];
  return firstWithId.get(name);
}

const queryLink = (query) => query.link ??= html("a",
  { href: addressOf(query), title: query.title, class: query.hitCount > 0 ? "" : "empty", tabindex: -1 },
  html("b", {}, query.id), html("span", { class: "badge" }, commas(query.hitCount)),
  html("small", {}, query.description));

function matchingQueries() {
  const matches = wordMatcher(byId("query-filter").value);
  return queryList.all.filter((query) => matches(query.title));
}

function queryCountText(matching, total) {
  const all = counted(total, "query", "queries");
  const empty = `${commas(matching.filter((query) => query.hitCount === 0).length)} without hits`;
  if (matching.length === total) return `${all}, ${empty}`;
  return matching.length > 0 ? `${commas(matching.length)} of ${all}, ${empty}` : "No query has these words";
}

function showQueries() {
  const list = byId("queries"), matching = matchingQueries();
  const links = matching.slice(queryList.begin, queryList.end).map(queryLink);
  // While the page loads, the list only grows; the links that are there must stay, or clicks get lost.
  if (![...list.children].every((link, i) => link === links[i])) list.replaceChildren();
  for (const link of links.slice(list.children.length)) list.append(link);
  byId("earlier-queries").hidden = queryList.begin === 0;
  byId("more-queries").hidden = matching.length <= queryList.end;
  byId("query-count").textContent = queryCountText(matching, queryList.all.length);
  const stops = [document.activeElement, queryList.current?.link, links[0]];
  makeTabStop(stops.find((link) => link?.parentNode === list));
}

// The list is one stop of the Tab key, however long it is. The arrow keys move within it.
function makeTabStop(link) {
  byId("queries").querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  link?.setAttribute("tabindex", 0);
}

function listPortionWith(index) {
  queryList.begin = index - (index % MORE_ENTRIES);
  queryList.end = queryList.begin + MORE_ENTRIES;
}

// Lists the query, whatever hid it, and scrolls to it. Without a query it only takes the mark away.
function markQuery(query) {
  queryList.current?.link.removeAttribute("aria-current");
  queryList.current = query;
  if (!query) return;
  if (!matchingQueries().includes(query)) byId("query-filter").value = "";
  const index = matchingQueries().indexOf(query);
  if (index < queryList.begin || index >= queryList.end) listPortionWith(index);
  showQueries();
  query.link.setAttribute("aria-current", true);
  // scrollIntoView would move the window too, and the place from which Tab starts.
  const scroller = byId("query-scroller");
  const box = scroller.getBoundingClientRect(), link = query.link.getBoundingClientRect();
  if (link.top < box.top || link.bottom > box.bottom) {
    scroller.scrollTop += link.top - box.top - (box.height - link.height) / 2;
  }
}

function watchQueryList() {
  const list = byId("queries");
  byId("query-filter").addEventListener("input", () => {
    listPortionWith(0);
    showQueries();
  });
  list.addEventListener("focusin", (event) => makeTabStop(event.target));
  // The steps that a frame adds to the history outlast it, and Back would then seem to do nothing.
  list.addEventListener("click", (event) => {
    const link = event.target.closest("a"), opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!IS_FRAMED || !link || opensElsewhere) return;
    event.preventDefault();
    location.replace(link.href);
  });
  list.addEventListener("keydown", (event) => {
    const next = {
      ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling,
      Home: list.firstElementChild, End: list.lastElementChild,
    }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  byId("more-queries").addEventListener("click", () => {
    const listed = list.children.length;
    queryList.end += MORE_ENTRIES;
    showQueries();
    list.children[listed].focus();
  });
  byId("earlier-queries").addEventListener("click", () => {
    queryList.begin -= MORE_ENTRIES;
    showQueries();
    list.children[MORE_ENTRIES - 1].focus();
  });
}
