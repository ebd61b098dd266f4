// Follows one search from the queue to its end, and says how it stands.

const SECONDS_BETWEEN_UPDATES = 1;

const MODE_NAMES = {
  blastp: "protein against protein", blastn: "DNA against DNA", blastx: "translated DNA against protein",
  tblastn: "protein against translated DNA", tblastx: "translated DNA against translated DNA",
};
const STATE_NAMES = {
  waiting: "Waiting for its turn", running: "Searching", failed: "Failed", cancelled: "Cancelled",
};
const ADVICE_WITHOUT_HITS = "A higher E-value, or the exact method, finds weaker matches. " +
  "For a primer or a short peptide, choose the method that finds every site.";

const isUnderWay = ({ state }) => state === "waiting" || state === "running";

function readableTime(seconds) {
  if (seconds < 10) return `${Math.max(seconds, 0.01).toFixed(seconds < 1 ? 2 : 1)} s`;
  return seconds < 120 ? `${Math.round(seconds)} s` : `${commas(Math.round(seconds / 60))} min`;
}

// A screen reader would read the same text again if it were replaced.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function showHeading(heading, { facts = "", advice = "", canCancel = false } = {}) {
  byId("job").hidden = false;
  setText("job-state", heading);
  setText("job-facts", facts);
  setText("advice", advice);
  if (!canCancel && document.activeElement === byId("cancel")) byId("job-state").focus();
  byId("cancel").hidden = byId("progress").hidden = !canCancel;
  document.title = `${heading} · Strandline`;
}

function showJob(job) {
  const { state, hits } = job;
  const heading = STATE_NAMES[state] ?? (hits > 0 ? counted(hits, "hit") : "No hits");
  const facts = joined([
    `${counted(job.queries, "query", "queries")} in ${job.database}`,
    MODE_NAMES[job.mode],
    state === "running" && `${Math.floor(100 * job.progress)}% scanned`,
    readableTime(state === "waiting" ? job.waiting_seconds : job.running_seconds),
    state === "cancelled" && job.error,  // The server may have done it, as it stopped.
  ]);
  const advice = state === "done" && hits === 0 ? ADVICE_WITHOUT_HITS : "";
  showHeading(heading, { facts, advice, canCancel: isUnderWay(job) });
  if (state === "running") byId("progress").value = job.progress;
  else byId("progress").removeAttribute("value");
  setText("warnings", job.warnings.map((warning) => `Warning: ${warning}`).join("\n"));
}

function hideJob() {
  byId("job").hidden = true;
  setText("warnings", "");
  hideResults();
  document.title = "Strandline";
}

// Returns the job as it ended. The server holds each answer back for a while, unless the job ends.
async function awaitEnd(ticket, signal) {
  const onTrouble = (trouble) => setText("advice", trouble);
  for (let wait = 0; ; wait = SECONDS_BETWEEN_UPDATES) {
    const job = await askUntilAnswered(jobAddress(ticket, { wait }), onTrouble, signal);
    signal.throwIfAborted();
    showJob(job);
    if (!isUnderWay(job)) return job;
  }
}

async function followJob(ticket, signal) {
  showHeading("Looking for the search…");
  const job = await awaitEnd(ticket, signal).catch((refusal) => {
    signal.throwIfAborted();
    showHeading(refusal.status === 404 ? "This search has expired" : "This search cannot be shown");
    throw refusal;
  });
  if (job.state === "failed") throw new Refusal(job.error);
  if (job.state !== "done" || job.hits === 0) return;
  await showResults(job, signal);
  const isBusyWithForm = byId("form").contains(document.activeElement);
  if (!isBusyWithForm) byId("outcome").scrollIntoView();
}
