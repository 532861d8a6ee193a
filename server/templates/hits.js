// One search: people and videos from the catalogue, and from the server whatever is said or written.

const HIT_KINDS = { transcript: "Said", mentioned: "Mentioned", captioned: "Caption", title: "Title", screen: "On screen" };
const SPOKEN_KINDS = ["transcript", "mentioned"];
const MIN_QUERY = 2;
// In a script without spaces, each character counts as a word.
const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+)/v;

const searching = inTurn();

/** The text, with the query's words marked, whatever their case and accents. */
function marked(text, query) {
  const piecesOf = (whole) => whole.split(WORD);
  const words = piecesOf(query).filter((piece) => WORD.test(piece)).map(folded);
  const isWanted = (piece) => words.includes(folded(piece));
  return piecesOf(text).map((piece) => (isWanted(piece) ? h("mark", null, piece) : piece));
}

async function searchView(query) {
  // While one search runs the user types on, and only the last of those that waited is still wanted.
  const found = await searching(() => query.trim().length >= MIN_QUERY && query === here().get("q") && ask("hits", { q: query }));
  const hits = found ? found.hits : [];
  const preview = new Preview();
  const caption = h("p.muted", null, "Choose a hit to play it here.");

  function play(hit, isWanted) {
    noteInAddress({ of: hit.video, t: hit.start });
    for (const row of main.querySelectorAll(".hit")) row.setAttribute("aria-current", row.hit === hit);
    fill(caption, h("a", { href: address({ video: hit.video, t: hit.start, tab: "Transcript" }) }, "Open ", isolated(hit.video), " here"));
    preview.play(hit.video, Math.max(0, hit.start - SPOKEN_KINDS.includes(hit.how) * LEAD_IN_S), Infinity, isWanted);
  }
  const row = (hit) => Object.assign(h("button.hit", { onclick: () => play(hit, true) },
    h("span.when", null, icon(PLAY_ICON), clock(hit.start)),
    h("span.about", null,
      h("span", { dir: "auto" }, marked(hit.how === "captioned" ? [hit.name, hit.text].filter(Boolean).join(", ") : hit.text, query)),
      h("small.muted", null, HIT_KINDS[hit.how], hit.name && hit.how === "transcript" && [" by ", isolated(hit.name)],
        hit.how === "title" && [" of ", isolated(hit.name)], " · ", isolated(hit.video)))), { hit });

  const lists = ["names", "videos"].filter((kind) => matching(catalogue[kind], query, LISTS[kind].textOf).length);
  const [people, videos] = ["names", "videos"].map((kind) => lists.includes(kind) && listSection(kind, query, false));
  return {
    title: query,
    content: [
      people,
      hits.length && h("section", { "aria-label": "Said and written" },
        h("header", null, h("h2", null, "Said and written"), h("span.muted", { role: "status" }, `${hits.length}`),
          found.is_cut && h("p.muted", null, "There are more. Add a word, or use castlist search.")),
        h("div.found", null, h("div", null, paged("ol.hits", hits, PAGE_SIZE, row)), h("div.beside", null, preview.element, caption))),
      videos,
      !hits.length && !lists.length && h("p.empty", null, "Nothing matches."),
    ],
    keys: playerKeys(() => preview.player),
    close: () => preview.close(),
    /** The hits are found anew, but not while one plays. */
    get refresh() {
      return preview.player?.isPlaying && (() => preview.refresh());
    },
    goTo(place) {
      const hit = hits.find((one) => one.video === place.get("of") && one.start === Number(place.get("t")));
      if (hit) play(hit, false);
    },
  };
}
