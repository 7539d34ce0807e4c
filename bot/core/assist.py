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
from bot.core.words.plans import plan_text
from bot.workers import jobs
from bot.workers.pool import SolverUnavailable
from bot.workers.protocol import Job
from data.records import SavedGame
from patience.advice import Hint, Solution, Verdict
from patience.advice.hints import follow, suggest
from patience.errors import Refusal
from patience.messages import joined, msg

HINT_SECONDS = 60
"""A hint takes milliseconds, so only a very long queue lasts this long."""
LOADING_SECONDS, COMPILING_SECONDS = 10, 1
"""Waits for a coach that has never answered: the long one first, then the short one while it compiles."""
FINISH_SECONDS = 10
SIMPLE_HINT = msg("That's a simple hint, not the coach's.")


def _hint_costs_a_ranking(saved: SavedGame) -> bool:
    return saved.kind.ranked and not saved.session.hints


class Assist:
    def __init__(self, core: Core) -> None:
        self._core, self._pool = core, core.pool
        self._is_ready: dict[str, bool] = {}
        """For each coach that has been asked, whether it has ever answered."""

    async def hint(
        self,
        actor: Actor,
        ref: Ref | None = None,
        agreed: bool = False,
        wait_seconds: float = LOADING_SECONDS,
    ) -> Board:
        """Show the best move, or on asking again the next best. A coach has `wait_seconds` to load."""
        if (seen := await self._look(actor, ref)).outdated:
            return seen
        if not agreed and _hint_costs_a_ranking(seen.saved):
            return asking(seen, Action.HINT)
        hints, simple = await self._advise(seen, wait_seconds)
        if not hints:
            seen.no_hint = True
            return seen
        return await self._after_thinking(actor, seen, partial(_give_hint, hints, simple))

    async def play_plan(self, actor: Actor, ref: Ref | None = None, count: int | None = None) -> Board:
        """Play the hinted plan as one step, or only its first `count` moves, leaving the rest as the hint."""
        return await take_turn(self._core, actor, ref, partial(_play_plan, count))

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
        game, view, plan = saved.game, saved.session.view, await board.mode.plan(self._core, saved)
        if answer := board.mode.answer(saved):
            return [Hint(answer, msg("does what is asked"), ())], False
        stock = seen_stock(saved)
        if game.coach:
            job = partial(jobs.advise, game.key, view, plan, stock=stock)
            if (hints := await self._ask(game.coach, job, wait_seconds, saved.player_id)) is not None:
                return hints, False
        return await asyncio.to_thread(suggest, game, view, plan, stock), bool(game.coach)

    async def _ask(
        self, coach: str, job: Job[list[Hint]], wait_seconds: float, player: int
    ) -> list[Hint] | None:
        """None only if the solver is off or this coach is still compiling. A busy one is waited for."""
        seconds = {None: wait_seconds, False: COMPILING_SECONDS, True: HINT_SECONDS}[
            self._is_ready.get(coach)
        ]
        hints = await self._pool.hint(job, seconds, player)
        self._is_ready[coach] = hints is not None or self._is_ready.get(coach, False)
        if hints is None and self._is_ready[coach] and self._pool.enabled:
            raise Refusal(msg("The coach didn't answer, so no hint was counted. Ask again in a minute."))
        return hints


async def _give_hint(hints: list[Hint], simple: bool, turn: Turn) -> Board:
    saved, memory = turn.saved, turn.saved.hint_memory
    place = memory.asked % len(hints)
    move, reason, plan = hints[place]
    saved.hint_memory = memory._replace(hinted=(move, *plan), asked=memory.asked + 1)
    saved.session.hints += 1
    said = plan_text(saved.game, turn.board().stages, reason)
    note = msg("Next best: {plan}.", plan=said) if place else msg("Hint: {plan}.", plan=said)
    return await turn.save(joined(" ", [note, SIMPLE_HINT]) if simple else note)


async def _play_plan(count: int | None, turn: Turn) -> Board:
    plan, saved = turn.board().plan, turn.saved
    if not plan[:count]:
        raise Refusal(msg("There is no plan to play. /hint shows one."))
    turn.play(*plan[:count])
    # A plan is told only up to a turned card, but the way to a set goal goes on past it.
    if (count and plan[count:]) or (turn.mode.has_own_goal and saved.hint_memory.plan):
        saved.hint_memory = saved.hint_memory._replace(hinted=saved.hint_memory.plan, asked=1)
        return await turn.save()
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
