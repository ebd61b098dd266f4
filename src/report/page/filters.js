// Reads the boxes that filter the hits, and says what is wrong with them.

// Returns a test of whether a text holds each of the words, in any order and case.
function wordMatcher(words) {
  const wanted = words.toLowerCase().split(/\s+/);
  return (text) => {
    const lower = text.toLowerCase();
    return wanted.every((word) => lower.includes(word));
  };
}

// The readers return null for text that they cannot use.
const readNumber = (text) => (/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : null);

function readPercent(text) {
  const number = readNumber(text.replace(/\s*%$/, "").replace(",", "."));
  return number !== null && number <= 100 ? number : null;
}

function readRegion(text, { query }) {
  const ends = text.replace(/[,\s]/g, "").match(/^(\d+)(?:-|–|\.\.)(\d+)$/);
  if (!ends) return null;
  const { low, high } = readSide(Number(ends[1]), Number(ends[2]));
  return high >= 1 && low <= query.length ? [Math.max(low, 1), Math.min(high, query.length)] : null;
}

const percentFilter = (name, value) => ({
  name, read: readPercent, needs: () => "a number from 0 to 100",
  passes: (row, least) => value(row) >= least, says: (least) => `${name.toLowerCase()} ≥ ${least}%`,
});

// By the names of their boxes.
const FILTERS = {
  text: {
    read: wordMatcher, passes: ({ hit }, matches) => matches(`${hit.title} ${hit.organism}`),
    says: (_, text) => `title has “${text}”`,
  },
  evalue: {
    name: "E-value", read: readNumber, needs: () => "a number such as 0.001 or 1e-20",
    applies: (result) => result.hasBits,
    passes: (row, most) => row.best.evalue <= most, says: (_, text) => `E-value ≤ ${text}`,
  },
  identity: percentFilter("Identity", (row) => row.best.identity),
  cover: percentFilter("Cover", (row) => row.cover),
  subjectCover: {
    ...percentFilter("Subject cover", (row) => row.subjectCover), applies: (result) => result.isContig,
  },
  region: {
    name: "Region", read: readRegion, needs: ({ query }) => `two positions within 1-${query.length}`,
    passes: (row, region) => row.hsps.some((hsp) => overlaps(hsp.query, region)),
    says: ([first, last]) => `query ${rangeText({ first, last })}`,
  },
};

const filterBox = (key) => byId("filters").elements[key];
const filterTexts = () => Object.fromEntries(Object.keys(FILTERS).map((key) => [key, filterBox(key).value]));

function fillFilters(texts) {
  for (const key of Object.keys(FILTERS)) filterBox(key).value = texts[key] ?? "";
}

// Marks the boxes that cannot be used. Returns the test and the description of the others.
function readFilters(result) {
  const applied = [], complaints = [];
  for (const [key, filter] of Object.entries(FILTERS)) {
    const box = filterBox(key), applies = filter.applies?.(result) ?? true;
    box.closest("label")?.toggleAttribute("hidden", !applies);
    const text = applies ? box.value.trim() : "";
    const limit = text ? filter.read(text, result) : undefined;
    box.setAttribute("aria-invalid", limit === null);
    if (limit === null) complaints.push(`${filter.name} is not applied: it needs ${filter.needs(result)}.`);
    else if (text) applied.push({ key, filter, limit, text });
  }
  byId("filter-errors").textContent = complaints.join(" ");
  byId("clear-filters").disabled = Object.values(filterTexts()).every((text) => !text);
  return {
    passes: (row) => applied.every(({ filter, limit }) => filter.passes(row, limit)),
    description: applied.map(({ filter, limit, text }) => filter.says(limit, text)).join(", "),
    region: applied.find(({ key }) => key === "region")?.limit ?? [1, result.query.length],
  };
}
