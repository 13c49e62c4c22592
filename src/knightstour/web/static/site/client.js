// On the static site this takes the place of server.js: the same jobs run in a Web Worker, one at a time.

import { html } from "../ui/dom.js";
import { withCommand } from "./commands.js";
import { knightsLayout } from "./layout.js";

const COMPILED = ["untangle", "magic", "uncrossed"]; // As plain Python these would get nowhere.
const TOO_SLOW = { kind: "limit", text: "this search needs compiled code, which a browser cannot run" };
const WARM_UPS = { outlook: { shape: [6, 6], path: [0, 8, 4] }, verify: { text: "a1 b3 c1" } };

const bar = html("progress", { "aria-label": "Loading the solver", class: "loading" });
let worker = null;
let isLoaded = false;
let counting = new AbortController();
let queue = start();

/** As in server.js. */
export async function ask(job, fields, { signal, onProgress } = {}) {
  const layout = job === "board" && !isLoaded && knightsLayout(fields);
  if (layout) return { status: "found", layout };
  if (COMPILED.includes(job)) return withCommand({ status: "undecided", reason: TOO_SLOW }, job, fields);
  const tell = (report) => onProgress && !signal?.aborted && onProgress(report);
  if (!isLoaded) tell({ text: "the solver is loading" });
  // A count may be long and unasked for, so it gives way to any other job, and then begins again.
  counting.abort();
  counting = new AbortController();
  const stop = job === "count" ? AbortSignal.any([signal, counting.signal]) : signal;
  queue = queue.then(() => run(job, fields, stop, tell));
  const answer = await queue;
  if (signal?.aborted) return null;
  return stop?.aborted ? ask(job, fields, { signal, onProgress }) : withCommand(answer, job, fields);
}

async function run(job, fields, signal, onProgress) {
  const failure = worker ? null : await start();
  if (failure || signal?.aborted) return failure;
  // A busy worker gets no messages, but it can see that this address has been withdrawn.
  const ticket = URL.createObjectURL(new Blob());
  const withdraw = () => URL.revokeObjectURL(ticket);
  signal?.addEventListener("abort", withdraw);
  const answer = await send({ job, body: JSON.stringify(fields), ticket }, onProgress);
  signal?.removeEventListener("abort", withdraw);
  withdraw();
  return answer;
}

/** Gives null once Python has loaded, or else the answer that says why it has not. */
async function start() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  document.body.append(bar);
  const failure = await send({}, ({ fraction }) => (bar.value = fraction));
  for (const [job, fields] of Object.entries(WARM_UPS)) if (worker) await run(job, fields, null, () => {});
  bar.remove();
  isLoaded = worker !== null;
  // Only now, so that it keeps the files that have just arrived and does not fetch them alongside.
  if (isLoaded) navigator.serviceWorker?.register("offline.js").catch(console.warn);
  return failure;
}

/** A worker that fails is dropped, and the next job starts another. */
function send(message, onProgress) {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => {
      if (data.report) onProgress(data.report);
      else if (data.failure) worker.onerror({ message: data.failure });
      else resolve(data.answer);
    };
    worker.onerror = ({ message = "its files did not arrive" }) => {
      worker.terminate();
      [worker, isLoaded] = [null, false];
      resolve({ status: "error", reason: { kind: "crash", text: `the solver stopped: ${message}` } });
    };
    worker.postMessage(message);
  });
}
