// Talks to the server's JSON API.

// `status` is that of HTTP, or 0 if no answer came.
class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  get mayPass() { return this.status === 0 || this.status === 429 || this.status >= 500; }
}

// Relative to the page, which a proxy may serve below any path. The base leaves out a password in the page's
// address, since fetch refuses such an address.
function apiAddress(path, parameters = {}) {
  const address = new URL(`api/${path}`, location.origin + location.pathname);
  address.search = new URLSearchParams(parameters);
  return address;
}

const jobAddress = (ticket, parameters) => apiAddress(`jobs/${ticket}`, parameters);
const resultAddress = (ticket, parameters) => apiAddress(`jobs/${ticket}/result`, parameters);

// Returns what `read` makes of a good answer. Otherwise it throws a Refusal, also if the answer breaks off.
async function ask(address, options = {}, read = (response) => response.json()) {
  let response;
  try {
    response = await fetch(address, options);
    if (response.ok) return await read(response);
  } catch {
    throw new Refusal("The server does not answer.");
  }
  const { error } = await response.json().catch(() => ({}));  // A proxy's refusals are not JSON.
  throw new Refusal(error ?? `The server answers with status ${response.status}.`, response.status);
}

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// For a question that is safe to repeat: outlasts a lost connection, and tells `onTrouble` of each failure.
async function askUntilAnswered(address, onTrouble, signal = new AbortController().signal) {
  const PATIENCE_SECONDS = 30, LONGEST_PAUSE_SECONDS = 8;
  for (let seconds = 0.5; ; seconds = Math.min(2 * seconds, LONGEST_PAUSE_SECONDS)) {
    try {
      const impatience = AbortSignal.timeout(1000 * PATIENCE_SECONDS);
      return await ask(address, { signal: AbortSignal.any([signal, impatience]) });
    } catch (refusal) {
      if (signal.aborted || !refusal.mayPass) throw refusal;
      onTrouble(`${refusal.message} Trying again…`);
      await pause(seconds);
    }
  }
}
