// The catalogue of all videos, and each video's own files.

const DATA = JSON.parse(document.getElementById("data").textContent);
const NO_STILLS = { frames: [], captions: {} };
const KEPT_VIDEOS = 8;

/** What the page can do besides, when it is served. On disk this stays empty. */
const served = {};

window.castlistData = (json) => {
  document.currentScript.content = JSON.parse(json);
};

function loadScript(source) {
  return new Promise((resolve, reject) => {
    const script = h("script", { src: source });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.content) resolve(script.content);
      else reject(new Error(`${decodeURIComponent(source)} could not be loaded. Keep this page in its folder, or run castlist again.`));
    };
    document.head.append(script);
  });
}

function unpacked(packed) {
  const names = packed.names.map(([name, key, title, role, speaking_s, visible_s, portrait, videos, on_air_s]) => (
    { name, key, title, role, speaking_s, visible_s, portrait, videos, on_air_s }
  ));
  return { ...packed, names };
}

let catalogue = unpacked(DATA.catalogue);
let rest;

/** The page holds only the start of a large archive's lists. This loads the whole of them, once. */
function loadRest() {
  rest ??= DATA.rest && loadScript(DATA.rest).then((whole) => { catalogue = unpacked(whole); });
  return rest;
}

const fileOf = (video, path) => `./${`${video}/${path}`.split("/").map(encodeURIComponent).join("/")}`;
const portraitOf = (video, id) => fileOf(video, `faces/${id}.jpg`);
const webp = (base64) => `data:image/webp;base64,${base64}`;

const loadedVideos = new Map();

function loadVideo(id) {
  if (!loadedVideos.has(id)) {
    if (loadedVideos.size >= KEPT_VIDEOS) loadedVideos.delete(loadedVideos.keys().next().value);
    loadedVideos.set(id, readVideo(id));
    loadedVideos.get(id).catch(() => loadedVideos.delete(id));
  }
  return loadedVideos.get(id);
}

async function readVideo(id) {
  // The id comes from the address, which must not be able to run a script from outside this folder.
  if (id.split(/[/\\]/).includes("..")) throw new Error("That video is not in this folder.");
  const video = { id, ...(await loadScript(fileOf(id, "report.js"))) };
  video.stills = video.has_stills ? await loadScript(fileOf(id, "stills.js")).catch(() => NO_STILLS) : NO_STILLS;
  video.people.forEach((person, position) => {
    // One sentence can hold a name twice.
    const evidence = video.evidence[position].filter((one, i, all) => one.source !== "speech" || one.text !== all[i - 1]?.text);
    Object.assign(person, { evidence, turns: [], faces: [] });
  });
  for (const kind of ["turns", "faces"]) {
    for (const part of video[kind]) {
      part.person = video.people[part.person];
      part.person[kind].push(part);
    }
  }
  return video;
}

const during = (parts, time) => parts.filter((part) => part.start <= time && time < part.end);

// `castlist correct` takes a time this close before a turn or a face for its start.
const ROUNDING_S = 0.025;

/** A moment, with the decimals that it needs for a correction at that time to find the same turn and faces. */
function moment(video, time) {
  const parts = (at) => during([...video.turns, ...video.faces], at + ROUNDING_S);
  const here = parts(time);
  const isSame = (there) => there.length === here.length && there.every((part, i) => part === here[i]);
  const forms = [Math.floor(time), Math.floor(time * 10) / 10, Math.ceil(time * 10) / 10];
  return exactClock(forms.find((at) => isSame(parts(at))) ?? time);
}

/** The first whole second at which only this turn is heard, or else its start. */
function momentOf(video, turn) {
  for (let at = Math.ceil(turn.start); at + 2 * ROUNDING_S < turn.end; at++) {
    if (video.turns.every((other) => other === turn || other.end <= at || other.start > at + 2 * ROUNDING_S)) return clock(at);
  }
  return exactClock(turn.start);
}

/** Where a person's next turn or face starts after `time`; from the end it goes round to the first. */
function nextAppearance(person, time) {
  const starts = [...person.turns, ...person.faces].map((part) => part.start).sort((a, b) => a - b);
  return starts.find((start) => start > time + 1) ?? starts[0] ?? 0;
}
