// Joins the parts: orders go from the hand to the server, and its news comes back to the board.

import { fetchDeck, useDeck } from "./art.js";
import { Board } from "./board.js";
import { celebrate } from "./celebration.js";
import { adopt, config, say } from "./config.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keyboard.js";
import { Panels } from "./panels.js";
import { Play } from "./play.js";
import { listenToPointer } from "./pointer.js";
import { unpack } from "./position.js";

const board = new Board();
const panels = new Panels(give);
const hand = new Hand(board, give, panels.announce);
const connection = new Connection(hear, (standing) => panels.stand(standing));
const play = new Play((order) => connection.send(order));

let hasJustWon = false;
let hasNewHint = false;

/** @param {Order} order @param {Piles[]} [via] */
function give(order, via) {
  hand.putDown();
  board.hurry();
  const fate = play.give(order, connection.standing === "online");
  panels.toast(fate === "dropped" ? say("notSent") : "");
  draw(fate === "shown" ? via : []);
}

/** @param {News} news */
function hear(news) {
  if (!Object.keys(news).length) return;
  if (news.greeting && news.greeting.version !== config.version) return location.reload();
  if (news.greeting) adopt(news.greeting);
  const { state } = news;
  const before = state?.game === play.position?.state.game ? play.position : null;
  if (play.hear(news)) panels.toast(say("overtaken"));
  panels.hear(news);
  if (state) useDeck(state.deck);
  hasJustWon ||= state?.status === "won" && before !== null && before.state.status !== "won";
  hasNewHint = Boolean(state && news.answers && !news.question);
  draw(news.via?.map(unpack));
  if (state && before) announceTurned(before.piles);
}

/** @param {Piles[]} [via] */
function draw(via) {
  board.show(play.position, via);
  board.element.ariaBusy = String(play.isWaiting);
  panels.enable(play);
}

board.onArrival = () => {
  const { position } = play;
  hand.refresh();
  hand.point(position?.isKnown ? position.state.hint : null, hasNewHint);
  if (hasJustWon) celebrate(board);
  hasJustWon = hasNewHint = false;
};

/** @param {Piles} before */
function announceTurned(before) {
  const turned = board.sprites
    .flat()
    .filter(({ card, pile, at }) => card !== null && before[pile][at] === null);
  const names = turned.map((sprite) => sprite.element.ariaLabel).filter(Boolean);
  if (names.length) panels.announce(names.join("; "));
}

function measure() {
  const { clientWidth: width, clientHeight: height } = board.element;
  const isOver = play.position?.state.isOver;
  board.screen = { width, height, covered: isOver ? 0 : Math.min(height / 3, byId("notes").offsetHeight) };
  board.show(play.position);
}

adopt(config);
measure();
const sizes = new ResizeObserver(measure);
sizes.observe(board.element);
sizes.observe(byId("notes"));
listenToPointer(board, hand);
listenToKeys(board, hand);
panels.stand("connecting");
connection.start();
for (const deck of Object.keys(config.decks)) fetchDeck(deck);
