// Copy, Save and Mail. They hand out the sheet that is shown, or nothing.

// Mail programs on Windows cut a longer link short, and say nothing.
const LONGEST_LINK = 1900;
const SECOND_TAP_IN_MS = 30_000;
// A mail address within other text. It has no spaces, brackets or separators, and ends in a letter or a digit.
const ADDRESS_IN_TEXT = /[^\s<>,;:()[\]"]+@[^\s<>,;:()[\]"]*[\p{L}\p{N}]/u;
// The game master's address. It is empty if his contact line has none.
const ADDRESS = data.contact.match(ADDRESS_IN_TEXT)?.[0] ?? "";

function showStatus(text) {
  byId("status").textContent = text;
}

// Empties the sheet, and switches Copy, Save and Mail off.
function offerNothing() {
  field(form, "sheet").value = "";
  field(form, "copy").disabled = true;
  for (const link of [byId("save"), byId("mail")]) {
    link.removeAttribute("href");
    link.setAttribute("aria-disabled", "true");
  }
  showStatus(say("not_ready"));
}

// Shows the sheet, and switches Copy, Save and Mail on. A sheet that is too long for a mail link has to be pasted.
function offer({ team, sheet }, isUnchecked) {
  field(form, "sheet").value = sheet;
  field(form, "copy").disabled = false;
  // Mail wants CR LF at the end of each line.
  const encodedSheet = encodeURIComponent(sheet).replaceAll("%0A", "%0D%0A");

  const saveLink = byId("save");
  saveLink.download = `${team}-${data.round.replace("/", "-")}.txt`;
  saveLink.href = `data:text/plain;charset=utf-8,${encodedSheet}`;
  saveLink.removeAttribute("aria-disabled");

  const recipient = encodeURIComponent(ADDRESS).replace("%40", "@");
  const subject = encodeURIComponent(`${team} ${data.round}`);
  const emptyMail = `mailto:${recipient}?subject=${subject}`;
  const mailWithSheet = `${emptyMail}&body=${encodedSheet}`;
  const isTooLong = mailWithSheet.length > LONGEST_LINK;
  const mailLink = byId("mail");
  mailLink.href = isTooLong ? emptyMail : mailWithSheet;
  mailLink.removeAttribute("aria-disabled");

  const notes = [];
  if (isUnchecked) notes.push(say("unchecked"));
  if (isTooLong) notes.push(say("long_mail"));
  if (!ADDRESS) notes.push(say("no_address"));
  showStatus(notes.join(" "));
}

// Copies a sheet that is still on its way, and returns whether that worked. Safari takes it only during the tap.
async function copyWhenKnown(comingSheet) {
  const blob = comingSheet.then((sheet) => {
    if (!sheet) throw new Error("There is no sheet.");
    return new Blob([sheet], { type: "text/plain" });
  });
  // Not every browser gets as far as waiting for it.
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return copyPlainly(await comingSheet);
  }
}

// Copies in an older browser, or on plain http, where there is no clipboard API.
async function copyPlainly(sheet) {
  if (!sheet) return false;
  try {
    await navigator.clipboard.writeText(sheet);
    return true;
  } catch {
    field(form, "sheet").select();
    return document.execCommand("copy");
  }
}

// Does the work of Copy, Save and Mail. Each first asks the site whether this page is still current.
class Sender {
  // Whether the site answered when it was last asked.
  #isConfirmed = false;
  // The link whose tap ran out while the site was asked. Its next tap needs no more asking.
  #cleared = { link: null, until: 0 };

  constructor(freshness, onChange) {
    this.freshness = freshness;
    this.onChange = onChange;
  }

  async copy() {
    const comingSheet = this.#currentSheet();
    const isCopied = await copyWhenKnown(comingSheet);
    if (await comingSheet) this.#report(isCopied ? "copied" : "selected");
  }

  async save() {
    const link = byId("save");
    const sheet = await this.#currentSheet(link);
    if (!sheet || !this.#mayFollow(link)) return;
    download(link.download, sheet, "text/plain");
    this.#report(null);
  }

  async mail() {
    const link = byId("mail");
    const comingSheet = this.#currentSheet(link);
    let outcome = null;
    const mustBePasted = link.href && !link.href.includes("&body=");
    if (mustBePasted) {
      const isCopied = await copyWhenKnown(comingSheet);
      outcome = isCopied ? "paste_it" : "selected";
    }
    if (!(await comingSheet) || !this.#mayFollow(link)) return;
    element("a", { href: link.href }).click();
    this.#report(outcome);
  }

  // Gives the sheet, which is empty if it must not be handed out.
  async #currentSheet(link = null) {
    // A field may have changed without an event.
    this.onChange();
    if (!field(form, "sheet").value) return "";
    if (!this.#isCleared(link)) {
      showStatus(say("asking_site"));
      this.#isConfirmed = await this.freshness.checkQuickly();
      this.onChange();
    }
    return field(form, "sheet").value;
  }

  #isCleared(link) {
    return link === this.#cleared.link && Date.now() < this.#cleared.until;
  }

  // Says whether the browser still counts the tap. If not, it asks the player for another.
  #mayFollow(link) {
    const hasRunOut = navigator.userActivation?.isActive === false;
    if (hasRunOut && !this.#isCleared(link)) {
      this.#cleared = { link, until: Date.now() + SECOND_TAP_IN_MS };
      showStatus(say("tap_again", { button: link.textContent }));
      return false;
    }
    this.#cleared = { link: null, until: 0 };
    return true;
  }

  // Says what came of a button, and whether the site could be asked. Without an outcome, the notes of `offer` stay.
  #report(outcome) {
    const sentences = [outcome ? say(outcome) : byId("status").textContent];
    if (!this.#isConfirmed) sentences.push(say("unconfirmed", { round: data.round }));
    showStatus(sentences.join(" ").trim());
  }
}

function listenToSending(freshness, onChange) {
  const sender = new Sender(freshness, onChange);
  field(form, "copy").onclick = () => sender.copy();
  // Returning false keeps the browser from following the link before the site has answered.
  byId("save").onclick = () => {
    sender.save();
    return false;
  };
  byId("mail").onclick = () => {
    sender.mail();
    return false;
  };
}
