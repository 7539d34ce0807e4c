"""What a board's message holds: its picture, and the lines above it."""

import structlog

from bot.core.board import Board
from bot.core.words import boards as words
from bot.core.words.help import COST_OF_A_HINT, first_game
from bot.core.words.plans import typed_steps
from bot.core.words.wins import win_lines
from bot.discord.board.crews import who_played
from bot.discord.board.keypad import Stage
from bot.discord.call import Call
from bot.discord.replies.reply import Picture, Reply, code_block, mention, small, time_left
from bot.features.daily.words import standing
from bot.features.puzzles.words import rating_line
from bot.features.races.words import own_place
from bot.features.reviews.words import verdict_line
from data.kinds import Figures
from data.records import SavedGame
from patience.messages import Language, joined, msg
from render.scene import Scene
from render.text import board_text

log = structlog.get_logger(__name__)


def language_of(call: Call, board: Board) -> Language:
    return call.responder.readers.server if board.saved.kind.anyone_plays else call.language


async def board_reply(call: Call, board: Board, private: bool, stage: Stage) -> Reply:
    tips = [
        *await who_played(call, board),
        stage.prompt,
        *win_lines(board),
        await _place_in_race(call, board),
    ]
    if board.saved.kind.shareable and board.saved.ending and board.saved.result:
        tips.insert(1, standing(await call.service.daily.result(call.actor, board.saved.id)))
    if board.first_game:
        typed = board.saved.game.examples[0][0]
        how_to_move = msg("Tap a key, or type `/move {typed}`.", typed=typed)
        tips += first_game(board.saved.game, how_to_move, board.saved.kind.allows_hints)
    if _should_know_of_hints(board.saved) and COST_OF_A_HINT not in stage.prompt:
        tips.append(small(COST_OF_A_HINT))
    if (result := await call.service.puzzles.result(board.saved)) and (rating := rating_line(result)):
        tips.insert(0, rating if board.saved.ending else small(rating))
    if verdict := await call.service.coaching.verdict(board):
        tips.insert(0, verdict_line(verdict))
    picture = None if board.player.text_only else await _picture(call, board)
    if picture is None and not board.saved.puzzle:
        tips.insert(0, typed_steps(board.saved.game, board.plan))
    text = _text(call, board, tips, as_text=picture is None)
    return Reply(text, stage.rows, picture, private, shared=board.saved.kind.anyone_plays)


async def keypad_reply(call: Call, board: Board, private: bool, stage: Stage) -> Reply:
    """Leaves the message's picture as it is."""
    tips = [*await who_played(call, board), stage.prompt]
    text = _text(call, board, tips, as_text=not call.responder.attachments)
    return Reply(text, stage.rows, private=private, keeps_picture=True, shared=board.saved.kind.anyone_plays)


async def _place_in_race(call: Call, board: Board) -> str:
    saved = board.saved
    if not (saved.ending and saved.kind.counts_in & Figures.RACES):
        return ""
    standings = await call.service.races.of_game(saved.id)
    return own_place(standings, saved.id, time_left) if standings else ""


def _should_know_of_hints(saved: SavedGame) -> bool:
    """Before the one attempt at a ranked deal. In any ranked game, the first hint also asks."""
    kind = saved.kind
    return kind.ranked and kind.one_attempt and not (saved.ending or saved.session.started)


async def _picture(call: Call, board: Board) -> Picture | None:
    try:
        return await call.painter.board(board.scene, board.deck, language_of(call, board))
    except Exception:
        log.exception("couldn't draw a board, so it goes as text", game=board.saved.id)
        return None


def _text(call: Call, board: Board, tips: list[str], as_text: bool) -> str:
    saved = board.saved
    owner = "" if saved.kind.anyone_plays else mention(saved.player_id)
    title, deadline = words.title(saved), saved.kind.deadline(saved, call.service.clock(), time_left)
    heading: str = joined(" · ", [owner, title, deadline])
    if deadline or title != saved.game.title:  # at full size it would wrap on a phone, at every move
        heading = small(heading)
    table = [text_table(board.scene)] if as_text else []
    return joined("\n", [heading, *table, *words.remarks(board), *tips])


def text_table(scene: Scene) -> str:
    return code_block(board_text(scene))
