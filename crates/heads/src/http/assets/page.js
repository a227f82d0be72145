// Both pages work without this file. It only avoids a full reload: it fetches the page that the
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

/** Shows the results of the page at `address`, and returns that page, or null if it did not load. */
async function show(address, signal) {
  let trouble = "";
  let page = null;
  try {
    const response = await fetch(address, { signal });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status === 401) {
      trouble = "heads was started again, with a new token. Open the link that it printed.";
    } else if (!page.getElementById("results")) {
      trouble = "heads could not answer. Its terminal may say why.";
    }
  } catch {
    if (signal?.aborted) return null;
    trouble = "heads does not answer. Run “heads serve” again, and open the link that it prints.";
  }
  byId("trouble").textContent = trouble;
  byId("trouble").hidden = !trouble;
  if (trouble) return null;
  byId("results").replaceWith(page.getElementById("results"));
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleTimeString();
  }
  const gist = byId("results").querySelector("[data-announce], h2");
  byId("announcement").textContent = gist?.textContent ?? "";
  return page;
}

function filterAsTyped(form) {
  let timer, request;
  const apply = async () => {
    clearTimeout(timer);
    request?.abort();
    request = new AbortController();
    const address = addressOf(form);
    const page = await show(address, request.signal);
    if (!page) return;
    history.replaceState(null, "", address);
    // A project may bring clients of its own, and has one account at a time.
    for (const select of form.querySelectorAll("select")) {
      const fresh = page.querySelector(`select[name=${select.name}]`);
      if (!fresh || fresh.textContent === select.textContent) continue;
      const chosen = select.value;
      select.replaceChildren(...fresh.options);
      select.value = chosen;
    }
  };
  form.addEventListener("input", (event) => {
    clearTimeout(timer);
    timer = setTimeout(apply, event.target.type === "search" ? TYPING_PAUSE_MS : 0);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    form.elements.search.focus();
    form.elements.search.select();
  });
}

function checkWithProgress(form) {
  const button = form.querySelector("button");
  const bar = form.querySelector("progress");
  const words = byId("progress");
  const headers = { Authorization: `Bearer ${form.elements.token.value}` };
  // A disabled button would lose the keyboard's focus.
  const isBusy = () => button.ariaDisabled === "true";
  const watch = async () => {
    while (isBusy()) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS));
      const now = await fetch("/computer/progress", { headers })
        .then((response) => response.json())
        .catch(() => ({}));
      if (!isBusy() || !now.accounts) continue;
      const servers = now.servers ? `, ${now.servers_done} of ${now.servers} servers` : "";
      words.textContent = `${now.accounts_done} of ${now.accounts} accounts${servers}`;
      bar.max = now.accounts + now.servers;
      bar.value = now.accounts_done + now.servers_done;
    }
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy()) return;
    button.ariaDisabled = "true";
    bar.removeAttribute("value");
    bar.hidden = false;
    words.textContent = "Starting each account’s CLI…";
    watch();
    await show(addressOf(form));
    button.ariaDisabled = "false";
    bar.hidden = true;
    words.textContent = "";
  });
}

if (byId("filters")) filterAsTyped(byId("filters"));
if (byId("check")) checkWithProgress(byId("check"));
