// The table's columns. Each has:
//   value(row)   what it is sorted by; `sign` is the order of the first click, which puts the best first
//   cell(row)    what it shows, if that is not the value with commas
//   fields       its columns in the TSV: a name and a function of the row for each
//   applies      whether a result and a kind of row have it, if not all do

const titleCell = ({ hit }) => html("div", {},
  html("span", {}, html("b", {}, hit.id), " ", hit.description), " ", html("i", {}, hit.organism));

const numberColumn = (heading, sign, field, value, more = {}) =>
  ({ heading, sign, value, fields: { [field]: value }, ...more });

const rangeColumn = (heading, side) => ({
  heading, sign: 1, value: (row) => row.best[side].low, cell: (row) => rangeText(row.best[side]),
  fields: { [`${side}_start`]: (row) => row.best[side].first, [`${side}_end`]: (row) => row.best[side].last },
});

const frameColumn = (heading, side, applies) =>
  numberColumn(heading, -1, `${side}_frame`, (row) => row.best[side].frame,
    { cell: (row) => signed(row.best[side].frame), applies });

const scoreColumn = (field, applies) => numberColumn("Score", -1, field, (row) => row.best.strength,
  { cell: (row) => [row.best.scoreText, swatch(scoreColour(row.best))], applies });

const COLUMNS = Object.entries({
  rank: numberColumn("#", 1, "rank", (row) => row.rank),
  title: {
    heading: "Subject", sign: 1, value: (row) => row.hit.title.toLowerCase(), cell: titleCell,
    fields: { subject: (row) => asText(row.hit.id), description: (row) => asText(row.hit.description) },
  },
  organism: {
    heading: "Organism", sign: 1, value: (row) => row.hit.organism.toLowerCase(),
    cell: (row) => html("span", { title: row.hit.organism }, row.hit.organism),
    fields: { organism: (row) => asText(row.hit.organism) }, applies: (result) => result.hasOrganisms,
  },
  score: scoreColumn("bit_score", (result) => result.hasBits),
  "raw-score": scoreColumn("raw_score", (result) => !result.hasBits),
  evalue: {
    heading: "E-value", sign: 1, value: (row) => row.best.evalue, cell: (row) => row.best.evalueText,
    fields: { evalue: (row) => row.best.evalueText }, applies: (result) => result.hasBits,
  },
  identity: numberColumn("Identity", -1, "identity", (row) => row.best.identity,
    { cell: (row) => `${row.best.identity.toFixed(1)}%` }),
  mismatches: numberColumn("Mismatches", 1, "mismatches", (row) => row.best.mismatches,
    { applies: (result) => result.isPrimer }),
  cover: numberColumn("Cover", -1, "cover", (row) => row.cover, { cell: (row) => `${row.cover}%` }),
  "subject-cover": numberColumn("Subject cover", -1, "subject_cover", (row) => row.subjectCover,
    { cell: (row) => `${row.subjectCover}%`, applies: (result) => result.isContig }),
  "query-range": rangeColumn("Query range", "query"),
  "query-frame": frameColumn("Query frame", "query", ({ search }) => search.translatesQuery),
  "subject-range": rangeColumn("Subject range", "subject"),
  "subject-frame": frameColumn("Subject frame", "subject", ({ search }) => search.translatesSubjects),
  strand: {
    heading: "Strand", sign: -1, value: (row) => row.best.subject.frame, cell: (row) => strandText(row.best),
    fields: { strand: (row) => strandText(row.best) }, applies: ({ search }) => search.mode === "blastn",
  },
  length: numberColumn("Length", -1, "subject_length", (row) => row.hit.length),
  count: numberColumn("Alignments", -1, "alignments", (row) => row.hsps.length,
    { applies: (result, kind) => kind === "subject" && result.hasSeveralAlignments }),
}).map(([key, column]) => ({ key, ...column }));

const columnsOf = (result, kind) => COLUMNS.filter((column) => column.applies?.(result, kind) ?? true);

function sortedRows(rows, column, sign) {
  return rows.map((row) => [column.value(row), row])
    .sort(([a], [b]) => sign * (a < b ? -1 : a > b ? 1 : 0)).map(([, row]) => row);
}
