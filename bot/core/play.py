"""Moves, deals, undo and the other actions within a game."""

from functools import partial

from cachetools import LRUCache

from bot.core import Core
from bot.core.board import Actor, Board, FillOffer, Ref, SupermoveOffer
from bot.core.current import show, skip_would_count
from bot.core.endings import end_game
from bot.core.questions import asking
from bot.core.taps import Action
from bot.core.turns import Turn, require_moves, take_turn
from data.records import Ending
from patience.advice.choices import resolve
from patience.advice.commands import read_command
from patience.advice.dealing import deals_until_a_move, fills_for_deal, waits_for_a_card
from patience.advice.published import Reading
from patience.advice.unseen import UnseenCards
from patience.errors import IllegalMove, Refusal, Rule
from patience.messages import Language, joined, msg, plural
from patience.state import DEAL, Move, Status, Swap, View
from patience.text.spoken import in_english

_MOST_SOLUTIONS = 200
_UNSEEN = msg("This game counts, so your list stopped before a card that was hidden when you typed it.")


class Play:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._solutions: LRUCache[tuple[int, View], Reading] = LRUCache(_MOST_SOLUTIONS)
        """Where pasted solutions left off, by game and position, since one may come line by line."""

    async def board(self, actor: Actor, ref: Ref | None = None) -> Board:
        board = await show(self._core, actor, ref)
        if not ref:  # whichever game it turns out to be, the player asked for nothing but to see it
            board.outdated, board.note = False, ""
        return board

    async def typed(self, actor: Actor, text: str, language: Language) -> Board:
        """Play the steps of a typed command, up to the first illegal one."""
        return await take_turn(self._core, actor, None, partial(self._typed, text, language))

    async def move(self, actor: Actor, move: Move, ref: Ref | None = None) -> Board:
        return await take_turn(self._core, actor, ref, partial(_move, move))

    async def supermove(self, actor: Actor, move: Move, ref: Ref) -> Board:
        return await take_turn(self._core, actor, ref, partial(_supermove, move))

    async def swap(self, actor: Actor, swap: Swap, ref: Ref) -> Board:
        return await take_turn(self._core, actor, ref, partial(_swap, swap))

    async def fill_and_deal(self, actor: Actor, ref: Ref) -> Board:
        return await take_turn(self._core, actor, ref, _fill_and_deal)

    async def keep_dealing(self, actor: Actor, ref: Ref) -> Board:
        """Deal until a card can play, as one step."""
        return await take_turn(self._core, actor, ref, _keep_dealing)

    async def undo(self, actor: Actor, steps: int = 1, ref: Ref | None = None) -> Board:
        return await take_turn(self._core, actor, ref, partial(_undo, _at_least_one(steps)))

    async def redo(self, actor: Actor, steps: int = 1, ref: Ref | None = None) -> Board:
        return await take_turn(self._core, actor, ref, partial(_redo, _at_least_one(steps)))

    async def restart(self, actor: Actor, ref: Ref | None = None) -> Board:
        return await take_turn(self._core, actor, ref, _restart)

    async def resign(self, actor: Actor, ref: Ref | None = None, agreed: bool = False) -> Board:
        """The one attempt at a daily or a race is only given up once the player has `agreed`."""
        return await take_turn(self._core, actor, ref, partial(_resign, agreed))

    async def _typed(self, text: str, language: Language, turn: Turn) -> Board:
        session, refusal = turn.saved.session, None
        earlier = self._solutions.get((turn.saved.id, session.view))
        command = read_command(session.game, session.view, in_english(session.game, text, language), earlier)
        unseen = UnseenCards(session.game, session.view, turn.saved.never_shown)
        for request in command.requests:
            try:
                require_moves(turn.saved)
                move = resolve(session.game, session.view, request)
                if turn.saved.kind.is_compared and unseen.are_used_by(move):
                    raise Refusal(_UNSEEN)
                turn.play(move)
                unseen.follow(session.view)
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
        if refusal and turn.played:
            board.refusal = _with_offer(turn, refusal)
            board.note = plural(
                "Played {n} step; the next was refused.",
                "Played {n} steps; the next was refused.",
                len(turn.played),
            )
        return board


