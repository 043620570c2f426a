// What this browser remembers of the logs that it has verified: by campaign, and by site.
"use strict";

const SITE_KEY = `site ${siteRoot.pathname}`;

class SeenLogs {
  #log;
  // Where the memory has the log last seen on this site, and the last copy of the same log.
  #keys;

  // A log without a name is this site's own.
  constructor(log) {
    this.#log = log;
    const logKey = `log ${log.seals.first}`;
    this.#keys = log.name ? { log: logKey } : { site: SITE_KEY, log: logKey };
  }

  get #remembered() {
    return Object.fromEntries(Object.entries(this.#keys).map(([place, key]) => [place, memory.read(key)]));
  }

  // The last seal that this browser has verified, or null.
  get verifiedSeal() {
    const { site, log } = this.#remembered;
    return (site ?? log)?.seal ?? null;
  }

  // Compares a sound log with those seen before. If nothing is amiss, it remembers this one instead.
  async recall(pitbook) {
    const today = new Date().toISOString().slice(0, 10);
    const { findings, confirmed, now } = await pitbook.call("recall", [this.#remembered, today, this.#log.isSettled]);
    const checked = confirmed ? [confirmed] : [];
    if (!findings.length) {
      const isStored = Object.values(this.#keys).every((key) => memory.write(key, now));
      checked.push(say(isStored ? "will_remember" : "cannot_remember"));
    }
    return { findings, checked };
  }

  forget() {
    for (const key of Object.values(this.#keys)) memory.write(key, null);
    location.reload();
  }
}
