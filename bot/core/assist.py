"""Hints, and playing out a game in which nothing is hidden."""

import asyncio
from functools import partial

from bot.core.board import Actor, AskFirst, Board, NoHint, Ref, seen_stock
from bot.core.turns import Turns, require_moves, require_open
from bot.workers import jobs
from bot.workers.pool import SolverPool, SolverUnavailable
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
    def __init__(self, turns: Turns, pool: SolverPool) -> None:
        self._turns, self._pool = turns, pool

    async def hint(
        self,
        actor: Actor,
        ref: Ref | None = None,
        wait_seconds: float = HINT_SECONDS,
        ask_first: bool = False,
    ) -> Board:
        """The best move, or on asking again the next best. The coach has `wait_seconds` to answer."""
        seen = await self._look(actor, ref, moving_on=True)
        if ask_first and _hint_costs_a_ranking(seen.saved):
            raise AskFirst(seen)
        hints, simple = await self._advise(seen.saved, wait_seconds)
        if not hints:
            raise NoHint(seen)
        # No lock is held while thinking, so the game has to be where it was.
        async with self._turns.take(actor, seen.ref) as turn:
            saved = turn.saved
            place = saved.coaching.asked % len(hints)
            move, reason, plan = hints[place]
            saved.coaching = saved.coaching._replace(hinted=(move, *plan), asked=saved.coaching.asked + 1)
            saved.session.hints += 1
            said = {"move": saved.game.describe(saved.session.view, move), "reason": reason}
            note = (
                msg("Next best: {move} ({reason}).", **said)
                if place
                else msg("Hint: {move} ({reason}).", **said)
            )
            return await turn.save(joined(" ", [note, SIMPLE_HINT]) if simple else note)

    async def play_plan(self, actor: Actor, ref: Ref | None = None) -> Board:
        """The last hint and the moves that follow it, as one step."""
        async with self._turns.take(actor, ref) as turn:
            if not (plan := Board(turn.saved, turn.player).plan):
                raise Refusal(msg("There is no plan to play. In Spider, /hint shows one."))
            turn.play(*plan)
            return await turn.save(
                msg("Played the plan, which one Undo takes back.") if len(plan) > 1 else ""
            )

    async def finish(self, actor: Actor, ref: Ref | None = None, ask_first: bool = False) -> Board:
        """Play out the game, or prove it lost. Unless that is trivial, it counts as a hint."""
        seen = await self._look(actor, ref)
        free = seen.saved.game.nearly_won(seen.scene.view)
        if seen.saved.game.hides_cards(seen.scene.view):
            raise Refusal(msg("/finish works once no card is hidden, in the stock or on the table."))
        if ask_first and not free and _hint_costs_a_ranking(seen.saved):
            raise AskFirst(seen)
        solution = await self._solve(seen.saved, free)
        if solution.verdict is Verdict.UNKNOWN:
            raise Refusal(msg("No win found from here, though there may be one. Play on, or /undo."))
        async with self._turns.take(actor, seen.ref) as turn:
            note = msg("This position can't be won, so undo, restart or resign.")
            if solution.verdict is Verdict.WON:
                turn.play(*solution.moves)
                note = msg("Played out for you.")
            turn.saved.session.hints += not free
            return await turn.save(note if free else joined(" ", [note, msg("That counts as a hint.")]))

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

    async def _look(self, actor: Actor, ref: Ref | None, moving_on: bool = False) -> Board:
        board = await self._turns.look(actor, ref, moving_on)
        require_open(board.saved)
        require_moves(board.saved)
        if not board.saved.kind.allows_hints:
            raise Refusal(msg("This game has no hints."))
        return board

    async def _advise(self, saved: SavedGame, wait_seconds: float) -> tuple[list[Hint], bool]:
        """The hints, and whether they are simple ones that stand in for this game's coach."""
        game, view, plan = saved.game, saved.session.view, saved.coaching.plan
        if answer := saved.kind.answer(saved):
            return [Hint(answer, msg("does what is asked"), ())], False
        stock = seen_stock(saved)
        if game.coach:
            job = partial(jobs.advise, game.key, view, plan, stock=stock)
            if (hints := await self._pool.hint(job, wait_seconds, saved.player_id)) is not None:
                return hints, False
        return await asyncio.to_thread(suggest, game, view, plan, stock), bool(game.coach)
