// Reads what html.cpp writes, and makes the rows that the table, the picture and the downloads share.

function readSearch(fields) {
  const { mode } = fields;
  return {
    ...fields,
    positivePairs: new Set(fields.positivePairs),
    matchingPairs: new Set(fields.matchingPairs),
    findsSites: "maxMismatches" in fields,
    translatesQuery: mode === "blastx" || mode === "tblastx",
    translatesSubjects: mode === "tblastn" || mode === "tblastx",
    queryUnit: mode === "blastp" || mode === "tblastn" ? "aa" : "nt",
  };
}

const searchName = (search) => `${search.mode} against ${search.database}`;

function readTitle(title) {
  const id = title.split(" ", 1)[0];
  return { title, id, description: title.slice(id.length + 1).trim() };
}

const readSide = (first, last, frame) =>
  ({ first, last, frame, low: Math.min(first, last), high: Math.max(first, last) });

// The numbers are those that the table shows, so that a filter never hides a value that seems to pass.
function readHsp([bits, evalue, score, queryFirst, queryLast, subjectFirst, subjectLast, queryFrame,
                  subjectFrame, identities, positives, gaps, subjectRow, queryRowOrGaps]) {
  const hasBits = bits !== "NA";
  return {
    score, hasBits, identities, positives, gaps, subjectRow, queryRowOrGaps,
    strength: hasBits ? Number(bits) : score,
    scoreText: hasBits ? bits.trim() : String(score),
    evalue: hasBits ? Number(evalue) : 0,
    evalueText: evalue,
    identity: shownPercent(identities, subjectRow.length, 10),
    mismatches: subjectRow.length - identities - gaps,
    query: readSide(queryFirst, queryLast, queryFrame),
    subject: readSide(subjectFirst, subjectLast, subjectFrame),
  };
}

// Rounded to 1 / `steps` of a per cent. Only the whole reaches 100.
const shownPercent = (part, whole, steps) =>
  part >= whole ? 100 : Math.min(100 * steps - 1, Math.round((100 * steps * part) / whole)) / steps;

const readHit = ([title, organism, length, ...hsps]) =>
  ({ ...readTitle(title), organism, length, hsps: hsps.map(readHsp) });

// A contig's hits lie side by side, and a primer's are sites. In both, each alignment counts on its own.
const CONTIG_BASES = 20000, PRIMER_LETTERS = 60;

function readResult(query, search) {
  const data = JSON.parse(query.script.textContent);
  const hits = data.hits.map(readHit);
  return {
    ...data, query, search, hits,
    hasBits: hits[0]?.hsps[0].hasBits,
    hasOrganisms: hits.some((hit) => hit.organism),
    hasSeveralAlignments: hits.some((hit) => hit.hsps.length > 1),
    isContig: search.queryUnit === "nt" && (search.perLocus > 0 || query.length >= CONTIG_BASES),
    isPrimer: search.findsSites || (!search.translatesQuery && query.length <= PRIMER_LETTERS),
    rows: {},
  };
}

// The per cent of a sequence that lies in any of the alignments. `side` is "query" or "subject".
function coverOf(hsps, side, length) {
  let covered = 0, reached = 0;
  for (const { low, high } of hsps.map((hsp) => hsp[side]).sort((a, b) => a.low - b.low)) {
    covered += Math.max(0, high - Math.max(reached, low - 1));
    reached = Math.max(reached, high);
  }
  return shownPercent(covered, length, 1);
}

// `kind` is "subject" or "alignment". Rows are kept, since they own their elements in the table.
function rowsOf(result, kind) {
  const parts = () => kind === "subject" ? result.hits.map((hit) => [hit, hit.hsps]) :
    result.hits.flatMap((hit) => hit.hsps.map((hsp) => [hit, [hsp]]))
      .sort(([, [a]], [, [b]]) => a.evalue - b.evalue || b.strength - a.strength);
  return result.rows[kind] ??= parts().map(([hit, hsps], i) => ({
    hit, hsps, rank: i + 1, best: hsps[0],
    cover: coverOf(hsps, "query", result.query.length), subjectCover: coverOf(hsps, "subject", hit.length),
  }));
}

// Either the row itself is given, or each gap's column and length in the query's letters.
function queryRow(hsp, letters) {
  const gaps = hsp.queryRowOrGaps;
  if (typeof gaps === "string") return gaps;
  let row = "", next = hsp.query.low - 1;
  for (let i = 0; i < gaps.length; i += 2) {
    const count = gaps[i] - row.length;
    row += letters.slice(next, next + count) + "-".repeat(gaps[i + 1]);
    next += count;
  }
  return row + letters.slice(next, hsp.query.high);
}

const overlaps = (side, [low, high]) => side.low <= high && side.high >= low;

const rangeText = (side) => `${commas(side.first)}–${commas(side.last)}`;
const strandText = (hsp) => (hsp.subject.frame < 0 ? "minus" : "plus");
const signed = (frame) => (frame > 0 ? `+${frame}` : String(frame));
const frameText = (hsp) => [hsp.query.frame, hsp.subject.frame].filter(Boolean).map(signed).join("/");

const placeText = (hsp, { mode }) => joined([
  `query ${rangeText(hsp.query)}`,
  `subject ${rangeText(hsp.subject)}`,
  mode === "blastn" ? `${strandText(hsp)} strand` : mode !== "blastp" && `frame ${frameText(hsp)}`,
]);
