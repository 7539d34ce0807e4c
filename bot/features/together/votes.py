"""What one player may not do alone to a shared game: end it, or put it beyond the reach of Undo."""

import zlib
from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile

from bot.core.board import Board
from bot.core.controls import Button
from bot.core.markup import shown_names
from bot.core.taps import AGREED, Action, Tap
from bot.core.turns import Turn
from data import codec
from data.queries import shared_games
from patience.errors import Refusal
from patience.messages import joined, listed, msg, plural
from patience.state import Move, Status

VOTES_NEEDED = 2
VOTE_LASTS = timedelta(minutes=15)
ABANDONED_AFTER = timedelta(days=1)
MOST_UNDONE = 10
"""Further back, a move after the undos would be a restart by other means."""
MOST_PROPOSED = 150
"""The moves of one list, which are stored with each vote for it."""
ENDED = "ended"
"""The votes that have ended a game are kept under this name, for its last board to name the voters."""


async def require_undo(turn: Turn) -> None:
    shared = await shared_games.load(turn.connection, turn.saved.id)
    if shared.furthest - turn.saved.session.here.depth >= MOST_UNDONE and not await _decides_alone(turn):
        raise Refusal(
            plural(
                "A shared game goes back at most {n} step. Its starter can undo more.",
                "A shared game goes back at most {n} steps. Its starter can undo more.",
                MOST_UNDONE,
            )
        )


async def vote_for_action(turn: Turn, action: Action) -> Board | None:
    """The board that asks for a second player, or None once the action is agreed."""
    if not (name := await _vote(turn, action, ends_it=action is not Action.RESTART)):
        return None
    wishes = {
        Action.RESTART: msg("{player} wants to restart.", player=name),
        Action.RESIGN: msg("{player} wants to resign.", player=name),
        Action.FINISH: msg("{player} wants the solver to finish the game.", player=name),
    }
    return _asking(turn, wishes[action], turn.board().tap(action, AGREED))


async def vote_for_steps(turn: Turn) -> Board | None:
    """The same for the steps that the turn has played, if they need a vote. They are taken back meanwhile."""
    moves, wins = [step.played for step in turn.played], turn.saved.status is Status.WON
    count = sum(map(len, moves))
    if turn.preface or count == 1 or not (wins or await _outruns_undo(turn)):
        return None
    if count > MOST_PROPOSED and not await _decides_alone(turn):
        raise Refusal(msg("That is too many moves at once for a shared game. Its starter could play them."))
    proposal = _proposal(turn, moves[:MOST_PROPOSED])
    if not (name := await _vote(turn, proposal, ends_it=wins)):
        return None
    await turn.discard()
    text = plural(
        "{player} wants to play {n} move at once.",
        "{player} wants to play {n} moves at once.",
        count,
        player=name,
    )
    return _asking(turn, text, turn.board().tap(Action.AGREE, _number(proposal)))


async def play_proposal(number: int, turn: Turn) -> Board:
    """Play the steps that another player has proposed, which casts a vote for them."""
    for proposal in await shared_games.proposals(turn.connection, turn.saved.id):
        revision, _, steps = proposal.partition(":")
        if revision == str(turn.saved.revision) and _number(proposal) == number:
            for step in steps.split(";"):
                turn.play(*codec.decode_moves(turn.saved.game, step))
            return await turn.save()
    raise Refusal(msg("Those moves are no longer up for a vote."))


async def _vote(turn: Turn, proposal: str, ends_it: bool) -> str:
    """Cast the player's vote. Returns their name while it takes another, and "" once it is agreed."""
    connection, game = turn.connection, turn.saved.id
    await shared_games.vote(connection, game, turn.actor.player, proposal, turn.now)
    voters = await shared_games.voters(connection, game, proposal, turn.now - VOTE_LASTS)
    names = list((await shown_names(connection, voters)).values())
    if len(voters) < VOTES_NEEDED and not await _decides_alone(turn):
        return names[0]
    await shared_games.start_afresh(connection, game)
    for voter in voters if ends_it else ():
        await shared_games.vote(connection, game, voter, ENDED, turn.now)
    turn.preface = msg("Decided by {players}.", players=listed(names))
    return ""


def _asking(turn: Turn, wish: str, agree: Tap) -> Board:
    board = turn.board(joined(" ", [wish, msg("It takes one more player, or the game's starter.")]))
    board.extras = [Button(msg("Agree"), agree)]
    return board


async def _outruns_undo(turn: Turn) -> bool:
    """Whether a list makes its player's unbroken run of steps longer than the others could take back."""
    depth = turn.first_step.depth
    credits = await shared_games.credits(turn.connection, turn.saved.id, depth - MOST_UNDONE + 1, depth)
    own = list(takewhile(lambda credit: credit.player_id == turn.actor.player, reversed(credits)))
    return len(turn.played) > 1 and len(own) + len(turn.played) > MOST_UNDONE


async def _decides_alone(turn: Turn) -> bool:
    shared = await shared_games.load(turn.connection, turn.saved.id)
    abandoned = turn.now - shared.moved_at >= ABANDONED_AFTER
    return turn.actor.player == shared.starter or turn.actor.is_moderator or abandoned


def _proposal(turn: Turn, steps: Sequence[tuple[Move, ...]]) -> str:
    return f"{turn.saved.revision}:{';'.join(codec.encode_moves(turn.saved.game, step) for step in steps)}"


def _number(proposal: str) -> int:
    """Stands for a proposal in a button's id, which is too short to hold its moves."""
    return zlib.crc32(proposal.encode())
