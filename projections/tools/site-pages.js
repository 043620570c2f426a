// Reads the site's own gazettes as this browser would show them, for Pitbook to compare.
"use strict";

const UNREAD = "script, style, svg, template, title, [hidden]";
const SIGNPOSTS = "nav, footer, header a";
const INLINE = "a, b, em, font, i, span, strong, wbr";

// Returns two texts: the page's visible words, and those of its menu and footer.
function wordsOfPage(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  const isHidden = ({ style }) => style.display === "none" || style.visibility === "hidden";
  const hiddenByStyle = [...body.querySelectorAll("[style]")].filter(isHidden);
  for (const node of [...body.querySelectorAll(UNREAD), ...hiddenByStyle]) node.remove();
  const signposts = [...body.querySelectorAll(SIGNPOSTS)];
  signposts.forEach((node) => node.remove());
  // Each block ends a line, but the cells of a row stay in one.
  for (const block of body.querySelectorAll(`:not(${INLINE})`)) block.append(block.matches("td, th, dt") ? " " : "\n");
  return [body.textContent, signposts.map((node) => node.textContent).join(" ")];
}

const PAGES_KEY = `pages ${siteRoot.pathname}`;
// Below that, starting a second worker takes longer than it saves.
const MANY_GAZETTES = 40;
const MOST_CAUTIONS_SHOWN = 3;

// Fetches every gazette of the site, has Pitbook compare it with the log, and collects the findings.
class SitePages {
  compared = 0;
  #log;
  #onProgress;
  // The digests of files that were in order on the last visit, and of those that are now.
  #passedBefore;
  #passed = [];
  #findings = [];
  // For each gazette that is still to be compared, the paths of its page and its text file.
  #waiting = [];
  #done = 0;
  #total = 0;

  constructor(log, { isWhole }, onProgress) {
    this.#log = log;
    this.#onProgress = onProgress;
    this.#passedBefore = new Set(isWhole ? [] : memory.read(PAGES_KEY));
  }

  // All faults, but only a few cautions: a host that changes every page would fill the screen.
  get findings() {
    const faults = this.#findings.filter(({ sort }) => sort === "fault");
    const cautions = this.#findings.filter(({ sort }) => sort === "caution");
    const shown = [...faults, ...cautions.slice(0, MOST_CAUTIONS_SHOWN)];
    const leftOut = cautions.length - MOST_CAUTIONS_SHOWN;
    if (leftOut > 0) shown.push({ sort: "caution", text: say("more_files", { count: grouped(leftOut) }) });
    return shown;
  }

  async compare(pitbook) {
    this.#waiting = await pitbook.call("site_paths");
    this.#total = this.#waiting.flat().length;
    const newGazettes = (this.#total - this.#passedBefore.size) / 2;
    const needsSecondWorker = newGazettes > MANY_GAZETTES && navigator.hardwareConcurrency > 1;
    const secondWorker = needsSecondWorker ? new Pitbook() : null;
    // It joins in once it has opened the log. If it fails or is too late for that, nobody waits for it.
    let secondWorkersShare = null;
    const joinIn = () => {
      secondWorkersShare = this.#compareWaiting(secondWorker);
    };
    secondWorker?.call("open", ["log.zip", this.#log.zip, lang]).then(joinIn, () => {});
    try {
      await this.#compareWaiting(pitbook);
      await secondWorkersShare;
    } finally {
      secondWorker?.close();
    }
    memory.write(PAGES_KEY, this.#passed);
  }

  // Compares gazettes until none is left. It takes two at a time, so that the worker has one to
  // compare while the next is fetched.
  async #compareWaiting(pitbook) {
    const compareInTurn = async () => {
      while (this.#waiting.length) {
        const paths = this.#waiting.shift();
        await Promise.all(paths.map((path) => this.#compareFile(pitbook, path)));
      }
    };
    await Promise.all([compareInTurn(), compareInTurn()]);
  }

  // Compares one file. If anything is wrong, it tries again past the caches, which may be the cause.
  async #compareFile(pitbook, path) {
    let findings = await this.#findingsOn(pitbook, path, { pastCaches: false });
    if (findings === null || findings.length) findings = await this.#findingsOn(pitbook, path, { pastCaches: true });
    if (findings === null) {
      this.#findings.push({ sort: "caution", text: say("page_missing", { file: path }) });
    } else {
      this.#findings.push(...findings);
      this.compared += 1;
    }
    this.#done += 1;
    this.#onProgress(this.#done, this.#total);
  }

  // Returns the findings on a file, or null if it cannot be loaded.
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
