// The pages work without this file. It only avoids a full reload: it fetches the page that the
// server would have sent, and swaps the new results in.
"use strict";

const TYPING_PAUSE_MS = 120;
const PROGRESS_EVERY_MS = 250;

const byId = (id) => document.getElementById(id);

/** The address to which a form would be sent. */
function addressOf(form) {
  const address = new URL(form.action);
  for (const [name, value] of new FormData(form)) {
    if (value !== "") address.searchParams.set(name, value);
  }
  return address;
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  }
}

/** Shows the results of the page at `address`. Returns that page and its final address, or null. */
async function show(address, options) {
  let response;
  let trouble = "";
  let page = null;
  try {
    response = await fetch(address, options);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status === 401) {
      trouble = "heads was started again, with a new token. Open the link that it printed.";
    } else if (!page.getElementById("results")) {
      trouble = "heads could not answer. Its terminal may say why.";
    }
  } catch {
    if (options.signal?.aborted) return null;
    trouble = "heads does not answer. Run “heads serve” again, and open the link that it prints.";
  }
  byId("trouble").textContent = trouble;
  byId("trouble").hidden = !trouble;
  if (trouble) return null;
  byId("results").replaceWith(page.getElementById("results"));
  showLocalTimes();
  const gist = byId("results").querySelector("[data-announce], h2");
  byId("announcement").textContent = gist?.textContent ?? "";
  return { page, url: response.url };
}

/** Selects `value`, even if the menu no longer offers it, as when a project's folder is gone. */
function choose(select, value, options) {
  if (options) select.replaceChildren(...options);
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
  select.value = value;
}

function filterAsTyped(form) {
  const search = form.elements.search;
  let timer, request, lastField;
  let shown = location.search;
  const load = async (address) => {
    clearTimeout(timer);
    request?.abort();
    request = new AbortController();
    const answer = await show(address, { signal: request.signal });
    if (!answer) return false;
    shown = address.search;
    // A project may bring clients of its own, and has one account at a time.
    for (const select of form.querySelectorAll("select")) {
      const fresh = answer.page.querySelector(`select[name=${select.name}]`);
      if (!fresh || fresh.textContent === select.textContent) continue;
      choose(select, select.value, [...fresh.options]);
    }
    return true;
  };
  // Each choice is a step for Back, and so is a whole search, however many keys it took.
  const apply = async (field) => {
    const address = addressOf(form);
    if (!(await load(address)) || address.search === location.search) return;
    if (field === search && lastField === search) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    lastField = field;
  };
  // Half a path is no folder, so a typed one counts once it is whole. It then joins the menu.
  const { folder, project } = form.elements;
  folder.addEventListener("change", () => {
    if (folder.value.trim() === "") return;
    choose(project, folder.value.trim());
    folder.value = "";
    apply(project);
  });
  form.addEventListener("input", ({ target }) => {
    if (target === folder) return;
    clearTimeout(timer);
    timer = setTimeout(apply, target === search ? TYPING_PAUSE_MS : 0, target);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply(search);
  });
  // After Back or Forward, the form and the results follow the address.
  window.addEventListener("popstate", () => {
    lastField = null;
    const address = new URL(location);
    for (const select of form.querySelectorAll("select")) {
      choose(select, address.searchParams.get(select.name) ?? "");
    }
    if (search) search.value = address.searchParams.get("search") ?? "";
    clearTimeout(timer);
    request?.abort();
    if (address.search !== shown) load(address);
  });
  if (!search) return;
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
}

function checkWithProgress(form) {
  const button = form.querySelector("button");
  const bar = form.querySelector("progress");
  const words = byId("progress");
  const headers = { Authorization: `Bearer ${new URL(form.action).searchParams.get("token")}` };
  // A disabled button would lose the keyboard's focus.
  const isBusy = () => button.ariaDisabled === "true";
  const setBusy = (busy) => {
    button.ariaDisabled = String(busy);
    bar.removeAttribute("value");
    bar.hidden = !busy;
    words.textContent = busy ? "Starting…" : "";
  };
  /** Shows the progress for as long as `goesOn` says so. */
  const watch = async (goesOn) => {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS));
      const now = await fetch("/computer/progress", { headers })
        .then((response) => response.json())
        .catch(() => ({}));
      if (!goesOn(now)) return;
      if (!now.accounts) continue;
      const servers = now.servers ? `, ${now.servers_done} of ${now.servers} servers` : "";
      words.textContent = `${now.accounts_done} of ${now.accounts} accounts${servers}`;
      bar.max = now.accounts + now.servers;
      bar.value = now.accounts_done + now.servers_done;
    }
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy()) return;
    setBusy(true);
    watch(isBusy);
    const answer = await show(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    if (answer) history.replaceState(null, "", answer.url);
    setBusy(false);
  });
  // The page was loaded during a check that another load of it had started.
  if (byId("running")) {
    setBusy(true);
    watch((now) => now.running)
      .then(() => show(location.href, {}))
      .then(() => setBusy(false));
  }
}

showLocalTimes();
if (byId("filters")) filterAsTyped(byId("filters"));
if (byId("check")) checkWithProgress(byId("check"));
