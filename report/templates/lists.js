// The lists across videos, and the page of one name.

const LISTS = {
  names: {
    title: "People",
    empty: "Nobody has been named.",
    selector: "ul.grid.names",
    preview: 12,
    textOf: (one) => `${one.name} ${one.title} ${one.role} ${one.videos.join(" ")}`,
    build: nameTile,
  },
  checks: {
    title: "To check",
    hint: "Unnamed and doubtful people, the longest on air first.",
    empty: "Everyone is named, and no name is doubtful.",
    selector: "ul.checks",
    preview: 5,
    textOf: ({ video, person }) => `${nameOf(person)} ${person.title ?? ""} ${person.role} ${video}`,
    build: checkRow,
  },
  videos: {
    title: "Videos",
    empty: "This folder holds no results.",
    selector: "ul.grid.videos",
    preview: 8,
    textOf: (one) => `${one.id} ${castOf(one)}`,
    build: videoTile,
  },
};
const PAGE_SIZE = 60;
const APPEARANCES_AT_FIRST = 6;
const TIMES_AT_FIRST = 10;
// Someone who is back on screen within this time has not left: the picture only cut to another angle.
const SAME_APPEARANCE_S = 1;

const casts = new WeakMap();

/** The names, titles and roles of the people who are named in a video. */
function castOf(video) {
  if (!casts.has(catalogue)) {
    const byVideo = new Map(catalogue.videos.map(({ id }) => [id, []]));
    for (const { name, title, role, videos } of catalogue.names) {
      for (const id of videos) byVideo.get(id)?.push(name, title, role);
    }
    casts.set(catalogue, byVideo);
  }
  return casts.get(catalogue).get(video.id).join(" ");
}

function nameTile(one) {
  return h("a.tile", { href: address({ name: one.key }) },
    avatar(one, one.portrait && portraitOf(...one.portrait)),
    h("span.about", null,
      h("strong", null, isolated(one.name)),
      one.title && h("span.muted.one-line", null, isolated(one.title)),
      h("span.facts", null, roleChip(one.role), h("span.muted", null, counted(one.videos.length, "video"))),
      h("small.muted", null, airTimes(one))));
}

function checkRow({ video, person, others }) {
  const at = person.handle?.at ?? 0;
  return [
    avatarIn(video, person),
    h("div.about", null,
      h("p.facts", null, h("strong", null, isolated(nameOf(person))), roleChip(person.role), certainty(person),
        h("span.muted", null, airTimes(person))),
      person.quote && h("q.muted", { dir: "auto" }, person.quote),
      h("a", { href: address({ video, t: at, person: person.id }) }, isolated(video), ` at ${exactClock(at)}`,
        others && `, and in ${counted(new Set(others.map((one) => one.video)).size, "more video")}`)),
    person.handle && correctionForm(video, person),
  ];
}

function videoTile(video) {
  return h("a.tile", { href: address({ video: video.id }) },
    h("span.poster", null,
      video.has_poster && h("img", { src: fileOf(video.id, "poster.webp"), alt: "", loading: "lazy" }),
      h("span.faces", null, video.portraits.map((id) => avatar({}, portraitOf(video.id, id)))),
      h("span.length", null, clock(video.duration_s))),
    h("strong", null, isolated(video.id)),
    h("span.facts", null,
      h("span.muted", null, `${video.named} named`, video.to_check && ` · ${video.to_check} to check`),
      video.is_partial && h("span.doubt", null, "partly unreadable")));
}

