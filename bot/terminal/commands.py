"""The commands of the terminal game. Whatever isn't one of them is read as a move."""

import asyncio
import re
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from bot.core.beginnings import game_for
from bot.core.board import Actor, Board, SupermoveOffer
from bot.core.lobby import GameInTheWay, NewGame
from bot.core.words.help import COMMANDS, how_to_play
from bot.features.daily.service import result_of
from bot.features.daily.words import shared_result
from bot.features.stats.words import record_lines
from bot.service import Service
from bot.terminal.reviews import Reviews
from bot.terminal.screen import Screen
from patience.advice.difficulty import Difficulty
from patience.errors import Refusal
from patience.messages import joined, msg, msg_in
from patience.text.deal_numbers import parse_deal_number
from patience.text.notation import MAX_CHARACTERS
from patience.text.spoken import words_for

T = TypeVar("T")

LOCAL_PLAYER = Actor(0)
"""No Discord user has this id, and with no server its games count in no server's figures."""

_YES, _NO = (
    msg_in("typed words, parted by commas", "yes, y"),
    msg_in("typed words, parted by commas", "no, n"),
)
_ONLY_ON_DISCORD = ("together", "race", "puzzle", "leaderboard", "settings", "server", "replay", "learn")


class Commands:
    def __init__(self, service: Service, screen: Screen) -> None:
        self._service, self._screen = service, screen
        self._on_yes: Callable[[], Awaitable[None]] | None = None
        play, assist, me = service.play, service.assist, LOCAL_PLAYER
        self._plain: dict[str, Callable[[], Awaitable[Board]]] = {
            "board": lambda: play.board(me),
            "restart": lambda: play.restart(me),
            "resign": lambda: play.resign(me, agreed=not sys.stdin.isatty()),
            "resume": lambda: service.lobby.resume(me),
            "hint": lambda: assist.hint(me, agreed=True),
            "plan": lambda: assist.play_plan(me),
            "finish": lambda: self._patiently(assist.finish(me, agreed=True)),
        }
        self._with_options: dict[str, Callable[[list[str]], Awaitable[None]]] = {
            "new": lambda words: self._new(_new_game(words)),
            "undo": lambda words: self._show(play.undo(me, _steps(words))),
            "redo": lambda words: self._show(play.redo(me, _steps(words))),
            "daily": self._daily,
            "stats": self._stats,
            "review": Reviews(service, screen, me, self._ask, self._patiently).answer,
            "forget": self._forget,
            "help": self._help,
            "?": self._help,
        }

    async def begin(self, wanted: NewGame | None) -> None:
        """Start the wanted game, or else show the current one, or else start any."""
        if wanted is None:
            try:
                board = await self._service.play.board(LOCAL_PLAYER)
            except Refusal:
                wanted = NewGame()
            else:
                board.note = msg("This game is over: /new starts another.") if board.saved.ending else ""
                self._screen.show(board, with_title=True)
                return
        await self._new(wanted)

    async def answer(self, line: str) -> None:
        on_yes, self._on_yes = self._on_yes, None
        name, *words = line[: 2 * MAX_CHARACTERS].lower().removeprefix("/").split() or [""]
        if on_yes and name in ("yes", "y", *words_for(_YES, self._screen.language)):
            await on_yes()
        elif on_yes and name in ("no", "n", *words_for(_NO, self._screen.language)):
            self._screen.say(msg("Nothing was changed."))
        elif name in self._plain:
            if words:
                raise Refusal(msg("/{name} takes nothing after it, so nothing was done.", name=name))
            await self._show(self._plain[name]())
        elif name in self._with_options:
            # Discord's spelling, `game:spider1`, works too.
            await self._with_options[name](
                re.sub(r"\b(game|deal|steps|difficulty)[:=]", " ", " ".join(words)).split()
            )
        elif name in _ONLY_ON_DISCORD:
            raise Refusal(msg("/{name} is only on Discord. /help lists the commands here.", name=name))
        else:
            await self._move(line)

    async def _move(self, text: str) -> None:
        try:
            board = await self._service.play.typed(LOCAL_PLAYER, text, self._screen.language)
            await self._shown(board)
            if board.refusal:
                raise board.refusal
        except SupermoveOffer as offer:
            move, ref = offer.move, offer.ref
            self._ask(offer.text, lambda: self._show(self._service.play.supermove(LOCAL_PLAYER, move, ref)))

    async def _new(self, wanted: NewGame) -> None:
        outcome = await self._patiently(self._service.lobby.new(LOCAL_PLAYER, wanted))
        if isinstance(outcome, GameInTheWay):
            self._ask(outcome.text, lambda: self._new(replace(wanted, replaces=outcome.game)))
        else:
            self._screen.show(outcome, with_title=True)

    async def _daily(self, words: list[str]) -> None:
        daily = self._service.daily
        left = await daily.left_from_yesterday(LOCAL_PLAYER)
        if words == ["yesterday"]:
            if not left:
                raise Refusal(msg("No attempt is left from yesterday. /daily opens today's."))
            board = await daily.reopen(LOCAL_PLAYER, left[0][0])
        else:
            board = await self._patiently(
                daily.open(LOCAL_PLAYER, next(iter(words), None), wait_seconds=None)
            )
            board.note = msg("`/daily yesterday` goes on with yesterday's attempt.") if left else ""
        self._screen.show(board, with_title=True)

    async def _stats(self, words: list[str]) -> None:
        record = await self._service.stats.record(LOCAL_PLAYER.player, None, next(iter(words), None))
        self._screen.say(*record_lines(record))

    async def _forget(self, _: list[str]) -> None:
        async def erase() -> None:
            await self._service.preferences.forget(LOCAL_PLAYER.player)
            self._screen.say(msg("Your games and results are deleted."))

        self._ask(msg("This deletes all your games and results in the terminal."), erase)

    async def _help(self, words: list[str]) -> None:
        game = game_for(words[0]) if words else await self._service.lobby.game_at_hand(LOCAL_PLAYER)
        self._screen.say(
            how_to_play(game),
            "",
            joined(" · ", [COMMANDS, "/forget", "/quit"]),
            msg("The slash and `move` are optional."),
        )

    async def _show(self, action: Awaitable[Board]) -> None:
        await self._shown(await action)

    async def _shown(self, board: Board) -> None:
        service = self._service
        if board.question:  # only /resign asks here, as the terminal's games are in no ranking
            text = self._screen.language.say(board.question.text).replace("**", "")
            self._ask(text, lambda: self._show(service.play.resign(LOCAL_PLAYER, board.ref, agreed=True)))
            return
        self._screen.show(board)
        if result := await result_of(service.core, board, LOCAL_PLAYER):
            self._screen.say(*shared_result(result))
        elif report := await board.mode.report(service.core, board, LOCAL_PLAYER):
            self._screen.say(*report)

    def _ask(self, text: str, on_yes: Callable[[], Awaitable[None]]) -> None:
        self._on_yes = on_yes
        self._screen.refuse(joined(" ", [text, msg("Type yes to go on.")]))

    async def _patiently(self, work: Awaitable[T]) -> T:
        note = msg("Thinking… (the very first time, the solver has to be compiled)")
        timer = asyncio.get_running_loop().call_later(4, self._screen.refuse, note)
        try:
            return await work
        finally:
            timer.cancel()


