// Reads the site's own gazettes as this browser would show them, for Pitbook to compare.
"use strict";

const UNREAD = "script, style, svg, template, title, [hidden]";
const SIGNPOSTS = "nav, footer, header a";
const INLINE = "a, b, em, font, i, span, strong, wbr";

// Its words, and apart from them those that lead around the site.
function wordsOfPage(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  const isHidden = ({ style }) => style.display === "none" || style.visibility === "hidden";
  [...body.querySelectorAll(UNREAD), ...[...body.querySelectorAll("[style]")].filter(isHidden)].forEach((node) => node.remove());
  const signposts = [...body.querySelectorAll(SIGNPOSTS)];
  signposts.forEach((node) => node.remove());
  body.querySelectorAll(`:not(${INLINE})`).forEach((node) => node.append(node.matches("td, th, dt") ? " " : "\n"));
  return [body.textContent, signposts.map((node) => node.textContent).join(" ")];
}

const PAGES_KEY = `pages ${siteRoot.pathname}`;
// Below that, starting a second worker takes longer than it saves.
const MANY_GAZETTES = 40;
const MOST_CAUTIONS_SHOWN = 3;

class SitePages {
  compared = 0;
  #log;
  #onProgress;
  // The digests of files that were in order on the last visit, and of those that are now.
  #passedBefore;
  #passed = [];
  #found = [];
  #waiting = [];
  #done = 0;
  #total = 0;

  constructor(log, { isWhole }, onProgress) {
    this.#log = log;
    this.#onProgress = onProgress;
    this.#passedBefore = new Set(isWhole ? [] : memory.read(PAGES_KEY));
  }

  // A host that changes every page in the same way would fill the screen.
  get findings() {
    const faults = this.#found.filter(({ sort }) => sort === "fault");
    const cautions = this.#found.filter(({ sort }) => sort === "caution");
    const more = cautions.splice(MOST_CAUTIONS_SHOWN).length;
    if (more) cautions.push({ sort: "caution", text: say("more_files", { count: grouped(more) }) });
    return [...faults, ...cautions];
  }

  async compare(pitbook) {
    this.#waiting = await pitbook.call("site_paths");
    this.#total = this.#waiting.flat().length;
    const newGazettes = (this.#total - this.#passedBefore.size) / 2;
    const helper = newGazettes > MANY_GAZETTES && navigator.hardwareConcurrency > 1 ? new Pitbook() : null;
    let helping = null;
    // A helper that is still starting when all is done is not waited for.
    helper?.call("open", ["log.zip", this.#log.zip, lang]).then(() => (helping = this.#help(helper)), () => {});
    try {
      await this.#help(pitbook);
      await helping;
    } finally {
      helper?.close();
    }
    memory.write(PAGES_KEY, this.#passed);
  }

  // Two gazettes at a time, so that the worker needn't wait while the next is fetched.
  async #help(pitbook) {
    const work = async () => {
      while (this.#waiting.length) await Promise.all(this.#waiting.shift().map((path) => this.#check(pitbook, path)));
    };
    await Promise.all([work(), work()]);
  }

  // Nothing is held against a site that a cache on the way may have caused.
  async #check(pitbook, path) {
    let findings = await this.#findingsOn(pitbook, path, { pastCaches: false });
    if (findings?.length !== 0) findings = await this.#findingsOn(pitbook, path, { pastCaches: true });
    if (findings) this.compared++;
    this.#found.push(...(findings ?? [{ sort: "caution", text: say("page_missing", { file: path }) }]));
    this.#onProgress(++this.#done, this.#total);
  }

  // Null if the file cannot be loaded.
  async #findingsOn(pitbook, path, options) {
    const content = await siteFile(path, options).then((response) => response.text()).catch(() => null);
    if (content === null) return null;
    const digest = await pitbook.call("site_digest", [path, content]);
    let findings = [];
    if (!this.#passedBefore.has(digest)) {
      const [words, signposts] = path.endsWith(".html") ? wordsOfPage(content) : [content, ""];
      findings = await pitbook.call("site_gazette", [path, words, signposts]);
    }
    if (!findings.length) this.#passed.push(digest);
    return findings;
  }
}
