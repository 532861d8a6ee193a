// The people to check, one at a time: face, voice, the likeliest names, and a key for each.

const VOICE_SAMPLE_S = 6;
const QUEUE_BEHIND = 3;
const QUEUE_AHEAD = 40;
const OTHERS_SHOWN = 8;
const OTHERS_ASKED = 5;
const ACCEPT_KEYS = [1, 2, 3, 4];

const idOf = ({ video, person }) => `${video}/${person.id}`;
const everyoneIn = (check) => [check, ...(check.others ?? [])];
const videoCount = (check) => new Set(everyoneIn(check).map((one) => one.video)).size;

/** A few seconds around the middle of the person's longest stretch alone. */
function sampleOf(video, { id, handle }) {
  const person = video.people.find((one) => one.id === id);
  const [part] = during((handle.column === "face" ? person?.faces : person?.turns) ?? [], handle.at);
  const start = Math.max(part?.start ?? handle.at, handle.at - VOICE_SAMPLE_S / 2);
  return [start, Math.min(part?.end ?? Infinity, start + VOICE_SAMPLE_S)];
}

/** What is said as a person first comes on and last goes off, which is where names are given. */
function surroundings(video, id) {
  const turns = video.turns.filter((turn) => turn.lines.length);
  const [first, last] = ["findIndex", "findLastIndex"].map((find) => turns[find]((turn) => turn.person.id === id));
  const line = (turn, position) => turn && evidenceItem(video, {
    source: "speech", span: { start: turn.lines.at(position)[0] }, text: turn.lines.at(position)[1], speaker: video.people.indexOf(turn.person),
  });
  const lines = first < 0 ? [] : [line(turns[first - 1], -1), line(turns[last + 1], 0)].filter(Boolean);
  return lines.length && [h("small.muted", null, "Just before and after they speak"), lines];
}

