// What was said, by whom. It follows the player.

function transcriptOf(video, player) {
  const spoken = video.turns.filter((turn) => turn.lines.length);
  const lines = [];
  const passages = spoken.map((turn) => {
    const own = turn.lines.map(([start, text], position) => ({
      start,
      end: turn.lines[position + 1]?.[0] ?? turn.end,
      element: h("span.line", { onclick: () => player.seek(start) }, text),
    }));
    lines.push(...own);
    const element = h(`li.${colourOf(turn.person)}`, null,
      h("button.link", { onclick: () => player.seek(turn.start) },
        h("strong", null, isolated(nameOf(turn.person))), h("span.muted", null, momentOf(video, turn))),
      partButton(video, turn),
      h("p", { dir: "auto", lang: video.language }, own.map((line) => [line.element, " "])));
    return { element, text: `${nameOf(turn.person)} ${turn.lines.map(([, text]) => text).join(" ")}` };
  });
  if (!passages.length) return h("p.empty", null, "There is no transcript.");

  const list = h("ol.transcript", null, passages.map((passage) => passage.element));
  const finder = h("input", { type: "search", "aria-label": "Search the transcript", placeholder: "Search the transcript", "data-key": "finder", oninput() {
    const found = new Set(matching(passages, finder.value, (passage) => passage.text));
    for (const passage of passages) passage.element.hidden = !found.has(passage);
  } });
  let current;
  player.listeners.push((time) => {
    const [line] = during(lines, time);
    if (line === current) return;
    current?.element.classList.remove("is-current");
    current = line;
    line?.element.classList.add("is-current");
    if (line && !list.matches(":hover, :focus-within")) reveal(line.element);
  });
  return [finder, list];
}

/** Scrolls the side panel to an element, and leaves the page where it is. */
function reveal(element) {
  const panel = element.closest(".panel");
  if (!panel || !element.offsetParent) return;
  const [inner, outer] = [element.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) panel.scrollTop += inner.top - outer.top - outer.height / 4;
}
