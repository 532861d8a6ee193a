// The page of one video.

const SKIP_S = 5;
// Safari refuses more than three changes of the address a second.
const ADDRESS_EVERY_MS = 350;

/** The address holds the tab that is chosen. */
function tabs(panels) {
  const entries = Object.entries(panels).map(([label, content], position) => ({
    tab: h("button", { role: "tab", id: `tab-${position}`, onclick: () => choose(position), onkeydown(event) {
      const step = { ArrowLeft: entries.length - 1, ArrowRight: 1 }[event.key];
      if (!step) return;
      event.stopPropagation();
      choose((position + step) % entries.length).focus();
    } }, label),
    panel: h("div.panel", { role: "tabpanel", "aria-labelledby": `tab-${position}` }, content),
  }));
  function select(chosen) {
    entries.forEach(({ tab, panel }, position) => {
      tab.setAttribute("aria-selected", position === chosen);
      tab.tabIndex = position === chosen ? 0 : -1;
      panel.hidden = position !== chosen;
    });
    return entries[chosen].tab;
  }
  function choose(position) {
    noteInAddress({ tab: Object.keys(panels)[position] });
    return select(position);
  }
  select(Math.max(0, Object.keys(panels).indexOf(here().get("tab"))));
  return h("aside.side", null, h("div", { role: "tablist" }, entries.map(({ tab }) => tab)), entries.map(({ panel }) => panel));
}

function details(video) {
  const facts = { file: video.recording?.path, language: video.language, shots: String(video.shots.length), ...video.models };
  return h("dl", null, Object.entries(facts).map(([term, value]) => value && [h("dt", null, term), h("dd", null, isolated(value))]));
}

function warnings({ recording }) {
  if (!recording) return null;
  return [
    recording.damage.length && `Part of this file could not be read: ${recording.damage.join("; ")}.`,
    !recording.has_sound && "This file has no sound, so who speaks is not known.",
    !recording.has_picture && "This file has no picture, so who is seen is not known.",
  ].map((text) => text && h("p.notice", null, text));
}

function castCard(video, person, player) {
  return personCard(video, person, [
    h("button.link", { title: "Go to their next appearance", onclick: () => player.seek(nextAppearance(person, player.time)) },
      isolated(nameOf(person))),
    person.name && h("a.elsewhere", { href: address({ name: person.key }) }, "every appearance"),
  ]);
}

const playerKeys = (player) => ({
  " ": () => player()?.toggle(),
  ArrowLeft: () => player()?.skip(-SKIP_S),
  ArrowRight: () => player()?.skip(SKIP_S),
});

async function videoView(id) {
  let video = await loadVideo(id);
  const player = new Player(video);
  const [below, beside] = [h("div"), h("div.beside")];
  let timeline, cards, timer;

  /** All but the player, which plays on through a correction. */
  function draw() {
    player.listeners = [noteMoment];
    timeline = timelineOf(video, player, timeline?.zoom());
    cards = new Map(video.people.map((person) => [person.id, castCard(video, person, player)]));
    refill(below, timeline.element);
    refill(beside, tabs({
      Cast: cards.size ? [...cards.values()] : h("p.empty", null, "Nobody was seen or heard."),
      Transcript: transcriptOf(video, player),
      Details: details(video),
    }));
    player.setVideo(video);
  }
  function noteMoment() {
    const { hash } = location;
    timer ??= setTimeout(() => {
      timer = null;
      if (location.hash === hash && here().get("video") === id) noteInAddress({ t: Math.round(100 * (player.time - NUDGE_S)) / 100 });
    }, ADDRESS_EVERY_MS);
  }

  draw();
  return {
    title: id,
    video: id,
    content: [warnings(video), h("div.watch", null, h("div", null, h("h1", null, isolated(id)), player.element, below), beside)],
    keys: {
      ...playerKeys(() => player),
      "[": () => player.stepShot(-1),
      "]": () => player.stepShot(1),
      "+": () => timeline.zoomBy(2),
      "=": () => timeline.zoomBy(2),
      "-": () => timeline.zoomBy(0.5),
      e: () => during(video.turns, player.time).slice(0, 1).forEach((turn) => served.correctPart?.(video, turn)),
    },
    close: () => player.close(),
    async refresh() {
      const before = video;
      video = await loadVideo(id);
      if (video !== before) draw();
    },
    goTo(place) {
      player.seek(Number(place.get("t")) || 0);
      for (const [person, card] of cards) card.classList.toggle("is-chosen", person === place.get("person"));
      if (cards.has(place.get("person"))) reveal(cards.get(place.get("person")));
    },
  };
}
