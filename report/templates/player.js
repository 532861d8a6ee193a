// The picture, with names drawn on it. Where the browser cannot play the file, key frames follow a clock of our own.

const PLAY_ICON = "M7 4l13 8-13 8z";
const PAUSE_ICON = "M6 4h4v16H6zM14 4h4v16h-4z";
// A seek lands this far into a shot, so that rounding never shows the last frame of the one before.
const NUDGE_S = 0.02;
const MAX_SEEK_MISS_S = 0.5;
const LABEL_ROWS = [0, 1, -1, 2, -2, 3, -3, 4, -4];

class Player {
  time = 0;
  isPlaying = false;
  /** Each is called with the time, whenever it changes. */
  listeners = [];
  /** Playing pauses here, once. */
  stopAt = Infinity;
  #video;
  /** Addresses, and functions that feed the media element until `closed` is aborted. */
  #sources;
  #closed = new AbortController();
  #isLoading = false;
  #hasMedia = false;
  #shown = [];
  #frameRequest;

  constructor(video) {
    this.#video = video;
    this.#sources = served.sourcesOf?.(video) ?? [...video.sources];
    this.media = h("video", {
      preload: "auto", playsinline: true, hidden: true,
      onseeked: () => this.#seeked(),
      onloadeddata: () => this.#draw(),
      onloadedmetadata: () => this.#mediaReady(),
      onerror: () => this.#tryNextSource(),
      onplay: () => this.play(),
      onpause: () => this.#hasMedia && this.pause(),
    });
    this.still = h("img", { alt: "Key frame", hidden: true, onload: () => this.#shape(this.still.naturalWidth, this.still.naturalHeight) });
    this.boxes = h("div.boxes");
    this.screen = h("div.screen", { onclick: () => this.toggle() }, this.media, this.still, this.boxes);
    this.stage = h("div.stage", null, this.screen);
    this.button = h("button.round.primary", { onclick: () => this.toggle() });
    this.readout = h("span.readout");
    this.speaking = h("span.speaking");
    this.notice = h("p.notice", { hidden: true });
    const step = (label, d, direction) => h("button.round", { "aria-label": label, title: label, onclick: () => this.stepShot(direction) }, icon(d));
    this.element = h("div.player", null,
      this.stage,
      h("div.controls", null,
        step("Previous shot", "M6 6h2v12H6zM19 6v12l-10-6z", -1), this.button, step("Next shot", "M16 6h2v12h-2zM5 6v12l10-6z", 1),
        this.readout, this.speaking),
      this.notice);
    new ResizeObserver(() => spreadLabels(this.boxes)).observe(this.boxes);
    this.pause();
    this.#tryNextSource();
  }

  /** The same recording, after a correction. */
  setVideo(video) {
    this.#video = video;
    this.#draw();
  }

  seek(time) {
    this.stopAt = Infinity;
    this.time = Math.max(0, Math.min(time + NUDGE_S, this.#video.duration_s - NUDGE_S));
    if (this.#hasMedia) this.media.currentTime = this.time;
    this.#draw();
  }

  skip(seconds) {
    this.seek(this.time + seconds - NUDGE_S);
  }

  /** Going back from well inside a shot goes to its own start. */
  stepShot(direction) {
    const { shots } = this.#video;
    const shot = direction > 0 ? shots.find((one) => one.start > this.time) : shots.findLast((one) => one.start < this.time - 0.5);
    if (shot) this.seek(shot.start);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  play() {
    if (this.isPlaying) return;
    if (this.time > this.#video.duration_s - 0.2) this.seek(0);
    this.#setPlaying(true);
    if (this.#hasMedia) this.media.play().catch(() => this.pause());
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      const time = this.#hasMedia ? this.media.currentTime : this.time + (this.#isLoading ? 0 : now - before) / 1000;
      before = now;
      this.time = Math.min(time, this.#video.duration_s - NUDGE_S);
      this.#frameRequest = requestAnimationFrame(advance);
      if (time >= Math.min(this.stopAt, this.#video.duration_s)) {
        this.stopAt = Infinity;
        this.pause();
      }
      this.#draw();
    };
    advance();
  }

  pause() {
    cancelAnimationFrame(this.#frameRequest);
    this.#setPlaying(false);
    this.media.pause();
    this.#draw();
  }

  close() {
    this.listeners = [];
    this.#closed.abort();
    this.pause();
    this.media.removeAttribute("src");
    this.media.load();
  }

  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.button.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    fill(this.button, icon(isPlaying ? PAUSE_ICON : PLAY_ICON));
  }

  #tryNextSource(error) {
    if (this.#closed.signal.aborted) return;
    const source = this.#sources.shift();
    this.#hasMedia = false;
    this.#isLoading = Boolean(source);
    this.media.hidden = true;
    if (typeof source === "function") source(this, this.#closed.signal).catch((cause) => this.#tryNextSource(cause));
    else if (source) this.media.src = source;
    else if (!this.#video.recording) this.#explain("These results came with no video.");
    else this.#explain(error?.message ?? "The video has moved, or this browser cannot play it. castlist serve plays every format.");
    this.#draw();
  }

  #mediaReady() {
    this.#hasMedia = true;
    this.#isLoading = false;
    this.media.hidden = !this.media.videoWidth;
    this.notice.hidden = true;
    if (this.media.videoWidth) this.#shape(this.media.videoWidth, this.media.videoHeight);
    else if (this.#video.recording?.has_picture) this.#explain("This browser plays the sound, but not the picture.");
    this.media.currentTime = this.time;
    if (this.isPlaying) this.media.play().catch(() => this.pause());
    this.#draw();
  }

  /** A server without byte ranges lets the video play, but not seek. The names must follow the picture that is up. */
  #seeked() {
    if (!this.media.seeking && Math.abs(this.media.currentTime - this.time) > MAX_SEEK_MISS_S) {
      this.time = this.media.currentTime;
      this.#explain("The video cannot seek here: its server sends no byte ranges.", false);
    }
    this.#draw();
  }

  #explain(cause, hasStandIn = true) {
    const chooser = h("input", { type: "file", hidden: true, onchange: () => {
      this.#sources = [...chooser.files].map((file) => URL.createObjectURL(file));
      this.#tryNextSource();
    } });
    fill(this.notice, h("span", null, cause, hasStandIn && this.#video.stills.frames.length && " Key frames stand in."),
      h("button", { onclick: () => chooser.click() }, "Choose a copy…"), chooser);
    this.notice.hidden = false;
  }

  #shape(width, height) {
    this.screen.style.setProperty("--aspect", width / height);
  }

  /** Only a frame of the same shot will do: in any other, the names would lie on the wrong faces. */
  #keyFrame() {
    const [shot] = during(this.#video.shots, this.time);
    const frames = shot ? this.#video.stills.frames.filter((frame) => frame.start >= shot.start && frame.start < shot.end) : [];
    return frames.sort((a, b) => Math.abs(a.start - this.time) - Math.abs(b.start - this.time))[0];
  }

  #draw() {
    this.readout.textContent = `${this.isPlaying ? clock(this.time) : moment(this.#video, this.time)} / ${clock(this.#video.duration_s)}`;
    this.boxes.hidden = !this.media.hidden && this.media.seeking; // the old picture is still up
    this.screen.classList.toggle("is-waiting", this.#isLoading || this.boxes.hidden);
    this.stage.hidden = this.media.hidden && !this.#video.stills.frames.length;
    const frame = this.media.hidden ? this.#keyFrame() : undefined;
    const faces = during(this.#video.faces, frame?.start ?? this.time).filter((face) => face.box);
    const turns = during(this.#video.turns, this.time);
    const shown = [frame, ...faces, ...turns];
    if (shown.length !== this.#shown.length || shown.some((part, i) => part !== this.#shown[i])) {
      this.#shown = shown;
      this.still.hidden = !frame;
      if (frame) this.still.src = webp(frame.webp);
      fill(this.boxes, faces.map((face) => faceBox(this.#video, face, turns.some((turn) => turn.person === face.person))));
      spreadLabels(this.boxes);
      fill(this.speaking, turns.map((turn) => h(`span.voice.${colourOf(turn.person)}`, null,
        icon(VOICE_ICON), h("bdi.one-line", null, nameOf(turn.person)), partButton(this.#video, turn))));
    }
    for (const listener of this.listeners) listener(this.time);
  }
}

/** Moves each label by whole rows, to the nearest place on the screen where it covers no other. */
function spreadLabels(boxes) {
  const screen = boxes.getBoundingClientRect();
  const placed = [];
  for (const label of boxes.querySelectorAll(".box > span")) {
    label.style.transform = "";
    const { left, right, top, height } = label.getBoundingClientRect();
    const isFree = (y) => y >= screen.top && y + height <= screen.bottom
      && placed.every((other) => other.right <= left || other.left >= right || Math.abs(other.y - y) >= height);
    const shift = LABEL_ROWS.map((rows) => rows * (height + 2)).find((down) => isFree(top + down));
    label.style.visibility = shift === undefined ? "hidden" : "";
    if (shift === undefined) continue;
    label.style.transform = `translateY(${shift}px)`;
    placed.push({ left, right, y: top + shift });
  }
}

function faceBox(video, face, isSpeaking) {
  const { person, box } = face;
  const [left, top, width, height] = box.map(percent);
  const across = percent(box[0] + box[2] / 2); // a label leans towards the middle, so it is never cut off
  const element = h(`div.box.${colourOf(person)}`, { style: `left:${left};top:${top};width:${width};height:${height};--across:${across}` },
    h("span", null, isSpeaking && icon(VOICE_ICON), isolated(nameOf(person)), person.name && person.to_check && "?", partButton(video, face)));
  element.classList.toggle("is-speaking", isSpeaking);
  element.classList.toggle("is-low", box[1] + box[3] > 0.9);
  return element;
}
