// The forms that correct: a whole person, one turn or face, and a name in every video.

const MAX_QUICK_NAMES = 8;

const submitting = (action) => ({ onsubmit(event) {
  event.preventDefault();
  action();
} });

/** Corrects a whole person. A name applies on Enter, and a role as it is chosen. */
function correctionForm(video, person, onNamed) {
  const { at, column, x } = person.handle;
  const { name, role, verdicts } = personFields(video, person, give);
  async function give(given) {
    if (!given.trim()) return;
    name.value = "";
    const saved = correct({ video, at, x, [column]: given });
    onNamed?.(given, saved);
    if (!await saved) name.value ||= given;
  }
  role.addEventListener("change", () => role.value && correct({ video, at, x, role: role.value }));
  const form = h("form.correction", submitting(() => give(name.value)), name, h("button.primary.apply", null, "Apply"), role, verdicts);
  return Object.assign(form, { give });
}

served.renameForm = (one) => {
  const name = nameField({ "aria-label": "New name in every video", placeholder: "A new or a known name", required: true, "data-key": "rename" });
  return h("form.correction", submitting(async () => {
    const step = await correct({ was: one.name, name: name.value });
    const now = step && catalogue.names.find((each) => each.name === step.rows[0].name);
    if (step) name.value = "";
    if (now && here().get("name") === one.key) location.replace(address({ name: now.key }));
  }), name, h("button", null, "Rename in every video"));
};

/** A turn is told by its middle, or by its start where another is heard then; a face, by its middle and its place. */
function pointAt(video, part) {
  const middle = Math.round(50 * (part.start + part.end)) / 100;
  if (!part.lines) return { at: middle, x: part.box ? (part.box[0] + part.box[2] / 2).toFixed(3) : 0.5 };
  return { at: during(video.turns, middle + ROUNDING_S).every((turn) => turn === part) ? middle : part.start };
}

served.correctPart = (video, part) => {
  const { person } = part;
  const [kind, side, column] = part.lines ? ["turn", "voice", "speaker"] : ["face", "face", "face"];
  const scopes = {
    part: `Only this ${kind}`,
    person: "The whole person, in this video",
    [side]: person.turns.length && person.faces.length && `All of the ${side}, but not the ${side === "voice" ? "face" : "voice"}`,
    split: (part.lines ? person.turns : person.faces).length > 1 && `This ${kind} and those like it: two people were taken for one`,
    everywhere: person.name && catalogue.totals.videos > 1 && "Everyone of this name, in every video",
  };
  const name = nameField({ "aria-label": "Name", placeholder: "Who is it?", autofocus: true });
  const role = roleField({ "aria-label": "Role" });
  const others = video.people.filter((one) => one.name && one !== person).slice(0, MAX_QUICK_NAMES);
  function apply(given) {
    const scope = form.elements.scope.value;
    const isEverywhere = scope === "everywhere";
    if (!given.trim() && !role.value) return name.focus();
    correct({ video: video.id, ...pointAt(video, part), [column]: given, role: role.value, scope: isEverywhere ? "person" : scope }, isEverywhere);
    dialog.close();
  }
  const form = h("form", submitting(() => apply(name.value)),
    h("header", null, avatarIn(video.id, person), h("div.about", null,
      h("h2", null, isolated(nameOf(person))),
      h("p.muted", null, `The ${kind} at ${part.lines ? momentOf(video, part) : moment(video, part.start)}, ${lasting(part.end - part.start)}`),
      part.lines?.length && h("q.muted.one-line", { dir: "auto" }, part.lines[0][1]))),
    h("fieldset", null, h("legend.muted", null, "Correct"), Object.entries(scopes).map(([value, text]) => text && h("label", null,
      h("input", { type: "radio", name: "scope", value, checked: value === (person.name ? "part" : "person") }), text))),
    h("div.correction", null, name, role),
    others.length && h("div.quick", null, others.map((one) => (
      h("button", { type: "button", onclick: () => apply(one.name) }, avatarIn(video.id, one), isolated(one.name))))),
    h("footer", null,
      person.name && h("button", { type: "button", onclick: () => apply(NO_NAME) }, "Take the name away"),
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      h("button.primary", null, "Apply")));
  const dialog = h("dialog", { "aria-label": `Correct this ${kind}`, onclose() {
    dialog.remove();
    main.focus({ preventScroll: true });
  } }, form);
  document.body.append(dialog);
  dialog.showModal();
};