def _steps(words: list[str]) -> int:
    if len(words) > 1 or (words and not re.fullmatch("[0-9]{1,9}", words[0])):
        raise Refusal(msg("Give the number of steps, as in `/undo 3`."))
    return int(words[0]) if words else 1


def _closed_up(found: re.Match[str]) -> str:
    return found[0].replace(" ", "")


def _new_game(words: list[str]) -> NewGame:
    wanted = NewGame()
    # `# 617` and `1 000 000` are one word each.
    for word in re.sub(r"(?<=#) |(?<!\w)(?:[0-9]{1,3}(?: [0-9]{3})+)\b", _closed_up, " ".join(words)).split():
        if (deal := parse_deal_number(word.removeprefix("-"))) is not None:
            wanted = replace(wanted, deal=-deal if word.startswith("-") else deal)
        elif word.startswith("winnable"):
            if not (found := re.fullmatch("winnable(?:[:=](?:true|yes|(false|no)))?", word)):
                raise Refusal(msg("Type `/new winnable` for a deal that can be won, or leave the word out."))
            wanted = replace(wanted, winnable=not found[1])
        elif word in list(Difficulty):
            wanted = replace(wanted, difficulty=Difficulty(word))
        elif word != "deal":
            wanted = replace(wanted, key=game_for(word).key)
    return wanted
