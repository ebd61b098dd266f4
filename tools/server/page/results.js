// The hits of a search that is done: its report, and its downloads.

const PROTEIN_QUERIES = ["blastp", "tblastn"], DNA_QUERIES = ["blastn", "blastx", "tblastx"];

// `modes` are the searches that a format suits, if it does not suit all.
const FORMATS = [
  { name: "Table (TSV)", options: { outfmt: "tsv std stitle", header: 1 } },
  { name: "Table (CSV)", options: { outfmt: "csv std stitle", header: 1 } },
  { name: "Report (HTML)", options: { outfmt: "html" } },
  { name: "BLAST text", options: { outfmt: "pairwise" } },
  { name: "BLAST XML", options: { outfmt: "xml" } },
  { name: "BLAST JSON", options: { outfmt: "json" } },
  { name: "Alignment (A3M)", options: { outfmt: "a3m" }, modes: PROTEIN_QUERIES },
  { name: "Alignment (FASTA)", options: { outfmt: "afa" }, modes: PROTEIN_QUERIES },
  { name: "Alignment (Stockholm)", options: { outfmt: "sto" }, modes: PROTEIN_QUERIES },
  { name: "GFF, on the queries", options: { outfmt: "gff query" }, modes: DNA_QUERIES },
  { name: "GFF, on the subjects", options: { outfmt: "gff subject" }, modes: ["blastn", "tblastn"] },
  { name: "SAM", options: { outfmt: "sam" }, modes: ["blastn"] },
];

function hideResults() {
  byId("result-controls").hidden = true;
  byId("report").replaceChildren();
}

async function showResults({ ticket, mode }, signal) {
  const address = byId("open-report").href = resultAddress(ticket, { outfmt: "html" });
  byId("format").replaceChildren(...FORMATS.flatMap(({ name, modes }, value) =>
    (modes?.includes(mode) ?? true ? [html("option", { value }, name)] : [])));
  byId("open-report").hidden = byId("print").hidden = true;
  byId("result-controls").hidden = false;
  // A frame does not tell of a refusal, as of a report that is too large. It would show the JSON.
  await ask(address, { signal }, (response) => response.body.cancel());
  signal.throwIfAborted();
  // A new frame each time, since a new address in the old one would be a further step for Back.
  byId("report").replaceChildren(html("iframe", { src: address, title: "Report of the hits" }));
  byId("open-report").hidden = byId("print").hidden = false;
}

const printReport = () => byId("report").firstChild.contentWindow.postMessage("print", "*");

// A plain link would save a refusal as the file.
function downloadResult(ticket) {
  const { options } = FORMATS[byId("format").value];
  return ask(resultAddress(ticket, { ...options, download: 1 }), {}, async (response) =>
    saveFile(await response.blob(), response.headers.get("Content-Disposition").split("filename=")[1]));
}
