// The sequences to search with: the text in the box, or a file that stands in front of it.

let chosenFile = null;

function readableBytes(bytes) {
  const UNITS = ["KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), UNITS.length);
  return power > 0 ? `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power - 1]}` : counted(bytes, "byte");
}

function requireRoomFor(blob) {
  const limit = catalog.limits.request_bytes;
  if (blob.size <= limit) return;
  throw new Refusal(`${blob.name ?? "The text"} has ${readableBytes(blob.size)}, which is more than ` +
    `this server's limit of ${readableBytes(limit)}. Send the sequences in parts.`);
}

function setFile(file) {
  chosenFile = file;
  if (file) byId("file-facts").replaceChildren(html("b", {}, file.name), ` · ${readableBytes(file.size)}`);
  byId("file").hidden = !file;
  byId("text").hidden = Boolean(file);
  byId(file ? "remove-file" : "text").focus();
  showChoices();
}

function takeFiles(files) {
  if (files.length > 1) throw new Refusal("Give one file at a time. It may hold many sequences.");
  requireRoomFor(files[0]);
  setFile(files[0]);
}

function fillInExample() {
  const box = byId("text"), { example } = chosenDatabase();
  setFile(null);
  // As an edit, unlike a new value, it can be undone to get the former text back.
  box.select();
  if (!document.execCommand("insertText", false, example)) box.value = example;
  showChoices();
}

// "dna", "protein", or null if it is not known. It only decides which options are offered.
function likelyQueryType() {
  const SAMPLE_LENGTH = 10000, sample = byId("text").value.slice(0, SAMPLE_LENGTH).trim();
  const letters = sample.replace(/^>.*|[^a-z]/gim, "");
  if (chosenFile || !letters || /^[@#]/.test(sample)) return null;
  return letters.replace(/[^acgtun]/gi, "").length >= 0.9 * letters.length ? "dna" : "protein";
}

// A file goes as it is, since the server knows its compressions and encodings.
async function queryBytes() {
  if (!chosenFile && !byId("text").value.trim()) throw new Refusal("Paste some sequences, or choose a file.");
  const blob = chosenFile ?? new Blob([byId("text").value]);
  requireRoomFor(blob);
  return blob.arrayBuffer().catch(() => {
    throw new Refusal(`${blob.name} cannot be read. If it has changed, choose it again.`);
  });
}

function watchQueries() {
  const chooser = byId("file-chooser");
  byId("query-hint").textContent = "FASTA, FASTQ or bare letters. A file may be compressed. " +
    `Up to ${counted(catalog.limits.queries, "sequence")} and ${readableBytes(catalog.limits.request_bytes)}.`;
  byId("example").addEventListener("click", fillInExample);
  byId("remove-file").addEventListener("click", () => setFile(null));
  byId("choose-file").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const files = [...chooser.files];
    chooser.value = "";  // Or choosing the same file again would be no change.
    attempt(() => takeFiles(files));
  });
  // The whole page takes a file. The browser would open one that missed the box.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind === "drop") attempt(() => takeFiles(event.dataTransfer.files));
    });
  }
}
