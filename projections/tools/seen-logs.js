// What this browser remembers of the logs that it has verified: by campaign, and by site.
"use strict";

const SITE_KEY = `site ${siteRoot.pathname}`;

class SeenLogs {
  #log;
  #keys;

  // A log without a name is this site's own.
  constructor(log) {
    this.#log = log;
    this.#keys = { ...(log.name ? {} : { site: SITE_KEY }), log: `log ${log.seals.first}` };
  }

  get #remembered() {
    return Object.fromEntries(Object.entries(this.#keys).map(([place, key]) => [place, memory.read(key)]));
  }

  get verifiedSeal() {
    const { site, log } = this.#remembered;
    return (site ?? log)?.seal ?? null;
  }

  // Compares a sound log with the memory. It takes the place of that only if nothing is amiss.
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
