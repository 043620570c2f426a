// The campaign's database in DuckDB-Wasm: it can change nothing, and see nothing else.
"use strict";

const MAX_ROWS = 100_000;
const CONFINING_SETTINGS = [
  "autoinstall_known_extensions = false",
  "autoload_known_extensions = false",
  "allow_community_extensions = false",
  "enable_external_access = false",
  "lock_configuration = true",
];
// The functions behind current_date and its like, each with the type of its result.
const CLOCK_FUNCTIONS = {
  current_date: "DATE",
  today: "DATE",
  now: "TIMESTAMP",
  get_current_timestamp: "TIMESTAMP",
  current_localtimestamp: "TIMESTAMP",
  get_current_time: "TIME",
  current_localtime: "TIME",
};
const NUMERIC_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/;

// Fetches a gzip file, and unpacks it. With some hosts, the browser has done that already.
async function fetchUnpacked(path) {
  const content = await (await siteFile(path)).arrayBuffer();
  const [first, second] = new Uint8Array(content);
  const isPacked = first === 0x1f && second === 0x8b;
  if (!isPacked) return content;
  return new Response(new Blob([content]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const urlOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));

function runScript(src) {
  return new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
}

// Loads DuckDB, Chart.js and the campaign's database. Returns what a connection is made from.
async function loadDatabaseFiles() {
  const engines = await (await siteFile("tools/engines.json")).json();
  const folder = `tools/${engines.sql}`;
  const fetchScript = async (name) => urlOf(await (await siteFile(folder + name)).arrayBuffer(), "text/javascript");
  const [worker, engine, database] = await Promise.all([
    // Made from a blob, a worker is held to the page's policy of addresses.
    fetchScript("worker.js"),
    fetchUnpacked(`${folder}engine.gzip`).then((bytes) => urlOf(bytes, "application/wasm")),
    fetchUnpacked("tools/database.gzip"),
    ...["duckdb.js", "chart.js"].map((name) => fetchScript(name).then(runScript)),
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
    Database.#files ??= loadDatabaseFiles();
    const files = await Database.#files.catch((error) => {
      // The next query tries again.
      Database.#files = null;
      throw error;
    });
    // It was stopped while it loaded, so it never connects.
    if (this.#isClosed) return new Promise(() => {});
    this.#worker = new Worker(files.worker);
    const engine = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), this.#worker);
    this.#engine = engine;
    await engine.instantiate(files.engine);
    await engine.registerFileBuffer("campaign.duckdb", new Uint8Array(files.database.slice(0)));
    await engine.open({ path: "campaign.duckdb", accessMode: duckdb.DuckDBAccessMode.READ_ONLY });
    const connection = await engine.connect();
    for (const setting of CONFINING_SETTINGS) await connection.query(`SET ${setting}`);
    return connection;
  }

  // Returns the query as something to select from. That works only for a single statement that reads.
  async #asSource(connection, text) {
    if (!/\bpivot(_wider)?\b/i.test(text)) {
      // Preparing it first makes an error message point to the player's own lines.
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

  // Runs a query, and returns its columns, rows and hints. Each value is a text, or null.
  async ask(text, onStart) {
    const connection = await this.#connected;
    onStart();
    try {
      await setClock(connection);
      const source = await this.#asSource(connection, text);
      const described = (await connection.query(`DESCRIBE FROM ${source}`)).toArray();
      const answer = await connection.query(`SELECT COLUMNS(*)::VARCHAR FROM ${source} LIMIT ${MAX_ROWS + 1}`);
      const valuesByColumn = described.map((_, index) => answer.getChildAt(index));
      const rowAt = (index) => valuesByColumn.map((values) => values.get(index));
      const rows = Array.from({ length: Math.min(answer.numRows, MAX_ROWS) }, (_, index) => rowAt(index));
      return {
        hints: await hintsOn(connection, text, "", isEmptyAnswer(rows)),
        columns: described.map(columnOf),
        rows,
        isCut: answer.numRows > MAX_ROWS,
      };
    } catch (error) {
      const hints = await hintsOn(connection, text, error.message, false);
      throw new Refusal([...hints, inPlainWords(error.message)].join("\n\n"));
    }
  }

  // Ends the worker. That is the only way to stop a query, since the worker has one thread.
  close() {
    this.#isClosed = true;
    this.#worker?.terminate();
  }
}

function columnOf({ column_name: name, column_type: type }) {
  return { name, isNumber: NUMERIC_TYPE.test(type), isText: type === "VARCHAR" };
}

// Tells whether a query has found nothing: no row, or one in which every count or sum is empty.
function isEmptyAnswer(rows) {
  return rows.length <= 1 && rows.flat().every((value) => value === "0" || value === null);
}

// Gives DuckDB the device's date and time. It would take them from an extension that is not here.
async function setClock(connection) {
  const now = new Date();
  const localTime = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const macros = Object.entries(CLOCK_FUNCTIONS).map(([name, type]) => `CREATE OR REPLACE TEMP MACRO "${name}"() AS (TIMESTAMP '${localTime}')::${type}`);
  await connection.query(macros.join(";"));
}

// Returns the hints that fit a query and its outcome. If the query has broken DuckDB, there are none.
async function hintsOn(connection, query, errorMessage, isEmpty) {
  try {
    const statement = await connection.prepare(data.hints);
    const rows = await statement.query(query, errorMessage, isEmpty);
    return rows.toArray().map(({ hint }) => hint);
  } catch {
    return [];
  }
}

// Turns an error message of DuckDB into one for the player.
function inPlainWords(message) {
  if (/single SELECT statement|multiple statements|No statement|read-only mode/i.test(message)) return say("only_reads");
  if (/json extension|extension "json"|INSTALL json/i.test(message)) return say("no_json");
  if (/INSTALL \w+;|Extension Autoloading/.test(message)) return say("no_extension");
  // A message may go on to quote the statement in which `ask` has wrapped the player's query.
  return message.replace(/\n\nLINE \d+: .*(query\('|DESCRIBE FROM \()[^]*/, "");
}
