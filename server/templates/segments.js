// Feeds the player a recording that the server converts, segment by segment, from wherever the playhead is.

const SEGMENTS_AHEAD = 4;
// A segment's first picture can come this long after its start.
const EDGE_S = 0.05;

const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

/** The file itself where it plays as it is; else, or if that fails, its segments. */
served.sourcesOf = (video) => {
  if (!video.recording) return [];
  const way = ask("playing", { video: video.id });
  return [
    async (player, closed) => {
      if (!(await way).is_whole || closed.aborted) throw new Error();
      player.media.src = apiAddress("recording", { video: video.id });
    },
    async (player, closed) => feedSegments(video, await way, player, closed),
  ];
};

/** Settles only if a segment cannot be had. */
async function feedSegments(video, { type, segment_s }, player, closed) {
  if (closed.aborted) return;
  if (!window.MediaSource?.isTypeSupported(type)) throw new Error("This browser cannot play H.264.");
  const [{ media }, source] = [player, new MediaSource()];
  media.src = URL.createObjectURL(source);
  await next(source, "sourceopen");
  URL.revokeObjectURL(media.src);
  source.duration = video.duration_s;
  const buffer = source.addSourceBuffer(type);
  const last = Math.ceil(video.duration_s / segment_s) - 1;
  const [loading, tried, appending] = [new Set(), new Set(), inTurn()];
  const { promise, reject } = Promise.withResolvers();

  /** The browser drops old segments when it needs the room. */
  function isHeld(number) {
    const [middle, { buffered }] = [(number * segment_s + Math.min((number + 1) * segment_s, video.duration_s)) / 2, buffer];
    return Array.from({ length: buffered.length }).some((_, i) => buffered.start(i) <= middle && middle <= buffered.end(i));
  }
  async function load(number) {
    loading.add(number);
    tried.add(number);
    const bytes = await (await request(apiAddress("segment", { video: video.id, number }), { signal: closed })).arrayBuffer();
    await appending(async () => {
      buffer.appendBuffer(bytes);
      await next(buffer, "updateend");
      if (number === last) source.endOfStream();
    });
    loading.delete(number);
    pump();
  }
  /** The segment under the playhead does not wait for one that was asked for before a seek. */
  function pump() {
    if (closed.aborted || !source.sourceBuffers.length) return;
    const [now, before] = [player.time, Math.max(0, player.time - EDGE_S)].map((time) => Math.floor(time / segment_s));
    const ahead = Array.from({ length: player.isPlaying ? SEGMENTS_AHEAD : 1 }, (_, i) => now + 1 + i);
    const number = [now, before, ...ahead].find((one) => one <= last && !loading.has(one) && !tried.has(one) && !isHeld(one));
    if (number === undefined || loading.size >= (number <= now ? 2 : 1)) return;
    load(number).catch(reject);
    pump();
  }

  media.addEventListener("seeking", () => tried.clear(), { signal: closed });
  for (const event of ["seeking", "timeupdate", "play", "waiting"]) media.addEventListener(event, pump, { signal: closed });
  pump();
  await promise;
}
