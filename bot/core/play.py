"""Moves, deals, undo and the other actions within a game."""

from cachetools import LRUCache

from bot.core.board import Actor, Board, FillOffer, Ref, SupermoveOffer
from bot.core.endings import end_game
from bot.core.turns import Turn, Turns, require_moves, skip_would_count
from bot.features.together.mode import Wish, is_agreed, require_undo
from data.records import Coaching, Ending
from patience.advice.choices import resolve
from patience.advice.commands import read_command
from patience.advice.dealing import deals_until_a_move, fills_for_deal, waits_for_a_card
from patience.advice.published import Reading
from patience.errors import IllegalMove, Refusal, Rule
from patience.messages import ENGLISH, Language, joined, msg, plural
from patience.state import DEAL, Move, Status, Swap, View
from patience.text.spoken import in_english

_MOST_SOLUTIONS = 200
_VOTES = {
    Wish.RESTART: msg("**Restart?** One player wants to. It takes one more player, or the game's starter."),
    Wish.RESIGN: msg("**Resign?** One player wants to. It takes one more player, or the game's starter."),
}


class Play:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._solutions: LRUCache[tuple[int, View], Reading] = LRUCache(_MOST_SOLUTIONS)
        """Where pasted solutions left off, by game and position, since one may come line by line."""

    async def board(self, actor: Actor, ref: Ref | None = None) -> Board:
        return await self._turns.look(actor, ref, moving_on=True)

    async def typed(self, actor: Actor, text: str, language: Language = ENGLISH) -> Board:
        """Play the steps of a typed command, up to the first illegal one."""
        async with self._turns.take(actor, moving_on=True) as turn:
            session, refusal = turn.saved.session, None
            earlier = self._solutions.get((turn.saved.id, session.view))
            text = in_english(session.game, text, language)
            command = read_command(session.game, session.view, text, earlier)
            for request in command.requests:
                try:
                    require_moves(turn.saved)
                    turn.play(resolve(session.game, session.view, request))
                except Refusal as error:
                    refusal = error
                if refusal or session.status is Status.WON:
                    break
            if command.reading:
                self._solutions[turn.saved.id, session.view] = command.reading
            if isinstance(refusal, IllegalMove) and command.remark:
                refusal = IllegalMove(refusal.rule, joined(" ", [refusal.text, command.remark]))
            if refusal and not turn.played:
                raise _with_offer(turn, refusal)
            board = await turn.save(command.remark if turn.played else msg("Those cards are home already."))
            if refusal:
                board.refusal = _with_offer(turn, refusal)
                board.note = plural(
                    "Played {n} step; the next was refused.",
                    "Played {n} steps; the next was refused.",
                    len(turn.played),
                )
            return board

    async def move(self, actor: Actor, move: Move, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref, moving_on=True) as turn:
            require_moves(turn.saved)
            try:
                turn.play(move)
            except IllegalMove as refusal:
                raise (_with_offer(turn, refusal) if move == DEAL else refusal) from None
            return await turn.save()

    async def supermove(self, actor: Actor, move: Move, ref: Ref) -> Board:
        async with self._turns.take(actor, ref) as turn:
            game, view = turn.saved.game, turn.saved.session.view
            exists = 0 <= move.source < len(game.places)
            steps = game.supermoves(view, move.source).get(move) if exists else None
            if not steps:
                raise Refusal(msg("Those cards can't be carried over from here."))
            turn.play(*steps)
            return await turn.save(
                plural("Carried over in {n} move.", "Carried over in {n} moves.", len(steps))
            )

    async def swap(self, actor: Actor, swap: Swap, ref: Ref) -> Board:
        async with self._turns.take(actor, ref) as turn:
            swaps = turn.saved.game.swaps(turn.saved.session.view)
            if not (steps := swaps.get(swap) or swaps.get(swap.mirrored())):
                raise Refusal(msg("Those cards can't be swapped from here."))
            turn.play(*steps)
            return await turn.save(plural("Swapped in {n} move.", "Swapped in {n} moves.", len(steps)))

    async def fill_and_deal(self, actor: Actor, ref: Ref) -> Board:
        async with self._turns.take(actor, ref) as turn:
            fills = fills_for_deal(turn.saved.game, turn.saved.session.view)
            turn.play(*fills, DEAL)
            return await turn.save(msg("Filled the spaces, and dealt."))

    async def keep_dealing(self, actor: Actor, ref: Ref) -> Board:
        """As one step, until a card that is dealt can play."""
        async with self._turns.take(actor, ref) as turn:
            game, state = turn.saved.game, turn.saved.session.here.state
            if not waits_for_a_card(game, state.view):
                raise Refusal(msg("There is nothing to keep dealing for here."))
            deals = deals_until_a_move(game, state)
            turn.play(*[DEAL] * deals)
            return await turn.save(plural("Dealt {n} time.", "Dealt {n} times.", deals))

    async def undo(self, actor: Actor, steps: int = 1, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref) as turn:
            if turn.saved.kind.anyone_plays:
                await require_undo(turn.connection, turn.saved, actor, turn.now)
                steps = min(steps, 1)
            await turn.fetch(-_at_least_one(steps))
            taken = turn.saved.session.undo(steps)
            note = plural("Took back {n} step.", "Took back {n} steps.", taken)
            return await turn.save(note if steps > 1 else "")

    async def redo(self, actor: Actor, steps: int = 1, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref) as turn:
            await turn.fetch(_at_least_one(steps))
            taken = turn.saved.session.redo(steps)
            note = plural("Played {n} step again.", "Played {n} steps again.", taken)
            return await turn.save(note if steps > 1 else "")

    async def restart(self, actor: Actor, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref) as turn:
            if turn.saved.session.here.depth and (vote := await _as_a_vote(turn, actor, Wish.RESTART)):
                return vote
            await turn.fetch(-turn.saved.session.here.depth)
            turn.saved.session.restart()
            return await turn.save(msg("Back at the first position. Redo still has your moves."))

    async def resign(self, actor: Actor, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref) as turn:
            if turn.saved.puzzle:
                return await _with_solution(turn)
            if vote := await _as_a_vote(turn, actor, Wish.RESIGN):
                return vote
            saved = turn.saved
            counted = await skip_would_count(turn.connection, saved)
            await end_game(turn.connection, saved, Ending.RESIGNED, turn.now)
            note = "" if saved.ending else msg("It hadn't started, so it doesn't count.")
            if counted:
                note = msg("It hadn't started, but this skip counts as a game played in the rate rankings.")
            saved.ending = saved.ending or Ending.RESIGNED
            return Board(saved, turn.player, note)

    async def solution(self, actor: Actor, ref: Ref | None = None) -> Board:
        async with self._turns.take(actor, ref) as turn:
            return await _with_solution(turn)


