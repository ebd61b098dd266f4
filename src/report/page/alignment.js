// Lays out the alignments of an unfolded row.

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

function markDifferences(piece, query, search) {
  const differsAt = (column) => !search.matchingPairs.has(query[column] + piece[column]);
  const nodes = [];
  for (let begin = 0, end = 0; begin < piece.length; begin = end) {
    const differs = differsAt(begin);
    while (end < piece.length && differsAt(end) === differs) ++end;
    nodes.push(differs ? html("mark", {}, piece.slice(begin, end)) : piece.slice(begin, end));
  }
  return nodes;
}

// Returns the blocks of an alignment as functions, which must be called in order.
function alignmentBlocks(hsp, letters, search) {
  const columns = matchMedia("(max-width: 699px)").matches ? 30 : 60;
  const row = queryRow(hsp, letters);
  const width = String(Math.max(hsp.query.high, hsp.subject.high)).length + 2;
  const countQuery = positionCounter(hsp.query, search.translatesQuery);
  const countSubject = positionCounter(hsp.subject, search.translatesSubjects);
  const middle = (a, b) => search.matchingPairs.has(a + b) ? (search.mode === "blastn" ? "|" : a) :
    search.positivePairs.has(a + b) ? "+" : " ";
  const line = (name, [first, last], nodes) =>
    [`${name}  ${String(first).padEnd(width)}`, ...nodes, `  ${last}\n`];
  return Array.from({ length: Math.ceil(row.length / columns) }, (_, i) => () => {
    const query = row.slice(i * columns, (i + 1) * columns);
    const subject = hsp.subjectRow.slice(i * columns, (i + 1) * columns);
    return html("pre", {}, line("Query", countQuery(query), [query]),
      `${" ".repeat(7 + width)}${Array.from(query, (letter, k) => middle(letter, subject[k])).join("")}\n`,
      line("Sbjct", countSubject(subject), markDifferences(subject, query, search)));
  });
}

function alignmentHeading(hsp, search) {
  const share = (count) => `${commas(count)}/${commas(hsp.subjectRow.length)}`;
  const score =
    hsp.hasBits ? `${hsp.scoreText} bits (${hsp.score}), E ${hsp.evalueText}` : `Score ${hsp.score}`;
  const counts = [
    `identities ${share(hsp.identities)}`,
    search.mode !== "blastn" && `positives ${share(hsp.positives)}`,
    `gaps ${commas(hsp.gaps)}`,
  ];
  return html("p", { tabindex: -1 }, html("b", {}, score), ` · ${placeText(hsp, search)}`,
    html("span", { class: "quiet" }, ` · ${joined(counts)}`));
}

// Two genomes may have megabases of alignments, so they appear a portion at a time.
function rowDetails(row, letters, search) {
  const PORTION = 200;
  function* parts() {
    for (const hsp of row.hsps) {
      yield alignmentHeading(hsp, search);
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
  more.addEventListener("click", () => {
    const first = next.value;
    showPortion();
    first.tabIndex = -1;
    first.focus();
  });
  showPortion();
  const plot = row.hsps.length > 1 ? dotPlot(row.hsps) : [];
  return [html("p", {}, row.hit.title), html("div", { class: "pair" }, alignments, plot)];
}
