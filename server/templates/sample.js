// Judging the moments of a random sample, from which the totals' shares get their corrections and intervals.

const SAMPLE_BEFORE_S = 3;
const SAMPLE_AFTER_S = 2;
const SAMPLE_SIZE = 100;
const VERDICTS = { right: "Right", "?": "Someone I cannot name", nobody: "Nobody speaks" };

async function sampleView() {
  let moments = await ask("sample");
  const preview = new Preview();
  const [list, about, choices, progress] = [h("div.scroller"), h("header.subject"), h("div.choices"), h("span.muted", { role: "status" })];
  const instant = h("div.instant", null, h("i"), h("span", null, "the instant"));
  const queue = h("div.queue", null, h("div.desk", null, about, h("div", null, preview.element, instant), choices), list);
  const problem = h("p.notice", { role: "alert", hidden: true });
  let position;
  let isSaving = false;

  async function saving(name, body) {
    isSaving = true;
    try {
      moments = await tell(name, body);
      problem.hidden = true;
    } catch (error) {
      fill(problem, `Not saved. ${error.message}`).hidden = false;
    }
    isSaving = false;
    return problem.hidden;
  }

  async function judge(verdict, role_verdict = choices.querySelector("select").value) {
    if (isSaving) return; // a second key would replace the verdict
    if (await saving("judge", { number: position, verdict, role_verdict })) choose(verdict ? nextOpen() : position);
  }

  function nextOpen() {
    const open = moments.map((one, i) => (one.verdict ? -1 : i)).filter((i) => i >= 0);
    return open.find((i) => i > position) ?? open[0] ?? position ?? 0;
  }

  async function play() {
    const { video, at_s } = moments[position];
    const start = at_s - SAMPLE_BEFORE_S;
    await preview.play(video, Math.max(0, start), at_s + SAMPLE_AFTER_S);
    if (!preview.player) return;
    preview.player.listeners = [(time) => {
      instant.style.setProperty("--played", percent(Math.min(1, Math.max(0, time - start) / (SAMPLE_BEFORE_S + SAMPLE_AFTER_S))));
    }];
  }

  function choose(chosen) {
    if (!queue.isConnected) return;
    progress.textContent = `${moments.filter((one) => one.verdict).length} of ${moments.length} judged`;
    queue.hidden = !moments[chosen];
    if (queue.hidden) return;
    const { video, at_s, speaker, role, verdict } = moments[(position = chosen)];
    const [first, name] = [Math.max(0, position - QUEUE_BEHIND), nameField({ "aria-label": "The right name", placeholder: "The right name" })];
    noteInAddress({ moment: position + 1 });
    fill(about, h("div.about", null,
      h("p.muted", null, "Who has the floor at ", h("a", { href: address({ video, t: at_s }) }, exactClock(at_s), " of ", isolated(video)), "? castlist says"),
      h("h2.facts", null, isolated(speaker), roleChip(role))));
    fill(choices,
      Object.entries(VERDICTS).map(([value, text], i) => h("button.accept", { onclick: () => judge(value) }, h("kbd", null, `${i + 1}`), text)),
      h("form.correction", submitting(() => name.value.trim() && judge(name.value)), name, h("button.primary.apply", null, "Apply"),
        h("select", { "aria-label": "The role" }, h("option", { value: "" }, "Role not judged"), role && h("option", { value: "right" }, "Role is right"),
          DATA.roles.filter((one) => one !== role).map((one) => h("option", null, one)))),
      verdict && h("p.facts", null, "Judged: ", h("strong", null, isolated(VERDICTS[verdict] ?? verdict)), h("button", { onclick: () => judge("", "") }, "Take back")),
      keyHints([["1–3", "answer"], ["n", "type"], ["↓ ↑", "skip"], ["r", "again"]]));
    fill(list, h("ol", null, moments.slice(first, position + QUEUE_AHEAD).map((one, i) => h("li", null,
      h("button.entry", { "aria-current": first + i === position, onclick: () => choose(first + i) },
        h("span.about", null, h("strong.one-line", null, isolated(one.speaker)), h("small.muted.one-line", null, isolated(one.video))),
        one.verdict && h(one.verdict === "right" ? "small.muted" : "span.doubt", null, one.verdict === "right" ? "right" : "wrong"))))));
    main.focus({ preventScroll: true });
    play();
  }

  const drawMore = async () => await saving("draw", { number: moments.length + SAMPLE_SIZE }) && choose(nextOpen());
  const ifAny = (action) => () => moments.length && action();
  return {
    title: "Sample",
    content: h("section", null,
      h("header", null, h("h1", null, "Sample"), progress,
        h("p.muted", null, "Random moments. Your verdicts correct the shares under Totals, and change no result."),
        h("button", { onclick: drawMore }, `Draw ${SAMPLE_SIZE} moments`)),
      problem, queue),
    keys: {
      ...playerKeys(() => preview.player),
      ...Object.fromEntries(Object.keys(VERDICTS).map((verdict, i) => [i + 1, ifAny(() => judge(verdict))])),
      n: () => choices.querySelector("input")?.focus(),
      r: ifAny(play),
      u: () => {}, // it must not undo a correction, which is not in view here
      ArrowDown: () => moments[position + 1] && choose(position + 1),
      ArrowUp: () => moments[position - 1] && choose(position - 1),
    },
    goTo: (place) => choose(moments[place.get("moment") - 1] ? place.get("moment") - 1 : nextOpen()),
    close: () => preview.close(),
    refresh: () => preview.refresh(),
  };
}
