// The campaign's database in DuckDB-Wasm: it can change nothing, and see nothing else.
"use strict";

const MAX_ROWS = 100_000;
const CONFINED = [
  "autoinstall_known_extensions = false",
  "autoload_known_extensions = false",
  "allow_community_extensions = false",
  "enable_external_access = false",
  "lock_configuration = true",
];
// The functions behind current_date and its like.
const CLOCK = {
  current_date: "DATE",
  today: "DATE",
  now: "TIMESTAMP",
  get_current_timestamp: "TIMESTAMP",
  current_localtimestamp: "TIMESTAMP",
  get_current_time: "TIME",
  current_localtime: "TIME",
};
const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/;

// A host that sends it with a Content-Encoding has had the browser unpack it already.
async function unpacked(path) {
  const content = await (await siteFile(path)).arrayBuffer();
  const [first, second] = new Uint8Array(content);
  if (first !== 0x1f || second !== 0x8b) return content;
  return new Response(new Blob([content]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const urlOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));

async function loadDatabaseFiles() {
  const folder = `tools/${(await (await siteFile("tools/engines.json")).json()).sql}`;
  const script = async (name) => urlOf(await (await siteFile(folder + name)).arrayBuffer(), "text/javascript");
  const run = (src) => new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  const [worker, engine, database] = await Promise.all([
    // Made from a blob, a worker is held to the page's policy of addresses.
    script("worker.js"),
    unpacked(`${folder}engine.gzip`).then((bytes) => urlOf(bytes, "application/wasm")),
    unpacked("tools/database.gzip"),
    ...["duckdb.js", "chart.js"].map((name) => script(name).then(run)),
  ]);
  return { worker, engine, database };
}

class Database {
  static #files;
  #worker;
  #engine;
  #isClosed = false;
  #connected = this.#connect();

  async #connect() {
    const files = await (Database.#files ??= loadDatabaseFiles()).catch((error) => {
      Database.#files = null;
      throw error;
    });
    if (this.#isClosed) return new Promise(() => {});
    this.#worker = new Worker(files.worker);
    const engine = (this.#engine = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), this.#worker));
    await engine.instantiate(files.engine);
    await engine.registerFileBuffer("campaign.duckdb", new Uint8Array(files.database.slice(0)));
    await engine.open({ path: "campaign.duckdb", accessMode: duckdb.DuckDBAccessMode.READ_ONLY });
    const connection = await engine.connect();
    for (const setting of CONFINED) await connection.query(`SET ${setting}`);
    return connection;
  }

  // Gives the query as something to select from, which only one statement that reads can be.
  async #asSource(connection, text) {
    if (!/\bpivot(_wider)?\b/i.test(text)) {
      // This words a mistake by the player's own lines.
      await (await connection.prepare(text)).close();
      return `query('${text.replaceAll("'", "''")}')`;
    }
    // DuckDB makes several statements of a PIVOT, which `query()` would refuse.
    const bytes = new TextEncoder().encode(text);
    const { offsets } = await this.#engine.tokenize(text);
    const isSemicolon = (offset) => bytes[offset] === ";".charCodeAt(0);
    const end = offsets.find(isSemicolon) ?? bytes.length;
    if (offsets.some((offset) => offset > end && !isSemicolon(offset))) throw new Error("multiple statements");
    return `(${new TextDecoder().decode(bytes.slice(0, end))}\n)`;
  }

  // Every value comes as DuckDB writes it, or as null.
  async ask(text, onStart) {
    const connection = await this.#connected;
    onStart();
    try {
      await setClock(connection);
      const source = await this.#asSource(connection, text);
      const described = (await connection.query(`DESCRIBE FROM ${source}`)).toArray();
      const answer = await connection.query(`SELECT COLUMNS(*)::VARCHAR FROM ${source} LIMIT ${MAX_ROWS + 1}`);
      const values = described.map((_, n) => answer.getChildAt(n));
      const isNothing = answer.numRows <= 1 && values.every((column) => !answer.numRows || ["0", null].includes(column.get(0)));
      return {
        hints: await hints(connection, text, "", isNothing),
        columns: described.map(({ column_name: name, column_type: type }) => ({ name, isNumber: NUMERIC.test(type), isText: type === "VARCHAR" })),
        rows: Array.from({ length: Math.min(answer.numRows, MAX_ROWS) }, (_, n) => values.map((column) => column.get(n))),
        isCut: answer.numRows > MAX_ROWS,
      };
    } catch (error) {
      throw new Refusal([...(await hints(connection, text, error.message, false)), explained(error.message)].join("\n\n"));
    }
  }

  // The only way to stop a query, since the worker has one thread.
  close() {
    this.#isClosed = true;
    this.#worker?.terminate();
  }
}

// DuckDB takes the date and time from an extension that is not here, so they come from the device.
async function setClock(connection) {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const macros = Object.entries(CLOCK).map(([name, type]) => `CREATE OR REPLACE TEMP MACRO "${name}"() AS (TIMESTAMP '${local}')::${type}`);
  await connection.query(macros.join(";"));
}

// An engine that the query has broken gives none.
async function hints(connection, ...facts) {
  const found = connection.prepare(data.hints).then((statement) => statement.query(...facts));
  return found.then((rows) => rows.toArray().map(({ hint }) => hint), () => []);
}

function explained(message) {
  if (/single SELECT statement|multiple statements|No statement|read-only mode/i.test(message)) return say("only_reads");
  if (/json extension|extension "json"|INSTALL json/i.test(message)) return say("no_json");
  if (/INSTALL \w+;|Extension Autoloading/.test(message)) return say("no_extension");
  return message.replace(/\n\nLINE \d+: .*(query\('|DESCRIBE FROM \()[^]*/, "");
}
