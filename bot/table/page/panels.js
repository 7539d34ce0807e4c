// All that surrounds the cards: the figures, the notes, the end of a game, the menu and its questions.

import { config, say } from "./config.js";
import { byId, make, setAttribute } from "./dom.js";
import { paragraph, plainText } from "./markup.js";

const menu = /** @type {HTMLDialogElement} */ (byId("menu"));
const asking = /** @type {HTMLDialogElement} */ (byId("question"));
const games = /** @type {HTMLSelectElement} */ (byId("games"));
const winnable = /** @type {HTMLInputElement} */ (byId("winnable"));

/** @param {string} id @param {string} text */
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export class Panels {
  /** @type {State | null} */
  #state = null;
  #heardAt = 0;
  #notes = "";
  #toast = 0;

  /** @param {(order: Order) => void} give */
  constructor(give) {
    this.give = give;
    for (const button of document.querySelectorAll("[data-order]")) {
      button.addEventListener("click", () => {
        const order = button.getAttribute("data-order") ?? "";
        if (button.ariaDisabled === "true") return;
        menu.close();
        give(order === "new" ? { do: order, key: games.value, winnable: winnable.checked } : { do: order });
      });
    }
    byId("open-menu").addEventListener("click", () => menu.showModal());
    for (const dialog of [menu, asking]) {
      dialog.addEventListener("click", ({ target }) => {
        if (target === dialog || /** @type {Element} */ (target).closest(".close")) dialog.close();
      });
    }
    setInterval(() => this.#tick(), 500);
  }

  /** @param {News} news */
  hear({ greeting, setup, state, refusal, note, question, review }) {
    if (greeting) {
      const chosen = games.value;
      games.replaceChildren(
        ...config.games.map(([key, title]) => new Option(title, key, false, key === chosen)),
      );
    }
    if (setup) {
      games.value = setup.key;
      byId("rules").replaceChildren(
        ...setup.rules.split("\n").map((line) => paragraph(line.replace(/^- /, ""))),
      );
    }
    if (state !== undefined) this.#show(state);
    if (refusal || note) this.toast(refusal || note || "");
    if (question) this.#ask(question);
    if (review && review.game === this.#state?.game) this.#showReview(review);
  }

  /** @param {import("./play.js").Play} play */
  enable({ position, depth, length }) {
    const isOpen = position !== null && !position.state.isOver;
    const can = {
      undo: position?.isKnown ? position.state.canUndo : depth > 0,
      redo: depth < length && position?.takesMoves,
      restart: depth > 0,
      hint: position?.state.canHint,
      resign: true,
    };
    for (const [name, isEnabled] of Object.entries(can)) {
      const button = document.querySelector(`[data-order=${name}]`);
      // Not `disabled`, which would take the keyboard's place away.
      if (button) setAttribute(button, "aria-disabled", String(!(isOpen && isEnabled)));
    }
  }

  /** @param {import("./connection.js").Standing} standing */
  stand(standing) {
    document.body.dataset.standing = standing;
    write("standing", standing === "online" ? "" : say(standing));
    if (standing === "signedOut") for (const dialog of [menu, asking]) dialog.close();
  }

  /** For a moment, over the table. @param {string} text */
  toast(text) {
    const toast = byId("toast");
    clearTimeout(this.#toast);
    if (!text) return toast.firstChild?.remove();
    toast.replaceChildren(paragraph(text));
    this.#toast = setTimeout(() => toast.replaceChildren(), 2500 + 45 * text.length);
  }

  /** For a screen reader alone. @param {string} text */
  announce(text) {
    const log = byId("spoken");
    // A little later, so that a card's first frame doesn't wait for it.
    setTimeout(() => {
      log.append(make("p", "", text));
      if (log.childElementCount > 4) log.firstElementChild?.remove();
    }, 100);
  }

  /** @param {State | null} state */
  #show(state) {
    if (state?.game !== this.#state?.game || !state?.isOver) byId("review").replaceChildren();
    this.#state = state;
    this.#heardAt = performance.now();
    document.body.dataset.status = !state ? "none" : state.isOver ? state.status : "playing";
    write("score", String(state?.score ?? ""));
    write("moves", String(state?.moves ?? ""));
    this.#tick();
    const lines = state?.lines ?? [say("noGame")];
    const ways = [
      { label: say("newGame"), order: { do: "new" }, isMain: true },
      { label: say("daily"), order: { do: "daily" } },
    ];
    const offers = state && (state.offers.length || !state.isOver) ? state.offers : ways;
    const notes = JSON.stringify([lines, offers]);
    if (notes === this.#notes) return;
    this.#notes = notes;
    byId("lines").replaceChildren(...lines.map(paragraph));
    byId("offers").replaceChildren(...offers.map((offer) => this.#button(offer)));
    byId("notes").hidden = !lines.length && !offers.length;
  }

  #tick() {
    const [played, most] = this.#state?.clock ?? [0, 0];
    const seconds = Math.floor(Math.min(most, played + performance.now() - this.#heardAt) / 1000);
    const two = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, "0");
    const start =
      seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
    const title = plainText(this.#state?.title ?? say("table")); // it may count down to a deadline
    if (title !== document.title) document.title = title;
    const [game, ...kind] = title.split(" · ");
    write("title", game);
    write("subtitle", kind.join(" · "));
    write("clock", `${start}:${two(seconds)}`);
  }

  /** @param {Offer} offer */
  #button({ label, order, isMain }) {
    const button = make("button", isMain ? "main" : "", label);
    button.addEventListener("click", () => {
      asking.close();
      this.give(order);
    });
    return button;
  }

  /** @param {Question} question */
  #ask({ text, yes }) {
    const no = make("button", "close", say("cancel"));
    byId("asked").replaceChildren(paragraph(text));
    byId("answers").replaceChildren(no, this.#button({ ...yes, isMain: true }));
    if (!asking.open) asking.showModal();
  }

  /** @param {Review} review */
  #showReview({ lines, chart, chartText = "" }) {
    const picture = chart ? [Object.assign(make("img"), { src: chart, alt: chartText })] : [];
    byId("review").replaceChildren(...lines.map(paragraph), ...picture);
  }
}
