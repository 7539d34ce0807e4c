"""Hints, and playing out a game in which nothing is hidden."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from bot.core import Core
from bot.core.board import Actor, Board, Ref, seen_stock
from bot.core.current import show
from bot.core.questions import asking
from bot.core.taps import Action
from bot.core.turns import Turn, require_moves, require_open, take_turn
from bot.workers import jobs
from bot.workers.pool import SolverUnavailable
from data.records import SavedGame
from patience.advice import Hint, Solution, Verdict
from patience.advice.hints import follow, suggest
from patience.errors import Refusal
from patience.messages import joined, msg

HINT_SECONDS = 1.0
FINISH_SECONDS = 10
SIMPLE_HINT = msg("That's a simple hint, not the coach's.")


def _hint_costs_a_ranking(saved: SavedGame) -> bool:
    return saved.kind.ranked and not saved.session.hints


class Assist:
    def __init__(self, core: Core) -> None:
        self._core, self._pool = core, core.pool

    async def hint(
        self, actor: Actor, ref: Ref | None = None, agreed: bool = False, wait_seconds: float = HINT_SECONDS
    ) -> Board:
        """Show the best move, or on asking again the next best. The coach has `wait_seconds` to answer."""
        if (seen := await self._look(actor, ref)).outdated:
            return seen
        if not agreed and _hint_costs_a_ranking(seen.saved):
            return asking(seen, Action.HINT)
        hints, simple = await self._advise(seen, wait_seconds)
        if not hints:
            seen.no_hint = True
            return seen
        return await self._after_thinking(actor, seen, partial(_give_hint, hints, simple))

    async def play_plan(self, actor: Actor, ref: Ref | None = None) -> Board:
        """Play the last hint and the moves that follow it, as one step."""
        return await take_turn(self._core, actor, ref, _play_plan)

    async def finish(self, actor: Actor, ref: Ref | None = None, agreed: bool = False) -> Board:
        """Play out the game, or prove it lost. Unless that is trivial, it counts as a hint."""
        if (seen := await self._look(actor, ref)).outdated:
            return seen
        free = seen.saved.game.nearly_won(seen.scene.view)
        if seen.saved.game.hides_cards(seen.scene.view):
            raise Refusal(msg("/finish works once no card is hidden, in the stock or on the table."))
        if not (agreed or free) and _hint_costs_a_ranking(seen.saved):
            return asking(seen, Action.FINISH)
        solution = await self._solve(seen.saved, free)
        if solution.verdict is Verdict.UNKNOWN:
            raise Refusal(msg("No win found from here, though there may be one. Play on, or /undo."))
        return await self._after_thinking(actor, seen, partial(_finish, solution, free))

    async def _after_thinking(
        self, actor: Actor, seen: Board, action: Callable[[Turn], Awaitable[Board]]
    ) -> Board:
        """No lock is held during a search, so its answer is used only if the game hasn't changed since."""
        board = await take_turn(self._core, actor, seen.ref, action)
        if board.outdated:
            board.note = msg("Your game changed while I was thinking, so nothing was played.")
        return board

    async def _solve(self, saved: SavedGame, trivial: bool) -> Solution:
        game, state = saved.game, saved.session.here.state
        try:
            return await self._pool.run(
                partial(jobs.solve, game.key, state), FINISH_SECONDS, player=saved.player_id
            )
        except SolverUnavailable:
            if trivial and (line := await asyncio.to_thread(follow, game, state)).verdict is Verdict.WON:
                return line
            raise

    async def _look(self, actor: Actor, ref: Ref | None) -> Board:
        board = await show(self._core, actor, ref)
        if not board.outdated:
            require_open(board)
            require_moves(board.saved)
            if not board.mode.allows_hints:
                raise Refusal(msg("This game has no hints."))
        return board

    async def _advise(self, board: Board, wait_seconds: float) -> tuple[list[Hint], bool]:
        """The hints, and whether they are simple ones that stand in for this game's coach."""
        saved = board.saved
        game, view, plan = saved.game, saved.session.view, saved.hint_memory.plan
        if answer := board.mode.answer(saved):
            return [Hint(answer, msg("does what is asked"), ())], False
        stock = seen_stock(saved)
        if game.coach:
            job = partial(jobs.advise, game.key, view, plan, stock=stock)
            if (hints := await self._pool.hint(job, wait_seconds, saved.player_id)) is not None:
                return hints, False
        return await asyncio.to_thread(suggest, game, view, plan, stock), bool(game.coach)


async def _give_hint(hints: list[Hint], simple: bool, turn: Turn) -> Board:
    saved, memory = turn.saved, turn.saved.hint_memory
    place = memory.asked % len(hints)
    move, reason, plan = hints[place]
    saved.hint_memory = memory._replace(hinted=(move, *plan), asked=memory.asked + 1)
    saved.session.hints += 1
    said = {"move": saved.game.describe(saved.session.view, move), "reason": reason}
    note = msg("Next best: {move} ({reason}).", **said) if place else msg("Hint: {move} ({reason}).", **said)
    return await turn.save(joined(" ", [note, SIMPLE_HINT]) if simple else note)


async def _play_plan(turn: Turn) -> Board:
    if not (plan := turn.board().plan):
        raise Refusal(msg("There is no plan to play. In Spider, /hint shows one."))
    turn.play(*plan)
    return await turn.save(msg("Played the plan as one step.") if len(plan) > 1 else "")


async def _finish(solution: Solution, free: bool, turn: Turn) -> Board:
    note = msg("This position can't be won, so undo, restart or resign.")
    if solution.verdict is Verdict.WON:
        if instead := await turn.mode.intercept(turn, Action.FINISH):
            return instead
        turn.play(*solution.moves)
        note = msg("Played out for you.")
    turn.saved.session.hints += not free
    return await turn.save(note if free else joined(" ", [note, msg("That counts as a hint.")]))
