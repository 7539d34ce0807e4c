"""What a board's message holds: its picture, the lines above it, and its buttons."""

from dataclasses import replace

import structlog

from bot.core.board import Board
from bot.core.markup import code_block, mention, small
from bot.core.taps import Tap
from bot.core.words import boards as words
from bot.core.words.help import rule_in_brief
from bot.core.words.plans import typed_steps
from bot.core.words.wins import win_lines
from bot.discord.board.keypad import Keypad, Screen
from bot.discord.call import Call
from bot.discord.replies.reply import Picture, Reply
from patience.messages import Language, joined, msg
from render.scene import Scene
from render.text import board_text

log = structlog.get_logger(__name__)


async def board_reply(
    call: Call, board: Board, private: bool, tap: Tap | None = None, may_keep_picture: bool = False
) -> Reply:
    """`tap` is the button that was tapped on this board's own message, if one was."""
    shared = board.saved.kind.anyone_plays
    language = call.responder.readers.language(shared)
    screen = Keypad(board, language, has_table=bool(call.service.table_sessions.url)).screen(tap)
    scene = replace(board.scene, chosen=screen.chosen)
    keeps = may_keep_picture and _is_shown(call, scene, language)
    picture = None if keeps or board.player.text_only else await _picture(call, board, scene, language)
    lines = [_heading(call, board), *await _remarks(call, board, screen)]
    if not (picture or keeps):
        steps = typed_steps(scene.game, scene.plan) if board.mode.allows_hints else ""
        lines = [lines[0], text_table(scene), *lines[1:], steps]
    return Reply(joined("\n", lines), screen.rows, picture, private, keeps_picture=keeps, shared=shared)


def text_table(scene: Scene) -> str:
    return code_block(board_text(scene))


def _heading(call: Call, board: Board) -> str:
    saved = board.saved
    owner = "" if saved.kind.anyone_plays else mention(saved.player_id)
    title, deadline = words.title(board), board.mode.deadline(saved, call.service.clock())
    heading = joined(" · ", [owner, title, deadline])
    # At full size a longer one would wrap on a phone, at every move.
    return small(heading) if deadline or title != saved.game.title else heading


async def _remarks(call: Call, board: Board, screen: Screen) -> list[str]:
    """One line while the game is in play, and up to three once it is over."""
    if screen.prompt:
        return [screen.prompt]
    remarks, report = words.remarks(board), await board.mode.report(call.service.core, board, call.actor)
    if board.is_over:
        return [joined(" ", part) for part in (remarks, win_lines(board), report)]
    if board.greets_a_newcomer and not remarks:
        remarks = [rule_in_brief(board.saved.game), msg("Tap a move below. Green ones get you further.")]
    return [joined(" ", [*remarks, *report])]


def _is_shown(call: Call, scene: Scene, language: Language) -> bool:
    return [each.description for each in call.responder.attachments] == [language.say(board_text(scene))]


async def _picture(call: Call, board: Board, scene: Scene, language: Language) -> Picture | None:
    try:
        return await call.painter.board(scene, board.deck, language)
    except Exception:
        log.exception("couldn't draw a board, so it goes as text", game=board.saved.id)
        return None
