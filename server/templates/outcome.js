// Sends corrections in the order in which they were made, and says what each changed.

const OUTCOME_MS = 10_000;
const EFFECTS_SHOWN = 4;

const bar = document.getElementById("outcome");
const sending = inTurn();
/** This tab's own corrections, each with its `effects`, by the id of its step. */
const ownSteps = new Map();
let outcome;
let unsent = 0;
let hiding;

addEventListener("beforeunload", (event) => unsent && event.preventDefault());

/** Gives the step, or nothing if it was refused; the bar then says why, until it is closed. */
function send(name, body, describe) {
  unsent++;
  return sending(async () => {
    const own = (outcome = { text: "Saving…", effects: [], errors: outcome?.errors ?? [] });
    showOutcome();
    const step = await tell(name, body).catch((error) => void own.errors.push(error.message));
    Object.assign(own, step ? describe(step, own) : { text: null });
    await sync().catch(showBanner);
    unsent--;
    showOutcome();
    return step;
  });
}

/** `cells` are those of a row of corrections.csv. */
function correct(cells, everywhere = false) {
  const texts = Object.fromEntries(Object.entries(cells).map(([column, cell]) => [column, String(cell ?? "")]));
  return send("correct", { cells: texts, everywhere }, (step, own) => {
    ownSteps.set(step.id, Object.assign(own, { again: () => correct(cells, everywhere) }));
    return { text: stepText(step), button: h("button", { onclick: () => undo(step.id) }, "Undo") };
  });
}

function undo(id) {
  const again = ownSteps.get(id)?.again;
  return send("undo", { step: id }, (step) => {
    ownSteps.delete(id);
    return { text: ["Undone: ", stepText(step)], button: again && h("button", { onclick: again }, "Redo") };
  });
}

/** Only this tab's own: another's correction is never taken back by a slip of the hand. */
async function undoLast() {
  while (unsent) await sending(() => {});
  if (ownSteps.size) undo([...ownSteps.keys()].at(-1));
}

const SCOPE_WORDS = {
  part: (side) => `One ${side === "voice" ? "turn" : "face"}`,
  split: (side) => `The ${side}, split off,`,
  person: (side) => `The ${side === "voice" ? "speaker" : "person seen"}`,
};

function rowText({ video, at_s, speaker, face, name, was, role, x, scope }) {
  const [given, side] = [speaker || face || name, speaker || (!face && x === null) ? "voice" : "face"];
  const who = was ? [isolated(was), video ? [" in ", isolated(video)] : " in every video"]
    : [SCOPE_WORDS[scope]?.(side) ?? `The ${side} alone`, " at ", h("a", { href: address({ video, t: at_s }) }, exactClock(at_s), " of ", isolated(video))];
  const naming = given === NO_NAME ? " has no name" : given && [" is ", h("strong", null, isolated(given))];
  return [who, naming, naming && role && " and", role && [" has the role ", h("strong", null, role)], ". "];
}

/** A row that the next one replaces at once is left out. */
const stepText = ({ rows }) => rows.filter((row, i) => row.was || row.at_s !== rows[i + 1]?.at_s).map(rowText);

function effectList(effects, count) {
  const signed = (seconds, how) => seconds && `${seconds > 0 ? "+" : "−"}${lasting(Math.max(1, Math.abs(seconds)))} ${how}`;
  return effects.length && paged("ul.effects", effects, count, ({ video, name, speaking_s, visible_s, role }) => [
    isolated(name), " in ", h("a", { href: address({ video }) }, isolated(video)), ": ",
    [signed(speaking_s, "heard"), signed(visible_s, "seen"), role && `now ${role}`].filter(Boolean).join(", "),
  ]);
}

function showEffects(effects) {
  if (effects.length) (outcome ??= { text: "Changed outside this tab.", effects: [], errors: [] }).effects.push(...effects);
  if (effects.length || outcome?.isSpreading !== followUp.is_spreading) showOutcome();
}

function closeOutcome() {
  outcome = null;
  showOutcome();
}

function showOutcome() {
  clearTimeout(hiding);
  bar.hidden = !outcome;
  if (outcome) {
    outcome.isSpreading = followUp.is_spreading;
    fill(bar,
      h("div.about", { role: "status" },
        outcome.errors.map((error) => h("p.refused", { role: "alert" }, `Not saved. ${error}`)),
        outcome.text && h("p", null, outcome.text),
        effectList(outcome.effects, EFFECTS_SHOWN),
        outcome.isSpreading && outcome.text && catalogue.totals.videos > 1 && h("p.muted", null, "Looking in the other videos…")),
      outcome.button,
      h("button.round", { "aria-label": "Close", disabled: unsent > 0, onclick: closeOutcome }, "×"));
    const isDone = !unsent && !outcome.isSpreading && !outcome.errors.length;
    if (isDone) hiding = setTimeout(() => (bar.matches(":hover") ? showOutcome() : closeOutcome()), OUTCOME_MS);
  }
  leaveRoomFor(bar);
}

async function historyView() {
  const steps = await ask("steps");
  const when = ({ id }) => /^e\d{13}$/.test(id) && new Date(Number(id.slice(1))).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const row = (step) => [
    h("div.about", null,
      h("p", null, stepText(step)),
      effectList(ownSteps.get(step.id)?.effects ?? [], EFFECTS_SHOWN),
      h("small.muted", null, [when(step), ...step.rows.map((one) => one.note)].filter(Boolean).join(" · "))),
    h("button", { onclick: () => undo(step.id) }, "Undo"),
  ];
  return {
    title: "History",
    content: h("section", null,
      h("header", null, h("h1", null, "History"), h("span.muted", null, grouped(steps.length)),
        h("p.muted", null, "The rows of corrections.csv, the latest first. Any can be undone.")),
      followUp.notices.map((notice) => h("p.notice", null, notice)),
      steps.length ? paged("ul.checks.steps", steps, PAGE_SIZE, row) : h("p.empty", null, "Nothing has been corrected.")),
  };
}