async def _as_a_vote(turn: Turn, actor: Actor, wish: Wish) -> Board | None:
    """The board that asks for a second player, unless this one may do it alone or is that second."""
    if not turn.saved.kind.anyone_plays or await is_agreed(
        turn.connection, turn.saved, actor, wish, turn.now
    ):
        return None
    board = await turn.save(_VOTES[wish])
    board.vote_open = True
    return board


async def _with_solution(turn: Turn) -> Board:
    """A puzzle's first position, with its solution as the plan."""
    saved, session = turn.saved, turn.saved.session
    if not saved.puzzle:
        raise Refusal(msg("Only a puzzle has a solution. /hint shows a good move."))
    if session.here.depth:
        session.restart()
    saved.coaching, session.hints = Coaching(hinted=saved.puzzle.solution), session.hints + 1
    return await turn.save()


def _with_offer(turn: Turn, refusal: Refusal) -> Refusal:
    saved = turn.saved
    blocked = isinstance(refusal, IllegalMove) and refusal.rule is Rule.EMPTY_COLUMN
    if blocked and (fills := fills_for_deal(saved.game, saved.session.view)):
        return FillOffer(refusal, Board(saved, turn.player), fills)
    if isinstance(refusal, IllegalMove) and refusal.move:
        steps = saved.game.supermove(saved.session.view, refusal.move)
        if steps:
            return SupermoveOffer(refusal, Ref(saved.id, saved.revision), refusal.move, len(steps))
    return refusal


def _at_least_one(steps: int) -> int:
    if steps < 1:
        raise Refusal(msg("The number of steps must be 1 or more."))
    return steps
