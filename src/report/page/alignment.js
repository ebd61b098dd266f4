// Reads the hits that html.cpp writes, and lays out their alignments.

const readSide = (first, last, frame) =>
  ({ first, last, frame, low: Math.min(first, last), high: Math.max(first, last) });

function readHsp([bits, evalue, score, queryFirst, queryLast, subjectFirst, subjectLast, queryFrame,
                  subjectFrame, identities, positives, gaps, subjectRow, queryRowOrGaps]) {
  const hasBits = bits !== "NA";
  return {
    score, hasBits, identities, positives, gaps, subjectRow, queryRowOrGaps,
    strength: hasBits ? Number(bits) : score,
    scoreText: hasBits ? bits.trim() : String(score),
    evalue: hasBits ? Number(evalue) : 0,
    evalueText: evalue,
    identity: (100 * identities) / subjectRow.length,
    query: readSide(queryFirst, queryLast, queryFrame),
    subject: readSide(subjectFirst, subjectLast, subjectFrame),
  };
}

function readHit([title, organism, length, cover, ...fields], index) {
  const hsps = fields.map(readHsp);
  return { rank: index + 1, title, organism, length, cover, hsps, best: hsps[0] };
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

// Returns a function that gives the first and last position of each piece of a row in turn.
function positionCounter(side, isTranslated) {
  const direction = side.frame < 0 ? -1 : 1;
  let next = side.first;
  return (piece) => {
    const letters = piece.replaceAll("-", "").length;
    const first = letters > 0 ? next : next - direction;
    next += letters * direction * (isTranslated ? 3 : 1);
    return [first, next - direction];
  };
}

function markDifferences(piece, other) {
  const nodes = [];
  for (let begin = 0, end = 0; begin < piece.length; begin = end) {
    const differs = piece[begin] !== other[begin];
    while (end < piece.length && (piece[end] !== other[end]) === differs) ++end;
    nodes.push(differs ? html("mark", {}, piece.slice(begin, end)) : piece.slice(begin, end));
  }
  return nodes;
}

// Returns the blocks of an alignment as functions, which must be called in order.
function alignmentBlocks(hsp, letters, search) {
  const COLUMNS = 60;
  const row = queryRow(hsp, letters);
  const width = String(Math.max(hsp.query.high, hsp.subject.high)).length + 2;
  const countQuery = positionCounter(hsp.query, search.translatesQuery);
  const countSubject = positionCounter(hsp.subject, search.translatesSubjects);
  const middle = (a, b) =>
    a === b ? (search.mode === "blastn" ? "|" : a) : search.positivePairs.has(a + b) ? "+" : " ";
  const line = (name, [first, last], nodes) =>
    [`${name}  ${String(first).padEnd(width)}`, ...nodes, `  ${last}\n`];
  return Array.from({ length: Math.ceil(row.length / COLUMNS) }, (_, i) => () => {
    const query = row.slice(i * COLUMNS, (i + 1) * COLUMNS);
    const subject = hsp.subjectRow.slice(i * COLUMNS, (i + 1) * COLUMNS);
    return html("pre", {}, line("Query", countQuery(query), [query]),
      `${" ".repeat(7 + width)}${Array.from(query, (letter, k) => middle(letter, subject[k])).join("")}\n`,
      line("Sbjct", countSubject(subject), markDifferences(subject, query)));
  });
}

function alignmentFacts(hsp, search) {
  const share = (count) => `${commas(count)}/${commas(hsp.subjectRow.length)}`;
  const frames = [hsp.query.frame, hsp.subject.frame].filter(Boolean)
    .map((frame) => (frame > 0 ? "+" : "") + frame);
  const facts = [`identities ${share(hsp.identities)}`];
  if (search.mode !== "blastn") facts.push(`positives ${share(hsp.positives)}`);
  facts.push(`gaps ${commas(hsp.gaps)}`);
  if (search.mode === "blastn") facts.push(hsp.subject.frame < 0 ? "minus strand" : "plus strand");
  else if (frames.length > 0) facts.push(`frame ${frames.join("/")}`);
  const score =
    hsp.hasBits ? `${hsp.scoreText} bits (${hsp.score}), E ${hsp.evalueText}` : `Score ${hsp.score}`;
  return html("p", {}, html("b", {}, score), html("span", { class: "quiet" }, ` · ${facts.join(" · ")}`));
}

// Two genomes may have megabases of alignments, so they appear a portion at a time.
function hitDetails(hit, letters, search) {
  const PORTION = 200;
  function* parts() {
    for (const hsp of hit.hsps) {
      yield alignmentFacts(hsp, search);
      for (const block of alignmentBlocks(hsp, letters, search)) yield block();
    }
  }
  const remaining = parts();
  const more = html("button", { class: "more" }, "Show more of the alignments");
  const alignments = html("div", { class: "alignments" }, more);
  let next = remaining.next();
  const showPortion = () => {
    for (let i = 0; i < PORTION && !next.done; ++i, next = remaining.next()) more.before(next.value);
    more.hidden = next.done;
  };
  more.addEventListener("click", showPortion);
  showPortion();
  const plot = hit.hsps.length > 1 ? dotPlot(hit) : [];
  return [html("p", {}, hit.title), html("div", { class: "pair" }, alignments, plot)];
}
