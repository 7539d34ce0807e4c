"""A game that anyone in its channel plays."""

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour
from bot.core.modes import Mode
from bot.core.taps import Action, Tap
from bot.core.turns import Turn
from bot.features.together import votes
from bot.features.together.service import crew_of
from bot.features.together.words import crew_lines
from data.queries import shared_games
from data.queries.shared_games import Credit
from data.records import Ending, SavedGame
from patience.messages import msg


class SharedMode(Mode):
    undoes_one_step_only = True

    async def home_channel(self, core: Core, saved: SavedGame) -> int | None:
        if saved.ending and not saved.result:  # it was dropped before its first move
            return None
        async with core.database.read() as connection:
            return (await shared_games.load(connection, saved.id)).channel_id

    async def intercept(self, turn: Turn, action: Action) -> Board | None:
        if action is Action.UNDO:
            await votes.require_undo(turn)
            return None
        return await (
            votes.vote_for_steps(turn) if action is Action.MOVE else votes.vote_for_action(turn, action)
        )

    async def before_save(self, turn: Turn) -> None:
        credits, before, progress = [], turn.first_step, turn.saved.game.progress
        for step in turn.played:
            gained = progress(step.state.view)[0] - progress(before.state.view)[0]
            credits.append(Credit(step.depth, turn.actor.player, len(step.played), gained))
            before = step
        if credits:
            await shared_games.add_credits(turn.connection, turn.saved.id, credits, turn.now)

    def label(self, saved: SavedGame) -> str:
        return msg("together")

    def standing(self, board: Board) -> str:
        return (
            msg("The game was resigned.")
            if board.saved.ending is Ending.RESIGNED
            else super().standing(board)
        )

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        if board.note and not board.is_over:
            return []
        return crew_lines(board, await crew_of(core, board.saved))

    def when_over(self, board: Board) -> list[Button]:
        again = Tap(Action.TOGETHER).with_arguments(board.saved.game.key)
        replay = [Button(msg("Replay"), board.tap(Action.REPLAY))] if board.saved.result else []
        return [Button(msg("Play again"), again, Colour.GREEN), *replay]
