// The page: submits searches, and shows the one whose ticket is in the address.

let following = new AbortController();

const addressedTicket = () => /^#job=(\w+)/.exec(location.hash)?.[1];

// Does what the user asked for, and says why if it is refused. After `signal`, nobody wants to know.
async function attempt(action, signal) {
  setText("error", "");
  try {
    await action();
  } catch (failure) {
    if (signal?.aborted) return;
    if (!(failure instanceof Refusal)) throw failure;
    setText("error", failure.message);
    byId("error").scrollIntoView({ block: "nearest" });
  }
}

// The button is not disabled meanwhile, since it would lose the focus.
function attemptOnce(button, action) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  attempt(action).finally(() => button.ariaDisabled = null);
}

function followAddress() {
  following.abort();
  following = new AbortController();
  hideJob();
  const ticket = addressedTicket(), { signal } = following;
  attempt(() => ticket && followJob(ticket, signal), signal);
}

async function submitSearch() {
  const { ticket } = await ask(apiAddress("jobs", chosenOptions()), { method: "POST", body: await queryBytes() });
  history.pushState(null, "", `#job=${ticket}`);
  followAddress();
  byId("job-state").focus();
}

// The job that is being followed then ends, and says so. One that had just ended is dropped instead.
async function cancelSearch() {
  const job = await ask(jobAddress(addressedTicket()), { method: "DELETE" });
  if (job.state === "cancelled" || job.ticket !== addressedTicket()) return;
  following.abort();
  hideResults();
  showJob({ ...job, state: "cancelled" });
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  attemptOnce(byId("submit"), submitSearch);
});
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
byId("cancel").addEventListener("click", () => attemptOnce(byId("cancel"), cancelSearch));
byId("download").addEventListener("click",
  () => attemptOnce(byId("download"), () => downloadResult(addressedTicket())));
byId("print").addEventListener("click", printReport);

attempt(async () => {
  showForm(await askUntilAnswered(apiAddress("databases"), (trouble) => setText("error", trouble)));
  window.addEventListener("hashchange", followAddress);
  followAddress();
});