function listSection(kind, query, isAlone) {
  const list = LISTS[kind];
  const items = matching(catalogue[kind], query, list.textOf);
  const total = query ? items.length : catalogue.totals[kind];
  const isCut = isAlone && catalogue[kind].length < catalogue.totals[kind];
  const all = total > list.preview && h("a.more", { href: address({ list: kind, q: query }) }, `See all ${grouped(total)}`);
  const content = isAlone
    ? paged(list.selector, items, PAGE_SIZE, list.build)
    : [paged(list.selector, items.slice(0, list.preview), list.preview, list.build), all];
  return h("section", { "aria-label": list.title },
    h("header", null,
      h(isAlone ? "h1" : "h2", null, list.title),
      h("span.muted", { role: "status" }, grouped(total)),
      list.hint && h("p.muted", null, list.hint, isCut && ` Only the first ${grouped(catalogue[kind].length)} are listed.`)),
    items.length ? content : h("p.empty", null, query ? "Nothing matches." : list.empty));
}

function overview() {
  const { videos, names, duration_s, speaking_s, named_speaking_s } = catalogue.totals;
  const figure = (value, meaning) => h("li", null, h("strong", null, value), h("span.muted", null, meaning));
  return h("div.overview", null,
    h("h1", null, "Who is seen, and who speaks"),
    h("ul", null,
      figure(lasting(duration_s), `in ${counted(videos, "video")}`),
      figure(grouped(names), names === 1 ? "name" : "names"),
      speaking_s && figure(`${Math.floor((100 * named_speaking_s) / speaking_s + 1e-6)}%`, "of the speech has a name")));
}

function listsView(kind, query) {
  if (Object.hasOwn(LISTS, kind)) return { title: LISTS[kind].title, content: listSection(kind, query, true) };
  return { content: [!query && overview(), Object.keys(LISTS).map((each) => listSection(each, query, false))] };
}

/** Every time that a person speaks or is seen in a video. */
function timesOf(video, person) {
  const seen = [];
  for (const { start, end } of person.faces.toSorted((a, b) => a.start - b.start)) {
    if (start <= seen.at(-1)?.end + SAME_APPEARANCE_S) seen.at(-1).end = Math.max(end, seen.at(-1).end);
    else seen.push({ start, end });
  }
  return paged("ol.times", [...person.turns, ...seen].sort((a, b) => a.start - b.start), TIMES_AT_FIRST, (part) => (
    h("a", { href: address({ video: video.id, t: part.start, person: person.id }), title: part.lines ? "Speaks" : "Seen" },
      icon(part.lines ? VOICE_ICON : FACE_ICON),
      h("span", null, moment(video, part.start)),
      h("span.muted", null, lasting(part.end - part.start)),
      h("span.one-line", { dir: "auto" }, part.lines?.map(([, text]) => text).join(" ") || (part.lines ? "speaks" : "seen")))
  ), `times ${video.id}/${person.id}`);
}

/** Each video's card loads by itself, so a name in a thousand videos costs no more than one in six. */
async function fillAppearance(place, id, key) {
  const card = (video, person) => personCard(video, person,
    h("a", { href: address({ video: id, t: nextAppearance(person, -Infinity), person: person.id }) }, isolated(id)),
    timesOf(video, person));
  try {
    const video = await loadVideo(id);
    fill(place, video.people.filter((person) => person.key === key).map((person) => card(video, person)));
  } catch (error) {
    fill(place, h("p.notice", null, error.message));
  }
}

async function nameView(key) {
  const one = catalogue.names.find((name) => name.key === key);
  if (!one) throw new Error("Nobody of that name is in this folder.");
  const loading = [];
  const content = [
    h("header.profile", null,
      avatar(one, one.portrait && portraitOf(...one.portrait)),
      h("div.about", null,
        h("h1", null, isolated(one.name)),
        h("p.facts", null, roleChip(one.role), h("span.muted", null, `${airTimes(one)} · ${counted(one.videos.length, "video")}`)),
        one.videos.length > 1 && h("p.muted", null, "Everyone of this name, video by video. Two people can share a name.")),
      served.renameForm?.(one)),
    paged("ul.grid.appearances", one.videos, APPEARANCES_AT_FIRST, (id) => {
      const place = h("div", null, h("p.empty", null, "Loading…"));
      loading.push(fillAppearance(place, id, key));
      return place;
    }),
  ];
  await Promise.all(loading);
  return { title: one.name, content };
}
