// Saves an expert's answers without a page load, and through a dropped connection.
// Without this script the same forms post as usual.

const RETRY_MS = 2000;
const TIMEOUT_MS = 10000;
const TYPING_MS = 600;
const KEY = `fuzzyweb-unsaved:${location.pathname.split("/")[2]}`;

const element = (id) => document.getElementById(id);
let unsaved = recall(KEY) ?? [];
let sending = false;
let typing;

// What is not yet acknowledged outlives the tab, where the browser allows that.
function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    if (value.length) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // An answer is still retried for as long as the page is open.
  }
}

function say(state) {
  const status = element("status");
  if (!status || status.className === "sheet failed") return;
  status.textContent = status.dataset[state];
  status.className = `sheet ${state}`;
}

function queue(form, fields) {
  const address = form.getAttribute("action");
  const body = new URLSearchParams(fields);
  // Of a comment that is still being typed, only the latest text needs to go.
  const last = unsaved.at(-1);
  if (last?.address === address && isComment(last) && !(sending && unsaved.length === 1)) {
    body.set("shown", new URLSearchParams(unsaved.pop().body).get("shown"));
  }
  unsaved.push({ address, body: String(body) });
  remember(KEY, unsaved);
  // The next change is made to this text, and so is no conflict with it.
  if (body.has("comment")) form.elements.shown.value = JSON.stringify({ comment: body.get("comment").trim() });
}

function isComment({ body }) {
  return new URLSearchParams(body).get("answer") === "comment";
}

function save(form, fields) {
  queue(form, fields);
  send();
}

async function send() {
  if (sending || !unsaved.length) return;
  sending = true;
  say("saving");
  try {
    const { address, body } = unsaved[0];
    const request = { method: "POST", body: new URLSearchParams(body), keepalive: body.length < 60000 };
    const reply = await fetch(address, { ...request, signal: AbortSignal.timeout?.(TIMEOUT_MS) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // A proxy's or a hotel's page is no acknowledgement.
    if (!page.getElementById("screen")) throw new Error(`Unexpected reply: ${reply.status}`);
    const sent = unsaved.shift();
    remember(KEY, unsaved);
    // Someone who may still be typing keeps their page, unless there is a problem to show.
    const isQuiet = isComment(sent) && reply.redirected && new URL(reply.url).pathname === address;
    if (!unsaved.length) isQuiet ? showStatus(page) : show(page, reply.url);
  } catch {
    say("failed");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  sending = false;
  send();
}

function showStatus(page) {
  element("status")?.replaceChildren(...(page.getElementById("status")?.childNodes ?? []));
  element("status")?.setAttribute("class", "sheet");
}

function show(page, address) {
  const samePage = new URL(address).pathname === location.pathname;
  if (!element("status")) return location.reload();
  const focused = samePage && document.activeElement.id;
  const scrolled = element("matrix")?.scrollLeft;

  element("screen").replaceWith(page.getElementById("screen"));
  showStatus(page);
  history[samePage ? "replaceState" : "pushState"](null, "", address);
  element("screen").className = "arriving";

  if (scrolled && element("matrix")) element("matrix").scrollLeft = scrolled;
  (element(focused) ?? document.querySelector("h1")).focus({ preventScroll: true });
  if (!samePage) scrollTo(0, 0);
  document.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
}

function preview(choice) {
  if (choice?.dataset.sentence) element("sentence").textContent = choice.dataset.sentence;
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("saves" in form.dataset)) return;
  event.preventDefault();
  const fields = new FormData(form);
  if (submitter?.name) fields.set(submitter.name, submitter.value);
  if (submitter?.matches(".choice")) {
    for (const choice of form.querySelectorAll(".choice")) choice.setAttribute("aria-pressed", choice === submitter);
    preview(submitter);
  }
  save(form, fields);
});

document.addEventListener("input", ({ target }) => {
  if (target.name !== "comment") return;
  const fields = new FormData(target.form);
  fields.set("answer", "comment");
  queue(target.form, fields);
  say("saving");
  clearTimeout(typing);
  typing = setTimeout(send, TYPING_MS);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".matrix select")) {
    save(target.form, { round: target.form.elements.round.value, [target.name]: target.value });
  }
});

document.addEventListener("focusin", ({ target }) => preview(target));
document.addEventListener("pointermove", ({ target, pointerType }) => {
  if (pointerType === "mouse") preview(target.closest?.(".choice"));
});

// Keys act only while the focus is within the question.
document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".question");
  if (!form || event.target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  const choices = [...form.querySelectorAll(".choice")];
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key] * (document.dir === "rtl" ? -1 : 1);
  if (direction) {
    const at = choices.indexOf(event.target);
    choices[at < 0 ? (choices.length - 1) / 2 + direction : at + direction]?.focus();
    event.preventDefault();
  } else if (/^[bs]$/i.test(event.key) && !event.repeat) {
    form.querySelector(`[data-key="${event.key.toLowerCase()}"]`)?.click();
  }
});

addEventListener("popstate", () => location.reload());
addEventListener("pagehide", send);
send();
