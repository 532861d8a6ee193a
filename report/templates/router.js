// Shows the view that the address names, so that every view can be linked to and the Back button works.

const main = document.querySelector("main");
const search = document.getElementById("search");
const here = () => new URLSearchParams(location.hash.slice(1));
const isList = (place) => !place.has("video") && !place.has("name");
let view = {};
let latest;
let shownHash; // after Back the address changes first, and the view a moment later

/** Changes some parts of the address, with no new step in the history. */
function noteInAddress(parts) {
  history.replaceState(history.state, "", address({ ...Object.fromEntries(here()), ...parts }));
  shownHash = location.hash;
}

/** Keeps the place in the view with its step of the history, for when Back leads to it. */
function notePosition(link) {
  if (main.hasAttribute("aria-busy") || location.hash !== shownHash) return;
  const lists = [...main.querySelectorAll("[data-list]")];
  earlierLengths = Object.fromEntries(lists.map((list) => [list.dataset.list, list.children.length]));
  history.replaceState({ lengths: earlierLengths, top: scrollY, link: link ?? history.state?.link }, "");
}

async function build(place) {
  earlierLengths = history.state?.lengths ?? {};
  try {
    if (place.has("video")) return await videoView(place.get("video"));
    if (place.has("name") || place.has("list") || place.get("q")) await loadRest();
    if (place.has("name")) return await nameView(place.get("name"));
    return (await served.viewOf?.(place)) ?? listsView(place.get("list"), place.get("q") ?? "");
  } catch (error) {
    return { content: h("p.notice", { role: "alert" }, error.message) };
  }
}

/** Builds the view, and puts it in the old one's place unless another was asked for meanwhile. */
async function replaceView(put) {
  const place = (latest = here());
  const next = await build(place);
  if (place !== latest) return next.close?.();
  main.removeAttribute("aria-busy");
  view.close?.();
  view = next;
  put(main, view.content);
  view.goTo?.(place);
  return place;
}

async function show() {
  shownHash = location.hash;
  if (view.video === here().get("video")) {
    main.removeAttribute("aria-busy");
    return view.goTo((latest = here()));
  }
  main.setAttribute("aria-busy", true);
  const position = history.state;
  const place = await replaceView(fill);
  if (!place) return;
  document.title = view.title ? `${view.title} · castlist` : "castlist";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === address({ list: place.get("list") }) ? "page" : "false");
  }
  if (document.activeElement === search && isList(place) && search.value === (place.get("q") ?? "")) return;
  search.value = place.get("q") ?? "";
  const link = [...main.querySelectorAll("a")].find((one) => one.hash === position?.link);
  (view.video ? main : link ?? main).focus({ preventScroll: true });
  scrollTo(0, position?.top ?? 0);
}

/** After the catalogue has changed. */
async function refresh() {
  document.getElementById("check-count").textContent = catalogue.totals.checks ? grouped(catalogue.totals.checks) : "";
  if (main.hasAttribute("aria-busy") || !view.content) return show();
  notePosition();
  return view.refresh ? view.refresh().catch(() => replaceView(fill)) : replaceView(refill);
}

function showSearch() {
  const place = here();
  const list = !served.viewOf && place.get("list"); // on disk, a list is searched by itself
  const isSameSearch = isList(place) && (list || !place.has("list"));
  history[isSameSearch ? "replaceState" : "pushState"](null, "", address({ ...(list && { list }), q: search.value }));
  show();
}

search.addEventListener("input", showSearch);

search.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (!isList(here())) return;
  await show();
  main.querySelector("a, input, .hit")?.focus();
});

document.addEventListener("keydown", (event) => {
  const isAltGraph = event.getModifierState("AltGraph"); // many keyboards need it for brackets
  if ((event.ctrlKey || event.metaKey || event.altKey) && !isAltGraph) return;
  if (event.key === "Escape" && event.target.closest("main .correction")) main.focus({ preventScroll: true });
  if (event.target.closest("input, select, dialog") || (event.key === " " && event.target.closest("button:not(.hit), summary"))) return;
  const action = event.key === "/" ? () => search.select() : view.keys?.[event.key] ?? served.keys?.[event.key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || !/^\w$/.test(event.key)) action(); // a key that is held down must not name one person after another
});

// A link to the moment that the address already names must seek again, and the browser reports no change.
document.addEventListener("click", (event) => {
  if (event.target.closest("a")) notePosition(event.target.closest("a").hash);
  if (view.video && event.target.closest("a")?.hash === location.hash) view.goTo(here());
  if (!view.video || !event.detail || !event.target.closest("button.link, .line, .evidence")) return;
  main.focus({ preventScroll: true }); // or Space would press that button again
  main.querySelector(".player")?.scrollIntoView({ block: "nearest" });
});

function start() {
  history.scrollRestoration = "manual";
  addEventListener("scrollend", () => notePosition());
  addEventListener("hashchange", show);
  if (search.value) history.replaceState(null, "", address({ q: search.value })); // typed while the page was loading
  refresh();
}
