// How a person is shown: portrait, role, times and evidence.

const SOURCES = {
  caption: "Caption",
  speech: "Said aloud",
  correction: "Corrected",
  gallery: "Gallery",
  other_video: "Another video",
};
const EVIDENCE_AT_FIRST = 3;
const VOICE_ICON = "M4 10h2v4H4zM8 7h2v10H8zM12 4h2v16h-2zM16 8h2v8h-2zM20 10.5h2v3h-2z";
const PEN_ICON = "M3 17.3V21h3.7L17.8 9.9l-3.7-3.7zM20.7 7a1 1 0 000-1.4l-2.3-2.3a1 1 0 00-1.4 0l-1.8 1.8 3.7 3.7z";
const NO_NAME = "?";
const COMPLETIONS = 12;
const FACE_ICON = "M12 3a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM3 21a9 7 0 0118 0z";

const nameOf = (person) => person.name || `Unnamed ${person.id.replace("-", " ")}`;
const colourOf = (person) => (person.name ? person.role || "roleless" : "unnamed");

/** The portrait; without one, the initials. */
function avatar(person, source) {
  const initials = (person.name ?? "").match(/(?<=^|\s)\p{L}/gu)?.slice(0, 2).join("");
  const content = source ? h("img", { src: source, alt: "", loading: "lazy" }) : initials || icon(person.speaking_s ? VOICE_ICON : FACE_ICON);
  return h(`span.avatar.${colourOf(person)}`, { "aria-hidden": "true" }, content);
}

const avatarIn = (video, person) => avatar(person, person.has_portrait && portraitOf(video, person.id));
const roleChip = (role) => role && h(`span.chip.${role}`, null, role);

function airTimes(person) {
  const heard = person.speaking_s && `heard ${lasting(person.speaking_s)}`;
  const seen = person.visible_s && `seen ${lasting(person.visible_s)}`;
  return [heard, seen].filter(Boolean).join(" · ");
}

function certainty(person) {
  const text = `${Math.round(100 * (person.confidence ?? 0))}% sure`;
  return person.name && h(person.to_check ? "span.doubt" : "span.muted", null, text);
}

function evidenceItem(video, evidence) {
  const picture = video.stills.captions[evidence.picture];
  const speaker = video.people[evidence.speaker];
  const place = evidence.origin ? { video: evidence.origin, t: evidence.origin_s } : { video: video.id, t: evidence.span.start };
  const text = evidence.source === "speech" ? h("q", { dir: "auto" }, evidence.text) : isolated(evidence.text);
  return h("a.evidence", { href: address(place) },
    h("span.source", null, speaker ? ["Said by ", isolated(nameOf(speaker))] : SOURCES[evidence.source], " · ",
      evidence.origin ? [isolated(evidence.origin), " · ", exactClock(place.t)] : moment(video, place.t)),
    picture ? h("img", { src: webp(picture), alt: evidence.text, title: evidence.text }) : text);
}

/** It completes from the names that the folder has, the longest on air first. */
function nameField(attributes) {
  return h("input", { list: "known-names", autocomplete: "off", dir: "auto", onfocus: loadRest, oninput({ target }) {
    const test = testFor(target.value);
    const known = catalogue.names.filter((one) => test((one.folded ??= folded(one.name)))).slice(0, COMPLETIONS);
    fill(document.getElementById("known-names"), known.map(({ name, title }) => h("option", { value: name }, title)));
  }, ...attributes });
}

function roleField(attributes) {
  return h("select", attributes, h("option", { value: "" }, "Same role"), DATA.roles.map((one) => h("option", null, one)));
}

/** The fields for one person's name and role, and buttons that hand a name to `give`. */
function personFields(video, person, give) {
  const [label, key] = [nameOf(person), `${video}/${person.id}`];
  const placeholder = person.name ? "Another name" : "Type a name";
  const verdict = (text, name) => h("button", { type: "button", onclick: () => give(name) }, text);
  return {
    name: nameField({ "aria-label": `Name for ${label}`, placeholder, "data-key": `name ${key}` }),
    role: roleField({ "aria-label": `Role for ${label}`, "data-key": `role ${key}` }),
    verdicts: person.name && [verdict("Right", person.name), verdict("Wrong", NO_NAME)],
  };
}

/** One person in one video, with the reasons for their name. `heading` stands where the name would. */
function personCard(video, person, heading, more) {
  const form = person.handle && correctionForm(video.id, person);
  const isOpen = person.to_check || form?.querySelector("input").value;
  return h(`article.person.${colourOf(person)}`, null,
    avatarIn(video.id, person),
    h("div.about", null,
      h("h3", null, heading),
      person.title && h("p.muted", null, isolated(person.title)),
      h("p.facts", null, roleChip(person.role), h("span.muted", null, airTimes(person)), certainty(person))),
    person.evidence.length && h("div.wide", null,
      paged("ul.reasons", person.evidence, EVIDENCE_AT_FIRST, (one) => evidenceItem(video, one), `reasons ${video.id}/${person.id}`)),
    more && h("div.wide", null, more),
    form && h("div.wide", null, isOpen ? form
      : h("details", { "data-key": `change ${video.id}/${person.id}` }, h("summary", null, "Change name or role"), form)));
}

const kindOf = (part) => (part.lines ? "turn" : "face");

/** Where the page is served, a button that gives this turn or face to someone else. */
function partButton(video, part) {
  const label = `Correct this ${kindOf(part)}`;
  return served.correctPart && h("button.link.pen", { "aria-label": label, title: label, onclick(event) {
    event.stopPropagation();
    served.correctPart(video, part);
  } }, icon(PEN_ICON));
}
