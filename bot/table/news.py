"""What the page is told of a game. All of it is made from views, so no hidden card can be in it."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Any

from bot.core.board import Actor, Board, default_deck
from bot.core.controls import Button, Colour
from bot.core.taps import Action
from bot.core.turns import LONGEST_THOUGHT
from bot.core.words.boards import remarks, title
from bot.core.words.wins import win_lines
from bot.service import Service
from bot.table.choices import choices
from bot.table.guesses import guesses
from bot.table.orders import can_press
from data.queries import past_views
from data.queries.table_sessions import TableSession
from patience.messages import Language, joined, msg
from patience.places import Place
from patience.rules import Game
from patience.session import replay
from patience.state import DEAL, Pile, Status
from render.board import theme_for
from render.scene import Deck
from render.screens import screens
from render.themes import THEMES

Json = dict[str, Any]

PAST_STEPS = 10
MOST_FRAMES = 40
_ON_THE_PAGE = (Action.DEAL, Action.KEEP_DEALING, Action.UNDO, Action.REDO, Action.HINT)
"""These have a place of their own there, or aren't needed where a deal takes no time."""
_DECKS = {theme: deck for deck, theme in THEMES.items()}
_MILLISECOND = timedelta(milliseconds=1)


async def setup_of(game: Game, language: Language) -> Json:
    return await asyncio.to_thread(_setup, game, language)


@cache
def _setup(game: Game, language: Language) -> Json:
    tables = guesses(game)
    covers = dict(enumerate(getattr(game, "covers", ())))
    return {
        "key": game.key,
        "rules": language.say(game.rules),
        "places": [
            _place(place, language) | {"coveredBy": covers.get(i, ())} for i, place in enumerate(game.places)
        ],
        "layouts": [
            screen._asdict() | {"spots": [spot._asdict() for spot in screen.spots]}
            for screen in screens(game)
        ],
        "onCard": tables.on_card,
        "onEmpty": tables.on_empty,
        "carries": tables.carries,
        "pairsTo": tables.pairs_to,
        "dealsTo": tables.deals_to,
    }


def _place(place: Place, language: Language) -> Json:
    empty = language.say(msg("{place}, empty", place=place.title))
    named = {"title": language.say(place.title), "emptyTitle": empty[:1].upper() + empty[1:]}
    return {"kind": place.kind, "name": place.name, **named}


async def state_of(service: Service, session: TableSession, board: Board, language: Language) -> Json:
    saved, game, view, mode = board.saved, board.saved.game, board.scene.view, board.mode
    now, takes_moves, main = service.clock(), False, set()
    if board.is_over:
        buttons = mode.when_over(board)
    else:
        controls = mode.controls(board)
        buttons, takes_moves = [*controls.main, *controls.extras, *board.extras], controls.takes_moves
        main = {button.tap.action for button in controls.main if button.enabled}
    said = replace(board, note="") if board.note and is_passing(board) else board
    report = await mode.report(service.core, board, Actor(session.player_id, session.guild_id))
    lines = language.say(joined("\n", [*remarks(said), *win_lines(board), *report])).splitlines()
    pause = timedelta() if board.is_over else min(now - (saved.acted_at or saved.created_at), LONGEST_THOUGHT)
    longest = timedelta() if board.is_over else LONGEST_THOUGHT
    return {
        "game": str(saved.id),
        "revision": saved.revision,
        "depth": saved.session.here.depth,
        "length": saved.session.length,
        "piles": view.piles,
        "choices": choices(game, view, board.hint, mode.offers_supermoves) if takes_moves else [],
        "deals": game.deals_left(view),
        "takesMoves": takes_moves,
        "canUndo": Action.UNDO in main,
        "canDeal": Action.DEAL in main and DEAL in game.moves(view),
        "canHint": Action.HINT in main,
        "hint": board.hint,
        "status": Status.LOST if board.is_over and saved.status is not Status.WON else saved.status,
        "isOver": board.is_over,
        "title": language.say(joined(" · ", [_title(board), mode.deadline(saved, now)])),
        "score": board.scene.score,
        "moves": board.scene.moves,
        "clock": [saved.played_ms + max(0, time // _MILLISECOND) for time in (pause, longest)],
        "deck": _DECKS[theme_for(board.scene, Deck(session.deck or default_deck(game)))],
        "lines": lines,
        "offers": [offer(button, language) for button in buttons if _is_offered(button)],
    }


def _title(board: Board) -> str:
    """Without the deal's number, which is its seed."""
    return title(
        replace(board, saved=replace(board.saved, deal_number=None)) if board.saved.deal_number else board
    )


def question_text(board: Board, language: Language) -> str:
    assert board.question
    return language.say(board.question.text).replace(language.say(title(board)), language.say(_title(board)))


def is_passing(board: Board) -> bool:
    """Whether the board's note is shown only for a moment. A hint's stays, as does one with buttons."""
    return not (board.hint or board.extras or board.is_over)


def offer(button: Button, language: Language) -> Json:
    order = {"do": "tap", "tap": str(button.tap)}
    return {"label": language.say(button.label), "order": order, "isMain": button.colour is Colour.GREEN}


def _is_offered(button: Button) -> bool:
    return button.enabled and button.tap.action not in _ON_THE_PAGE and can_press(button.tap)


def way_to(before: Board, after: Board) -> list[tuple[Pile, ...]]:
    """The positions inside a step of several moves, such as a plan, for the page to go through."""
    old, new = before.saved.session.here, after.saved.session.here
    if new.depth != old.depth + 1 or after.saved.revision != before.saved.revision + 1:
        return []
    inside = replay(after.saved.game, old.state, new.played)[1:-1]
    return [state.view.piles for state in inside[:: 1 + len(inside) // MOST_FRAMES]]


async def past_of(service: Service, board: Board) -> dict[int, tuple[Pile, ...]]:
    """The last few positions, back to one that showed a card which is face down now."""
    depth, past = board.saved.session.here.depth, {}
    if board.is_over or not depth:
        return {}
    async with service.database.read() as connection:
        views = await past_views.since(connection, board.saved, depth - PAST_STEPS)
    now = board.scene.view.piles
    for step in range(depth - 1, -1, -1):
        if step not in views or any(a.hidden < b.hidden for a, b in zip(views[step].piles, now, strict=True)):
            break
        past[step] = views[step].piles
    return past
