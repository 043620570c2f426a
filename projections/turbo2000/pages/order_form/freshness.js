// Whether this page is still the one that the site has. A tab can stay open for weeks.

const PAGE_DATA = byId("page-data").textContent;
const PAGE_IS_GONE = "gone";
// A tap permits mail links and downloads for about five seconds.
const PATIENCE_IN_MS = 3000;
// A probe is this page in a hidden frame, opened only to tell its parent what data it has.
const PROBE_QUERY = "?probe";
const isProbe = isFromDisk && location.search === PROBE_QUERY && parent !== window;

// Gives the data of the page that the site has now, or null if the site cannot be asked.
async function pageDataOnSite() {
  try {
    // Asking whether the page was modified would miss a change within the same second.
    const response = await fetch(location.href, { cache: "reload" });
    if (response.status === 404) return PAGE_IS_GONE;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById("page-data")?.textContent ?? null;
  } catch {
    return null;
  }
}

// Gives the data of the page that is on disk now, or null if it doesn't answer.
// A page may not fetch a file, but it can open it in a frame, which then answers.
function pageDataOnDisk() {
  return new Promise((resolve) => {
    const frame = element("iframe", { hidden: true, src: new URL(PROBE_QUERY, location.href) });
    const timer = setTimeout(() => finish(null), PATIENCE_IN_MS);

    function onMessage(event) {
      if (event.source === frame.contentWindow) finish(event.data);
    }

    function finish(pageData) {
      clearTimeout(timer);
      removeEventListener("message", onMessage);
      frame.remove();
      resolve(pageData);
    }

    addEventListener("message", onMessage);
    document.body.append(frame);
  });
}

function answerProbe() {
  parent.postMessage(PAGE_DATA, "*");
}

// Knows whether this page is out of date, and calls `onNews` when that changes.
class Freshness {
  // The site's latest answer.
  #pageData = PAGE_DATA;
  // A later round that has a stored move, though the site has not got there.
  // A campaign can go back to a backup, so the site's word counts for more than a stored move.
  #disprovedRound;

  constructor(checker, onNews) {
    this.checker = checker;
    this.onNews = onNews;
  }

  // Says in words why this page is stale. It is empty if nothing shows that.
  get objection() {
    if (this.#pageData === PAGE_IS_GONE) return say("page_gone");
    if (this.#pageData !== PAGE_DATA) {
      const { round } = JSON.parse(this.#pageData);
      return say(isLaterRound(round, data.round) ? "round_over" : "page_changed", { round: data.round });
    }
    const laterRound = laterStoredRound();
    if (laterRound && laterRound !== this.#disprovedRound) return say("round_over", { round: data.round });
    if (this.checker.state === "ahead") return say("site_ahead", { round: data.round });
    return "";
  }

  // Asks the site, and returns whether it answered.
  async check() {
    const laterRound = laterStoredRound();
    const pageData = await (isFromDisk ? pageDataOnDisk() : pageDataOnSite());
    if (pageData === null) return false;
    const earlierObjection = this.objection;
    this.#pageData = pageData;
    this.#disprovedRound = laterRound;
    if (this.objection !== earlierObjection) this.onNews();
    return true;
  }

  // Asks the site as `check` does, but doesn't keep the player waiting for a slow network.
  checkQuickly() {
    const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_IN_MS, false));
    return Promise.race([this.check(), timeout]);
  }

  // Reloads a page that the browser took from its cache, if the site has a newer one.
  async checkOnOpening() {
    if (isFromDisk && !laterStoredRound()) return;
    await this.check();
    const isOutdated = ![PAGE_DATA, PAGE_IS_GONE].includes(this.#pageData);
    // If reloading has not helped once, it would go on for ever.
    const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    if (isOutdated && !wasReloaded) location.reload();
  }
}

// Shows the objection at the top, and again next to the sheet.
function showObjection(objection) {
  for (const notice of all(".stale", document)) {
    notice.hidden = !objection;
    showText(notice.querySelector("strong"), objection);
  }
}