function queueView() {
  const preview = new Preview();
  const [list, about, choices, count] = [h("div.scroller"), h("header.subject"), h("div.choices"), h("span.muted", { role: "status" })];
  const context = h("div.reasons", { onclick: playEvidence });
  const desk = h("div.desk", null, about, h("div.choices", null, preview.element, context), choices, keyHints([
    ["1–4", "accept"], ["n", "type a name"], ["x", "wrong"], ["e", "only the voice, or split"], ["↓ ↑", "skip"], ["r", "play again"], ["u", "undo"]]));
  const done = h("p.empty", null, LISTS.checks.empty);
  /** Those whose answer is on its way to the server, and all who were answered here. */
  const [answered, gone] = [new Set(), new Set()];
  const waiting = () => catalogue.checks.filter((check) => check.person.handle && !answered.has(idOf(check)));
  const isCurrent = (check) => current && idOf(check) === idOf(current);
  let current;
  let position = 0;
  let accept = [];

  function drawList() {
    const checks = waiting();
    if (checks.some(isCurrent)) position = checks.findIndex(isCurrent);
    const first = Math.max(0, position - QUEUE_BEHIND);
    count.textContent = grouped(catalogue.totals.checks - (catalogue.checks.length - checks.length));
    [desk.hidden, list.hidden, done.hidden] = [!current, !current, Boolean(current)];
    fill(list, h("ol", null, checks.slice(first, position + QUEUE_AHEAD).map((check) => h("li", null,
      h("button.entry", { "aria-current": isCurrent(check), onclick: () => choose(check) },
        avatarIn(check.video, check.person),
        h("span.about", null,
          h("strong.one-line", null, isolated(nameOf(check.person)), check.person.name && "?"),
          h("small.muted.one-line", null, check.others ? `in ${counted(videoCount(check), "video")}` : isolated(check.video))),
        h("small.muted", null, lasting(everyoneIn(check).reduce((sum, one) => sum + one.person.on_air_s, 0))))))));
  }

  function drawAbout({ video, person, others }) {
    fill(about, avatarIn(video, person), h("div.about", null,
      h("h2", null, isolated(nameOf(person))),
      h("p.facts", null, roleChip(person.role), certainty(person), h("span.muted", null, airTimes(person)),
        h("a", { href: address({ video, t: person.handle.at, person: person.id }) }, isolated(video))),
      person.quote && h("q.muted", { dir: "auto" }, person.quote)),
    others && h("div.others", null,
      h("span.muted", null, `The same person in ${counted(videoCount(current) - 1, "more video")}, named with this one:`),
      others.slice(0, OTHERS_SHOWN).map((one) => h("button", { title: "Play", onclick: () => playSample(one) },
        avatarIn(one.video, one.person), h("bdi.one-line", null, one.video)))));
  }

  async function playSample(check) {
    const chosen = current;
    const video = await loadVideo(check.video).catch(() => null);
    if (chosen === current && desk.isConnected) preview.play(check.video, ...(video ? sampleOf(video, check.person) : [0]));
  }

  async function drawChoices(check) {
    const { video: id, person } = check;
    const form = correctionForm(id, person, (name, saved) => moveOn(check, name, saved));
    const offered = h("ol.suggestions");
    accept = [];
    fill(choices, form, offered);
    fill(context);
    const names = [];
    for (const one of everyoneIn(check).slice(0, OTHERS_ASKED)) {
      const asked = ask("suggestions", { video: one.video, person: one.person.id });
      const [video, suggestions] = await Promise.all([loadVideo(one.video), asked]).catch(() => [null, []]);
      if (!offered.isConnected) return;
      if (video && one === check) fill(context, surroundings(video, person.id));
      for (const { name, is_likely, evidence } of suggestions) {
        if (names.length === ACCEPT_KEYS.length || names.includes(name)) continue;
        names.push(name);
        accept.push(() => form.give(name));
        offered.append(h(`li.${colourOf(person)}`, null,
          h(is_likely ? "button.accept.is-likely" : "button.accept", { onclick: accept.at(-1) }, h("kbd", null, `${names.length}`), h("strong", null, isolated(name)),
            h("small.muted.one-line", null, !is_likely && "a long shot ", one !== check && ["from ", isolated(one.video)])),
          h("div.reasons", { onclick: playEvidence }, evidence.map((reason) => evidenceItem(video, reason)))));
      }
    }
    if (!names.length) offered.append(h("li.empty", null, "Nothing in the folder suggests a name."));
  }

  function playEvidence(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const place = new URLSearchParams(link.hash.slice(1));
    const start = Math.max(0, place.get("t") - LEAD_IN_S);
    preview.play(place.get("video"), start, start + VOICE_SAMPLE_S);
  }

  function choose(check) {
    current = check;
    drawList();
    main.focus({ preventScroll: true });
    if (!check) return preview.close();
    noteInAddress({ of: check.video, person: check.person.id });
    drawAbout(check);
    drawChoices(check);
    playSample(check);
    if (neighbour(1)) loadVideo(neighbour(1).video);
  }

  function neighbour(step) {
    const checks = waiting();
    return checks[checks.some(isCurrent) ? checks.findIndex(isCurrent) + step : position + Math.min(step, 0)];
  }

  /** The next one comes up while the answer is saved. Someone whose name was wrong stays, to be given the right one. */
  async function moveOn(check, name, saved) {
    if (name === NO_NAME) return main.focus({ preventScroll: true });
    const following = neighbour(1) ?? neighbour(-1);
    answered.add(idOf(check));
    gone.add(idOf(check));
    choose(following);
    await saved;
    answered.delete(idOf(check));
    follow();
  }

  /** Someone who was answered and is back, after an undo or a refusal, comes up again; but never under a name half typed. */
  function follow() {
    if (!desk.isConnected) return;
    if (current && choices.querySelector("input:focus")) return drawList();
    const checks = waiting();
    const check = checks.find((one) => gone.delete(idOf(one))) ?? checks.find(isCurrent) ?? checks[Math.min(position, checks.length - 1)];
    const isSame = check && isCurrent(check) && check.person.name === current.person.name && check.person.handle.at === current.person.handle.at;
    if (!isSame) return choose(check);
    drawAbout(Object.assign(current, { others: undefined }, check));
    drawList();
  }

  const step = (direction) => () => neighbour(direction) && choose(neighbour(direction));
  return {
    title: LISTS.checks.title,
    content: h("section", { "aria-label": LISTS.checks.title },
      h("header", null, h("h1", null, LISTS.checks.title), count, h("p.muted", null, LISTS.checks.hint)),
      h("div.queue", null, desk, list), done),
    keys: {
      ...playerKeys(() => preview.player),
      ...Object.fromEntries(ACCEPT_KEYS.map((digit) => [digit, () => accept[digit - 1]?.()])),
      n: () => choices.querySelector("input")?.focus(),
      x: () => current?.person.name && choices.querySelector("form").give(NO_NAME),
      e: () => preview.element.querySelector(".speaking .pen")?.click(),
      r: () => current && playSample(current),
      ArrowDown: step(1),
      ArrowUp: step(-1),
    },
    goTo: (place) => choose(waiting().find((check) => idOf(check) === `${place.get("of")}/${place.get("person")}`) ?? waiting()[0]),
    close: () => preview.close(),
    async refresh() {
      follow();
      await preview.refresh();
    },
  };
}
