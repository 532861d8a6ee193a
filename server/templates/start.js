// Puts the served views in place, and starts the page.

const SERVED_VIEWS = { checks: queueView, totals: totalsView, sample: sampleView, history: historyView };

served.viewOf = (place) => {
  if (place.get("q")) return place.has("list") ? null : searchView(place.get("q"));
  return Object.hasOwn(SERVED_VIEWS, place.get("list")) ? SERVED_VIEWS[place.get("list")](place) : null;
};
served.keys = { u: undoLast };

rest = sync().catch(showBanner).finally(() => setTimeout(poll, POLL_MS));
start();
