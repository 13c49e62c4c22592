// Loads Python, and runs web/browser.py. scripts/make_site.py writes the folder runtime/.

import createPyodideModule from "../runtime/pyodide.asm.js";
import { loadPyodide } from "../runtime/pyodide.js";
import { SIZES } from "../runtime/sizes.js";

const RUNTIME = new URL("../runtime/", import.meta.url).href;
const DOWNLOADING = 0.8; // Its share of the progress bar.
const PAUSE_MS = 200;
const SIGINT = 2;

let run = null;
let nextPause = Infinity;

/** Python reads this very often, and takes what it finds for a signal. Reading the clock is slow. */
const signals = {
  reads: 0,
  get 0() {
    if (++this.reads % 64 || performance.now() < nextPause) return 0;
    nextPause = performance.now() + PAUSE_MS;
    return SIGINT;
  },
  set 0(_cleared) {},
};

async function download() {
  const total = Object.values(SIZES).reduce((sum, size) => sum + size);
  let arrived = 0;
  function transform(chunk, stream) {
    arrived += chunk.length;
    postMessage({ report: { fraction: (DOWNLOADING * arrived) / total } });
    stream.enqueue(chunk);
  }
  async function file(name) {
    const reply = await fetch(RUNTIME + name);
    if (!reply.ok) throw new Error(`${name} did not arrive (error ${reply.status})`);
    const counted = new Response(reply.body.pipeThrough(new TransformStream({ transform })));
    return [RUNTIME + name, await counted.arrayBuffer()];
  }
  return new Map(await Promise.all(Object.keys(SIZES).map(file)));
}

async function load() {
  const files = await download();
  if (!WebAssembly.validate(files.get(`${RUNTIME}pyodide.asm.wasm`)))
    throw new Error("this browser is too old");
  // Pyodide gets these copies, with the media type that it needs and that not every host gives.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(files.get(String(address)), { headers });
  const python = await loadPyodide({ indexURL: RUNTIME, createPyodideModule });
  postMessage({ report: { fraction: (1 + DOWNLOADING) / 2 } });
  for (const name of ["libraries", "knightstour"])
    python.unpackArchive(files.get(`${RUNTIME}${name}.zip`), "zip");
  files.clear();
  python.pyimport("knightstour.web.stand_ins").install();
  python.setInterruptBuffer(signals);
  run = python.pyimport("knightstour.web.browser").run;
  return null;
}

function isWithdrawn(ticket) {
  const request = new XMLHttpRequest();
  request.open("GET", ticket, false);
  try {
    request.send();
    return false;
  } catch {
    return true;
  }
}

function answer({ job, body, ticket }) {
  const tell = (report) => postMessage({ report: JSON.parse(report) });
  nextPause = performance.now() + PAUSE_MS;
  return JSON.parse(run(job, body, tell, () => isWithdrawn(ticket)));
}

self.onmessage = async ({ data }) => {
  try {
    postMessage({ answer: data.job ? answer(data) : await load() });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error) });
  }
};
