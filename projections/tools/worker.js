// Runs Pitbook's own Python, and answers calls in the order in which they came.

// Fetches a file from the site's folder tools/, or throws.
async function fetchTool(path) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error(`tools/${path}: ${response?.status ?? "offline"}`);
  return response;
}

const fetchBytes = async (path) => (await fetchTool(path)).arrayBuffer();

// Fetches a gzip file, and unpacks it. With some hosts, the browser has done that already.
async function fetchUnpacked(path) {
  const content = await fetchBytes(path);
  const [first, second] = new Uint8Array(content);
  const isPacked = first === 0x1f && second === 0x8b;
  if (!isPacked) return content;
  return new Response(new Blob([content]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

// Starts Python, and returns a function that answers one call.
async function start() {
  const engines = await (await fetchTool("engines.json")).json();
  const folder = engines.python;
  const [{ loadPyodide }, runtime, lockFileContents, engine, stdlib, ...archives] = await Promise.all([
    import(`./${folder}pyodide.js`),
    import(`./${folder}pyodide.asm.js`),
    fetchTool(`${folder}lock.json`).then((response) => response.text()),
    fetchUnpacked(`${folder}engine.gzip`),
    ...[`${folder}stdlib.zip`, `${folder}libraries.zip`, "pitbook.zip"].map(fetchBytes),
  ]);
  // Pyodide would fetch these two itself, and wait for ever if that failed.
  self.fetch = async (url) =>
    String(url).endsWith(".wasm")
      ? new Response(engine, { headers: { "Content-Type": "application/wasm" } })
      : new Response(stdlib);
  const indexURL = new URL(folder, import.meta.url).href;
  const python = await loadPyodide({ indexURL, lockFileContents, packageBaseUrl: indexURL, createPyodideModule: runtime.default });
  archives.forEach((archive) => python.unpackArchive(archive, "zip"));
  const worker = python.pyimport("ledger.browser.worker").Worker((...progress) => postMessage({ progress }));
  return (method, parameters) => JSON.parse(worker.answer(method, python.toPy(parameters)));
}

const started = start();
// A failure to start is reported as the answer to each call.
started.catch(() => {});
onmessage = async ({ data: [method, parameters] }) => {
  try {
    const answer = await started;
    postMessage(answer(method, parameters));
  } catch (error) {
    // The last line of a traceback names the error.
    postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
  }
};