async def _move(move: Move, turn: Turn) -> Board:
    require_moves(turn.saved)
    try:
        turn.play(move)
    except IllegalMove as refusal:
        raise (_with_offer(turn, refusal) if move == DEAL else refusal) from None
    return await turn.save()


async def _supermove(move: Move, turn: Turn) -> Board:
    game, view = turn.saved.game, turn.saved.session.view
    exists = 0 <= move.source < len(game.places)
    if not (steps := game.supermoves(view, move.source).get(move) if exists else None):
        raise Refusal(msg("Those cards can't be carried over from here."))
    turn.play(*steps)
    return await turn.save(plural("Carried over in {n} move.", "Carried over in {n} moves.", len(steps)))


async def _swap(swap: Swap, turn: Turn) -> Board:
    swaps = turn.saved.game.swaps(turn.saved.session.view)
    if not (steps := swaps.get(swap) or swaps.get(swap.mirrored())):
        raise Refusal(msg("Those cards can't be swapped from here."))
    turn.play(*steps)
    return await turn.save(plural("Swapped in {n} move.", "Swapped in {n} moves.", len(steps)))


async def _fill_and_deal(turn: Turn) -> Board:
    turn.play(*fills_for_deal(turn.saved.game, turn.saved.session.view), DEAL)
    return await turn.save(msg("Filled the spaces, and dealt."))


async def _keep_dealing(turn: Turn) -> Board:
    game, state = turn.saved.game, turn.saved.session.here.state
    if not waits_for_a_card(game, state.view):
        raise Refusal(msg("There is nothing to keep dealing for here."))
    deals = deals_until_a_move(game, state)
    turn.play(*[DEAL] * deals)
    return await turn.save(plural("Dealt {n} time.", "Dealt {n} times.", deals))


async def _undo(steps: int, turn: Turn) -> Board:
    if instead := await turn.mode.intercept(turn, Action.UNDO):
        return instead
    steps = 1 if turn.mode.undoes_one_step_only else steps
    await turn.load_step(-steps)
    taken = turn.saved.session.undo(steps)
    return await turn.save(plural("Took back {n} step.", "Took back {n} steps.", taken) if steps > 1 else "")


async def _redo(steps: int, turn: Turn) -> Board:
    await turn.load_step(steps)
    taken = turn.saved.session.redo(steps)
    note = plural("Played {n} step again.", "Played {n} steps again.", taken)
    return await turn.save(note if steps > 1 else "")


async def _restart(turn: Turn) -> Board:
    session = turn.saved.session
    if session.here.depth and (instead := await turn.mode.intercept(turn, Action.RESTART)):
        return instead
    await turn.load_step(-session.here.depth)
    session.restart()
    return await turn.save(msg("Back at the first position."))


async def _resign(agreed: bool, turn: Turn) -> Board:
    saved = turn.saved
    if saved.kind.one_attempt and not agreed:
        return asking(turn.board(), Action.RESIGN)
    if instead := await turn.mode.intercept(turn, Action.RESIGN):
        return instead
    counted = await skip_would_count(turn.connection, saved)
    await end_game(turn.connection, saved, Ending.RESIGNED, turn.now)
    note = "" if saved.ending else msg("It hadn't started, so it doesn't count.")
    if counted:
        note = msg("It hadn't started, but this skip counts as a game played in the rate rankings.")
    saved.ending = saved.ending or Ending.RESIGNED
    return turn.board(note)


def _with_offer(turn: Turn, refusal: Refusal) -> Refusal:
    saved = turn.saved
    blocked = isinstance(refusal, IllegalMove) and refusal.rule is Rule.EMPTY_COLUMN
    if blocked and (fills := fills_for_deal(saved.game, saved.session.view)):
        return FillOffer(refusal, turn.board(), fills)
    if isinstance(refusal, IllegalMove) and refusal.move:
        steps = saved.game.supermove(saved.session.view, refusal.move)
        if steps:
            return SupermoveOffer(refusal, Ref(saved.id, saved.revision), refusal.move, len(steps))
    return refusal


def _at_least_one(steps: int) -> int:
    if steps < 1:
        raise Refusal(msg("The number of steps must be 1 or more."))
    return steps
