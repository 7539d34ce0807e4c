// The line to the server. It comes back by itself, and says when it is down.

const SILENCE_MS = 9000;
const HIDDEN_MS = 60_000;
const LONGEST_PAUSE_MS = 4000;
/** @type {Record<number, Standing>} */
const CLOSED_BECAUSE = { 4401: "signedOut", 4429: "full" };

/** @typedef {"connecting" | "online" | "offline" | "full" | "signedOut"} Standing */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #timer = 0;
  #hiding = 0;
  #secret = "";
  /** @type {Standing} */
  standing = "connecting";

  /**
   * @param {(news: News) => void} onNews
   * @param {(standing: Standing) => void} onStanding
   */
  constructor(onNews, onStanding) {
    this.onNews = onNews;
    this.onStanding = onStanding;
    addEventListener("offline", () => this.#lose("offline"));
    addEventListener("online", () => this.#wake());
    addEventListener("hashchange", () => this.start());
    document.addEventListener("visibilitychange", () => {
      clearTimeout(this.#hiding);
      if (document.hidden) this.#hiding = setTimeout(() => this.#lose("offline"), HIDDEN_MS);
      else this.#wake();
    });
  }

  /** A link's secret follows the #, which browsers send to nobody. It leaves the history at once. */
  start() {
    this.#secret = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    this.#open();
  }

  /** @param {object} order */
  send(order) {
    if (this.standing === "online") this.#socket?.send(JSON.stringify(order));
  }

  #wake() {
    if (!this.#socket && this.standing !== "signedOut") this.#open();
  }

  async #open() {
    this.#close();
    if (this.#secret && !(await this.#trade())) return this.#lose("offline");
    this.#close();
    const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#expectNews();
    socket.onclose = (event) => this.#lose(CLOSED_BECAUSE[event.code] ?? "offline");
    socket.onmessage = (event) => {
      /** @type {News} */
      const news = JSON.parse(event.data);
      this.#expectNews();
      if (news.isFirst) {
        this.#failures = 0;
        this.#stand("online");
      }
      this.onNews(news);
    };
  }

  /** Trades the link for a session. A spent link is no loss if this browser has a session already. */
  async #trade() {
    const answer = await fetch("session", { method: "POST", body: this.#secret }).catch(() => null);
    const isSettled = answer !== null && answer.status < 500;
    if (isSettled) this.#secret = "";
    return isSettled;
  }

  /** A phone that changes networks leaves a socket open that will never speak again. */
  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose("offline"), SILENCE_MS * (this.#failures > 1 ? 2 : 1));
  }

  /** @param {Standing} standing */
  #lose(standing) {
    if (this.standing === "signedOut" && !this.#socket) return;
    this.#close();
    this.#stand(standing);
    if (standing === "signedOut" || document.hidden) return;
    // The pause is random, so that a restart isn't met by every table at once.
    const pause = Math.min(LONGEST_PAUSE_MS, 300 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#open(), pause);
  }

  #close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {Standing} standing */
  #stand(standing) {
    if (standing === this.standing) return;
    this.standing = standing;
    this.onStanding(standing);
  }
}
