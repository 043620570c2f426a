// Copy, Save and Mail. They hand out the sheet that is shown, or nothing.

// Mail programs on Windows cut a longer link short, and say nothing.
const LONGEST_LINK = 1900;
const ADDRESS = data.contact.match(/[^\s<>,;:()[\]"]+@[^\s<>,;:()[\]"]*[\p{L}\p{N}]/u)?.[0] ?? "";

const tell = (text) => (byId("status").textContent = text);

function offerNothing() {
  field(form, "sheet").value = "";
  field(form, "copy").disabled = true;
  for (const link of [byId("save"), byId("mail")]) {
    link.removeAttribute("href");
    link.setAttribute("aria-disabled", "true");
  }
  tell(say("not_ready"));
}

function offer({ team, sheet }, isUnchecked) {
  const [save, mail] = [byId("save"), byId("mail")];
  const text = encodeURIComponent(sheet).replaceAll("%0A", "%0D%0A");
  const letter = `mailto:${encodeURIComponent(ADDRESS).replace("%40", "@")}?subject=${encodeURIComponent(`${team} ${data.round}`)}`;
  const whole = `${letter}&body=${text}`;
  field(form, "sheet").value = sheet;
  save.download = `${team}-${data.round.replace("/", "-")}.txt`;
  save.href = `data:text/plain;charset=utf-8,${text}`;
  mail.href = whole.length > LONGEST_LINK ? letter : whole;
  [save, mail].forEach((link) => link.removeAttribute("aria-disabled"));
  field(form, "copy").disabled = false;
  const notes = [isUnchecked && "unchecked", whole.length > LONGEST_LINK && "long_mail", !ADDRESS && "no_address"];
  tell(notes.filter(Boolean).map((key) => say(key)).join(" "));
}

async function copy(done) {
  const sheet = field(form, "sheet");
  sheet.select();
  // A page on plain http has no clipboard API.
  const copied = await navigator.clipboard?.writeText(sheet.value).then(() => true, () => false);
  tell(say(copied || document.execCommand("copy") ? done : "selected"));
}

// `update` runs first, in case a field has changed without an event.
function listenToSending(update) {
  const isReady = () => (update(), !field(form, "copy").disabled);
  field(form, "copy").onclick = () => void (isReady() && copy("copied"));
  byId("save").onclick = isReady;
  byId("mail").onclick = () => {
    if (!isReady()) return false;
    if (!byId("mail").href.includes("&body=")) copy("paste_it");
  };
}
