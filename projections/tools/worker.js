// Runs Pitbook's own Python, and answers calls in the order in which they came.

async function fetched(path) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error(`tools/${path}: ${response?.status ?? "offline"}`);
  return response;
}

const bytes = async (path) => (await fetched(path)).arrayBuffer();

// A host that sends it with a Content-Encoding has had the browser unpack it already.
async function unpacked(path) {
  const content = await bytes(path);
  const [first, second] = new Uint8Array(content);
  if (first !== 0x1f || second !== 0x8b) return content;
  return new Response(new Blob([content]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start() {
  const folder = (await (await fetched("engines.json")).json()).python;
  const [{ loadPyodide }, runtime, lockFileContents, engine, stdlib, ...archives] = await Promise.all([
    import(`./${folder}pyodide.js`),
    import(`./${folder}pyodide.asm.js`),
    fetched(`${folder}lock.json`).then((response) => response.text()),
    unpacked(`${folder}engine.gzip`),
    ...[`${folder}stdlib.zip`, `${folder}libraries.zip`, "pitbook.zip"].map(bytes),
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
started.catch(() => {});
onmessage = async ({ data: [method, parameters] }) => {
  try {
    postMessage((await started)(method, parameters));
  } catch (error) {
    postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
  }
};
