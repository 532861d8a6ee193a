// Asking the server, and keeping the catalogue in step with it.

const POLL_MS = 1000;
const BUSY_POLL_MS = 250;

const apiAddress = (name, query) => `./_report/${name}?${new URLSearchParams(query)}`;

async function request(target, options) {
  const response = await fetch(target, options).catch(() => {
    throw new Error("The server does not answer. Start castlist serve again, and open its new address.");
  });
  if (!response.ok) throw new Error((await response.text()).replace(/^./, (letter) => letter.toUpperCase()));
  return response;
}

const ask = async (name, query) => (await request(apiAddress(name, query))).json();
const tell = async (name, body) => (await request(apiAddress(name), { method: "POST", body: JSON.stringify(body) })).json();

/** Gives a function that runs each task once those before it have ended. */
function inTurn() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}

let revision;
/** What the server last said of its follow-up: `is_spreading`, and its `notices`. */
let followUp = { notices: [] };
const syncing = inTurn();

function merged(entries, changed, ids, keyOf, order) {
  const gone = new Set(ids);
  return ids.length ? [...entries.filter((one) => !gone.has(keyOf(one))), ...changed].sort(order) : entries;
}

function takeChanges({ lists, keys, videos }) {
  const changed = unpacked(lists);
  catalogue = revision === undefined ? changed : {
    ...changed,
    names: merged(catalogue.names, changed.names, keys, (one) => one.key, (a, b) => b.on_air_s - a.on_air_s),
    videos: merged(catalogue.videos, changed.videos, videos, (one) => one.id, (a, b) => (a.id < b.id ? -1 : 1)),
  };
  for (const id of videos) loadedVideos.delete(id);
}

/** Takes in what has changed, here, in another tab or by a command. True if anything has. */
async function sync() {
  const isNew = await syncing(async () => {
    const changes = await ask("changes", revision === undefined ? {} : { since: revision });
    if (changes.lists) takeChanges(changes);
    ({ revision } = followUp = changes);
    showEffects(changes.effects);
    return Boolean(changes.lists);
  });
  if (isNew) refresh();
  return isNew;
}

async function poll() {
  let isNew = false;
  try {
    isNew = !document.hidden && await sync();
    if (!document.hidden) showBanner();
  } catch (error) {
    showBanner(error);
  }
  setTimeout(poll, isNew || followUp.is_spreading ? BUSY_POLL_MS : POLL_MS);
}

/** Says so while the server cannot be reached, or its follow-up has failed. */
function showBanner(error) {
  const text = error?.message ?? followUp.notices.find((notice) => notice.startsWith("Error"));
  const banner = document.getElementById("banner");
  if (banner?.textContent === text) return;
  banner?.remove();
  if (text) main.before(h("p.notice", { id: "banner", role: "alert" }, text));
}
