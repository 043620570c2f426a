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

// Any number of workers can `help`. Each takes the next round that is not done.
class SitePages {
  findings = [];
  done = 0;
  #waiting;

  constructor(onProgress) {
    const rounds = new Map();
    for (const [path, ...edition] of data.gazettes) {
      rounds.set(`${edition}`, [...(rounds.get(`${edition}`) ?? []), [path, ...edition]]);
    }
    this.#waiting = [...rounds.values()];
    this.onProgress = onProgress;
  }

  // Two at a time, so that the worker needn't wait while the next is fetched.
  async help(pitbook) {
    const work = async () => {
      while (this.#waiting.length) {
        const files = await Promise.all(this.#waiting.shift().map((file) => this.#read(file)));
        await Promise.all(files.filter(Boolean).map((file) => this.#compare(pitbook, file)));
      }
    };
    await Promise.all([work(), work()]);
  }

  async #read([path, round, edition]) {
    try {
      const text = await (await siteFile(path)).text();
      return [path, round, edition, ...(path.endsWith(".html") ? wordsOfPage(text) : [text, ""])];
    } catch {
      this.findings.push({ sort: "caution", text: say("page_missing", { file: path }) });
      return null;
    }
  }

  async #compare(pitbook, file) {
    const fault = await pitbook.call("site_gazette", file);
    if (fault) this.findings.push({ sort: "fault", text: fault });
    this.onProgress(++this.done, data.gazettes.length);
  }
}
