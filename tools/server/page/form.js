// The choice of a database and of options. The boxes are named like the options of `search`.

let catalog = null;  // The server's databases and limits.

const formBox = (name) => byId("form").elements[name];
const chosenDatabase = () => catalog.databases[formBox("db").selectedIndex];

function showDatabase({ name, title, type, sequences, letters, device }) {
  const size = `${counted(sequences, "sequence")}, ${counted(letters, "letter")}`;
  const lines = [title !== name && title, joined([type === "dna" ? "DNA" : "Protein", size]), `On ${device}`];
  byId("database-facts").textContent = lines.filter(Boolean).join("\n");
}

// Offers only the options that apply. The others are disabled, and so are not sent.
function showChoices() {
  const database = chosenDatabase(), queryType = likelyQueryType();
  const findsSites = formBox("method").value === "sites";
  const applying = {
    "max-mismatches": findsSites,
    iterations: !findsSites && queryType !== "dna",
    "per-locus": !findsSites && queryType !== "protein",
    taxa: database.has_taxa,
  };
  for (const [name, applies] of Object.entries(applying)) {
    formBox(name).disabled = formBox(name).closest("label").hidden = !applies;
  }
  // An empty box leaves the option to the server, whose default it shows.
  formBox("top").placeholder = findsSites || formBox("per-locus").matches(":checked:enabled") ? "all" : "500";
  formBox("evalue").placeholder = findsSites ? "any" : "0.001";
  showDatabase(database);
}

function chosenOptions() {
  const { db, method, ...boxes } = Object.fromEntries(new FormData(byId("form")));
  const filled = Object.entries(boxes).map(([name, text]) => [name, text.trim()]).filter(([, text]) => text);
  return { db, ...Object.fromEntries(filled), ...(method.startsWith("fast") && { [method]: 1 }) };
}

// The form outlasts a reload. It is kept for this tab alone, since sequences may be private.
const DRAFT_KEY = `strandline form at ${location.pathname}`;
const draftBoxes = () => [byId("text"), ...byId("form").querySelectorAll("[name]")];
const draftProperty = (box) => (box.type === "checkbox" ? "checked" : "value");

function saveDraft() {
  try {
    sessionStorage.removeItem(DRAFT_KEY);
    sessionStorage.setItem(DRAFT_KEY,
      JSON.stringify(Object.fromEntries(draftBoxes().map((box) => [box.name || box.id, box[draftProperty(box)]]))));
  } catch {
    // The storage is switched off, or has no room for megabytes of text.
  }
}

function savedDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT_KEY)) ?? {};
  } catch {
    return {};
  }
}

function restoreDraft() {
  const draft = savedDraft();
  for (const box of draftBoxes()) {
    box[draftProperty(box)] = draft[box.name || box.id] ?? box[draftProperty(box)];
    if (box.selectedIndex < 0) box.selectedIndex = 0;  // The server no longer has that database.
  }
}

function showForm(served) {
  catalog = served;
  formBox("db").replaceChildren(...catalog.databases.map(({ name }) => html("option", { value: name }, name)));
  restoreDraft();
  showChoices();
  watchQueries();
  byId("form").addEventListener("input", showChoices);
  window.addEventListener("pagehide", saveDraft);
  byId("search").hidden = false;
}
