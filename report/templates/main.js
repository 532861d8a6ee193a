// Shows the view that the address names, so that every view can be linked to and the Back button works.

const main = document.querySelector("main");
const search = document.getElementById("search");
const here = () => new URLSearchParams(location.hash.slice(1));
const isList = (place) => !place.has("video") && !place.has("name");
let view = {};
let latest;

async function build(place) {
  try {
    if (place.has("video")) return await videoView(place.get("video"));
    if (place.has("name") || place.has("list") || place.get("q")) await loadRest();
    return place.has("name") ? nameView(place.get("name")) : listsView(place.get("list"), place.get("q") ?? "");
  } catch (error) {
    return { content: h("p.notice", { role: "alert" }, error.message) };
  }
}

async function show() {
  const place = (latest = here());
  const isSameVideo = view.video === place.get("video");
  main.setAttribute("aria-busy", !isSameVideo);
  if (isSameVideo) return view.goTo(place);
  const next = await build(place);
  if (place !== latest) return next.close?.();
  main.removeAttribute("aria-busy");
  view.close?.();
  view = next;
  fill(main, view.content);
  view.goTo?.(place);
  document.title = view.title ? `${view.title} · castlist` : "castlist";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === address({ list: place.get("list") }) ? "page" : "false");
  }
  if (document.activeElement === search && isList(place) && search.value === (place.get("q") ?? "")) return;
  search.value = place.get("q") ?? "";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showSearch() {
  const place = here();
  const target = address({ ...(place.has("list") && { list: place.get("list") }), q: search.value });
  history[isList(place) ? "replaceState" : "pushState"](null, "", target);
  show();
}

search.addEventListener("input", showSearch);

search.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (!isList(here())) return;
  await show();
  main.querySelector("a, input")?.focus();
});

document.addEventListener("keydown", (event) => {
  const isAltGraph = event.getModifierState("AltGraph"); // many keyboards need it for brackets
  if ((event.ctrlKey || event.metaKey || event.altKey) && !isAltGraph) return;
  if (event.target.closest("input, select") || (event.key === " " && event.target.closest("button, summary"))) return;
  const action = event.key === "/" ? () => search.select() : view.keys?.[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

// A link to the moment that the address already names must seek again, and the browser reports no change.
document.addEventListener("click", (event) => {
  if (view.video && event.target.closest("a")?.hash === location.hash) view.goTo(here());
  if (!view.video || !event.detail || !event.target.closest("button.link, .line, .evidence")) return;
  main.focus({ preventScroll: true }); // or Space would press that button again
  main.querySelector(".player")?.scrollIntoView({ block: "nearest" });
});

fill(document.getElementById("known-names"), catalogue.names.map(({ name }) => h("option", { value: name })));
document.getElementById("check-count").textContent = catalogue.totals.checks ? catalogue.totals.checks.toLocaleString("en") : "";
addEventListener("hashchange", show);
correctionsChanged(); // those that have been applied leave the storage
if (search.value) showSearch(); // typed while the page was loading
else show();
