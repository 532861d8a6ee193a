// A player that stays in its place in a list, and plays a few seconds of any video.

// A word is played from a little before, so that it is heard whole.
const LEAD_IN_S = 1;

class Preview {
  element = h("div.preview");
  player;
  #id;
  #latest;

  /** Browsers let sound start only once the user has touched the page. */
  async play(id, start, end = Infinity, isWanted = true) {
    const asked = (this.#latest = {});
    this.player?.pause();
    const video = await loadVideo(id).catch((error) => void fill(this.element, h("p.notice", null, error.message)));
    if (asked !== this.#latest || !video) return;
    if (id !== this.#id) {
      this.player?.close();
      [this.player, this.#id] = [new Player(video), id];
    }
    if (!this.element.contains(this.player.element)) fill(this.element, this.player.element);
    this.player.seek(start);
    this.player.stopAt = end;
    if (isWanted && navigator.userActivation?.hasBeenActive) this.player.play();
    else this.player.pause();
  }

  async refresh() {
    const { player } = this;
    player?.setVideo(await loadVideo(this.#id));
  }

  close() {
    this.#latest = null;
    this.player?.close();
    this.#id = this.player = undefined;
  }
}
