// Shots, captions, and a lane for each person. Each lane is drawn as a few paths, however long the video.

const TICK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const TICKS_IN_VIEW = 10;
const CLOSEST_VIEW_S = 20;

/** Rectangles in a lane that is as wide as the video is long, and 10 high. */
function bars(kind, spans, top, height) {
  const d = spans.map(({ start, end }) => `M${start} ${top}H${end}v${height}H${start}z`).join("");
  return h(`path.${kind}`, { d });
}

function timelineOf(video, player, zoom = 1) {
  const duration = Math.max(video.duration_s, 0.001);
  const lane = (selector, label, describe, ...paths) => h(selector, null,
    h("span.label", null, label),
    h("div.track", { onpointermove: (event) => { event.currentTarget.title = describe(timeAt(event)); } },
      h("svg", { viewBox: `0 0 ${duration} 10`, preserveAspectRatio: "none" }, paths)));
  const alternate = (parity) => video.shots.filter((_, position) => position % 2 === parity);
  const ruler = h("div.track");
  const playhead = h("div.playhead");
  const lanes = h("div.lanes", { onpointerdown: scrub, onpointermove: scrub },
    h("div.lane.ruler", null, h("span.label"), ruler),
    video.shots.length && lane("div.lane", "Shots", clock, bars("shot", alternate(0), 2, 6), bars("shot.odd", alternate(1), 2, 6)),
    video.captions.length && lane("div.lane", "Captions",
      (time) => [clock(time), ...during(video.captions, time).map((one) => [one.name, one.title].filter(Boolean).join(", "))].join("\n"),
      bars("caption", video.captions, 2, 6)),
    video.people.map((person) => lane(`div.lane.${colourOf(person)}`,
      [avatarIn(video.id, person), h("span.one-line", null, isolated(nameOf(person)))],
      (time) => `${moment(video, time)} ${nameOf(person)}`,
      correctable(bars("seen", person.faces, 1, 8), person.faces), correctable(bars("heard", person.turns, 3.2, 3.6), person.turns))),
    h("div.over", null, playhead));
  const scroller = h("div.scroller", {
    role: "slider", tabindex: 0, "aria-label": "Timeline", "aria-valuemin": 0, "aria-valuemax": Math.floor(duration),
  }, lanes);

  function timeAt(event) {
    const { left, width } = ruler.getBoundingClientRect();
    return Math.max(0, ((event.clientX - left) / width) * duration);
  }
  function correctable(path, parts) {
    path.addEventListener("dblclick", (event) => {
      const time = timeAt(event);
      const gap = (part) => Math.max(part.start - time, time - part.end);
      served.correctPart?.(video, parts.reduce((nearest, part) => (gap(part) < gap(nearest) ? part : nearest)));
    });
    return path;
  }
  function scrub(event) {
    if (event.buttons === 1 && !event.target.closest(".label")) player.seek(timeAt(event));
  }
  function follow(time, mustCentre = false) {
    playhead.style.left = percent(time / duration);
    scroller.setAttribute("aria-valuenow", Math.floor(time));
    scroller.setAttribute("aria-valuetext", clock(time));
    if (zoom === 1) return;
    const [x, view] = [(time / duration) * ruler.clientWidth, scroller.clientWidth - ruler.offsetLeft];
    if (mustCentre || x < scroller.scrollLeft || x > scroller.scrollLeft + view) scroller.scrollLeft = x - view / 2;
  }
  function zoomBy(factor) {
    zoom = Math.max(1, Math.min(zoom * factor, duration / CLOSEST_VIEW_S));
    lanes.style.setProperty("--zoom", zoom);
    const step = TICK_STEPS_S.find((one) => one >= duration / zoom / TICKS_IN_VIEW) ?? TICK_STEPS_S.at(-1);
    fill(ruler, Array.from({ length: Math.ceil(duration / step) }, (_, tick) => (
      h("span", { style: `left:${percent((tick * step) / duration)}` }, clock(tick * step)))));
    follow(player.time, true);
  }

  zoomBy(1);
  player.listeners.push(follow);
  const keys = [["space", "play"], ["← →", "5 s"], ["[ ]", "shot"], ["+ −", "zoom"], served.correctPart && ["double-click", "correct"]];
  const zoomButton = (label, sign, factor) => h("button.round", { "aria-label": label, title: label, onclick: () => zoomBy(factor) }, sign);
  const element = h("div.timeline", null, scroller,
    h("footer", null,
      h("span.key", null, h("i.heard"), "heard"), h("span.key", null, h("i.seen"), "seen"),
      keyHints(keys),
      zoomButton("Zoom out", "−", 0.5), zoomButton("Zoom in", "+", 2)));
  return { element, zoomBy, zoom: () => zoom };
}
