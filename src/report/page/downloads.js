// The files that a view can be saved as. Each holds all the rows that pass the filters, in the table's order.

const MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|" +
  "nov(ember)?|dec(ember)?";
// The letters that numbers, dates and times may have: 1E5, SEPT2, 2024-01-02T10, 5pm.
const LETTERS_OF_VALUES = new RegExp(`${MONTH}|(?<=[\\d.])[et](?=[-+]?\\d)|(?<=\\d ?)[ap]m?$`, "gi");

// An apostrophe in front keeps a spreadsheet from running text as a formula, or turning it into a value.
// Text that has one already gets another, so that taking one away always gives the original.
function asText(text) {
  const isFormula = /^\s*[-+=@'#]/.test(text);
  const isValue = /^(true|false)$/i.test(text) ||
    (/\d/.test(text) && !/[\p{L}_|]/u.test(text.replace(LETTERS_OF_VALUES, "")));
  return isFormula || isValue ? `'${text}` : text;
}

// The program has made blanks of the titles' tabs and line ends, which leaves the quotation mark.
function tabSeparated(lines) {
  const quoted = (cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  return lines.map((cells) => `${cells.map(String).map(quoted).join("\t")}\n`).join("");
}

function tsvFile({ result, rows, columns }) {
  const query = asText(result.query.id);
  const fields = Object.assign({ query: () => query }, ...columns.map((column) => column.fields));
  const cells = (row) => Object.values(fields).map((field) => field(row));
  const text = tabSeparated([Object.keys(fields), ...rows.map(cells)]);
  // Excel needs the byte order mark to read UTF-8, but some scripts trip over it.
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}

// Records are named like the rows of the multiple alignments: id/5-120, and id/2/5-120 for a second one.
function fastaFile({ result, rows }) {
  const uses = new Map();
  const record = (hit, { subject, subjectRow }) => {
    const range = `${subject.first}-${subject.last}`, name = `${hit.id}/${range}`;
    uses.set(name, (uses.get(name) ?? 0) + 1);
    const change = result.search.translatesSubjects ? `, translated in frame ${signed(subject.frame)}` :
      subject.frame < 0 ? ", reverse complement" : "";
    const unique = uses.get(name) > 1 ? `${hit.id}/${uses.get(name)}/${range}` : name;
    const header = `>${unique} [aligned part${change}] ${hit.description}`.trimEnd();
    return `${header}\n${subjectRow.replaceAll("-", "").replace(/.{1,60}/g, "$&\n")}`;
  };
  return rows.flatMap((row) => row.hsps.map((hsp) => record(row.hit, hsp))).join("");
}

function svgFile({ result, rows, region, description }) {
  const WIDTH = 1000, MARGIN = 20, RULER_TOP = 52;
  const { query, search } = result, scale = queryScale(region, WIDTH);
  const [group, height] =
    overview(rows, result, scale, { hasLabels: !result.isContig || hasRoomForLabels(rows, scale) });
  const at = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, ...children);
  const key = (label, i) => at(70 + 62 * i, 0,
    svg("rect", { y: -9, width: 10, height: 10, rx: 2, fill: SCORE_COLOURS[i] }),
    svg("text", { x: 14 }, label));
  const legendTop = RULER_TOP + RULER_HEIGHT + height + 24;
  const [fullWidth, fullHeight] = [WIDTH + 2 * MARGIN, legendTop + MARGIN];
  const drawing = canvas(fullWidth, fullHeight,
    svg("title", {}, query.title),
    svg("rect", { width: fullWidth, height: fullHeight, fill: "#fff" }),
    at(MARGIN, 0,
      svg("text", { y: 24, "font-size": 14, "font-weight": "bold" }, shortened(query.title, 105)),
      svg("text", { y: 41 }, shortened(joined([searchName(search), description]), 150)),
      at(0, RULER_TOP, ruler(scale), at(0, RULER_HEIGHT, group)),
      at(0, legendTop, svg("text", {}, scoreName(result)), SCORE_LABELS.map(key))));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(drawing)}\n`;
}

// By the `data-download` of their buttons.
const DOWNLOADS = {
  tsv: { ending: "hits.tsv", type: "text/tab-separated-values", make: tsvFile },
  fasta: { ending: "aligned_parts.fasta", type: "application/octet-stream", make: fastaFile },
  svg: { ending: "hits.svg", type: "image/svg+xml", make: svgFile },
};

// By the rules of the files in an output folder.
const safeName = (id) => id.replace(/[^\w.+-]/g, "_").replace(/^[.+-]/, "_").slice(0, 120);

function download({ ending, type, make }, view) {
  saveFile(new Blob([make(view)], { type }), `${safeName(view.result.query.id)}_${ending}`);
}
