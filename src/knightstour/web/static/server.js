// Asks the server. Every answer has a `status`, and a failure is an answer with the status "error".

const PROGRESS_MS = 300;

/** Run a job. Aborting `signal` cancels it on the server, and gives null. */
export async function ask(job, fields, { signal, onProgress } = {}) {
  const ticket = crypto.randomUUID();
  let waiting = true;
  async function poll() {
    const report = await fetch(`api/progress/${ticket}`)
      .then((reply) => reply.json())
      .catch(() => ({}));
    if (waiting && !signal?.aborted) onProgress(report);
  }
  const polling = onProgress && setInterval(poll, PROGRESS_MS);
  try {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(fields);
    const reply = await fetch(`api/${job}?ticket=${ticket}`, { method: "POST", headers, body, signal });
    const answer = await reply.json();
    return signal?.aborted ? null : answer;
  } catch {
    const text = "the server does not answer. Is “knightstour serve” still running?";
    return signal?.aborted ? null : { status: "error", reason: { kind: "offline", text } };
  } finally {
    waiting = false;
    clearInterval(polling);
  }
}
