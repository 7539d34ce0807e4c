"""Saved games: reading, writing and finding them."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Insert, Select, bindparam, delete, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.errors import SaveConflict, UnreadableGame
from data.kinds import HISTORY, KINDS, counting_in
from data.queries.players import load as load_player
from data.records import Ending, GameSummary, Origin, Player, SavedGame
from data.schema import games, players, steps
from patience.advice.difficulty import Difficulty
from patience.games import GAMES
from patience.session import Session, Step
from patience.state import Move, Status

_FIXED = (
    "id",
    "player_id",
    "guild_id",
    "deal_number",
    "day",
    "par",
    "private",
    "created_at",
    "expires_at",
    "exposed",
    "event_deal",
)
"""Columns that no move changes, and that map to fields of `SavedGame` with no conversion."""
_PLAYER_COLUMNS = [column.label(f"p_{column.name}") for column in players.c]
_player_values = itemgetter(*(column.name for column in _PLAYER_COLUMNS))
_GAME_COLUMNS = [column for column in games.c if column.name != "line"]
_PLAYER_ROW = players.c.id == bindparam("player")
_WITH_PLAYER = select(*_PLAYER_COLUMNS, *_GAME_COLUMNS).select_from(games.outerjoin(players, _PLAYER_ROW))
_LOADED_NAMES = [column.name for column in _WITH_PLAYER.selected_columns]
_CURRENT_ID = select(players.c.current_game).where(_PLAYER_ROW).correlate(None).scalar_subquery()
_OPEN_TO_ALL = {origin for origin, kind in KINDS.items() if kind.anyone_plays}
_SAVE = update(games).where(games.c.id == bindparam("game"), games.c.revision == bindparam("was"))
_STEP = select(steps).where(steps.c.game_id == bindparam("game"), steps.c.depth == bindparam("depth"))


def new_id(now: datetime) -> int:
    """Make an id from the time and chance, so that no old button names another game after a restore."""
    return int(now.timestamp() * 1000) << 20 | secrets.randbits(20)


async def load(
    connection: AsyncConnection, player_id: int, game_id: int | None = None, lock: bool = False
) -> tuple[Player, SavedGame | None]:
    """Load a player and their current game, or the one named. The game is None unless they may act on it.

    With `lock`, nobody else changes the game until the transaction ends.
    """
    query = _load_query(game_id is not None, lock)
    found = (await connection.execute(query, {"player": player_id, "game": game_id})).first()
    if found is None:
        return await load_player(connection, player_id), None
    row = dict(zip(_LOADED_NAMES, found, strict=True))
    player = Player(player_id) if row["p_id"] is None else Player(*_player_values(row))
    may_act = row["player_id"] == player_id or row["origin"] in _OPEN_TO_ALL
    return player, _from_row(row) if may_act else None


async def load_or_void(
    connection: AsyncConnection, player_id: int, game_id: int, lock: bool = False
) -> SavedGame | None:
    """Load a game. If it is unreadable, mark it void and return None instead of raising."""
    try:
        return (await load(connection, player_id, game_id, lock))[1]
    except UnreadableGame:
        await void(connection, game_id)
        return None


async def fetch_step(connection: AsyncConnection, saved: SavedGame, depth: int) -> None:
    """Load one stored step into the session, so that an undo or a redo can go to it."""
    if depth in saved.session.line:
        return
    row = (await connection.execute(_STEP, {"game": saved.id, "depth": depth})).mappings().first()
    if row is None:
        raise UnreadableGame(saved.id)
    with _reading(saved.id):
        played = codec.decode_moves(saved.game, row["played"])
        state = codec.decode_state(saved.game, row["position"])
    saved.session.line[depth] = Step(depth, played, state, row["moves"], row["deals"])


async def add(connection: AsyncConnection, saved: SavedGame) -> None:
    saved.stored = {
        **{name: getattr(saved, name) for name in _FIXED},
        "origin": saved.origin,
        "difficulty": saved.difficulty,
        "task": saved.puzzle and codec.encode_task(saved.puzzle),
        **_changing_values(saved),
        "game_key": saved.game.key,
        "format": codec.FORMAT,
        "start": codec.encode_state(saved.start),
    }
    await connection.execute(insert(games), saved.stored)


async def save(connection: AsyncConnection, saved: SavedGame, played: Sequence[Step] = ()) -> None:
    """Write the next revision, with the steps that are new in it."""
    if played:
        rows = [_step_values(saved, step) for step in played]
        await connection.execute(_put_step(connection.dialect.name), rows)
    saved.revision += 1
    changed = {name: value for name, value in _changing_values(saved).items() if value != saved.stored[name]}
    if saved.ending:
        changed["line"] = await _fold_steps(connection, saved)
    values = {"game": saved.id, "was": saved.revision - 1, **changed}
    if (await connection.execute(_SAVE, values)).rowcount != 1:
        raise SaveConflict(f"game {saved.id} is no longer at revision {saved.revision - 1}")
    saved.stored |= changed


async def set_columns(connection: AsyncConnection, game_id: int, **values: object) -> None:
    """Set columns that no move changes, which `save` never writes."""
    await connection.execute(update(games).where(games.c.id == game_id).values(values))


async def drop(connection: AsyncConnection, game_id: int) -> None:
    await connection.execute(delete(games).where(games.c.id == game_id))


async def void(connection: AsyncConnection, game_id: int) -> None:
    """Set an unreadable game aside. Its row stays for the host to look at."""
    still_open = (games.c.id == game_id) & games.c.ending.is_(None)
    await connection.execute(update(games).where(still_open).values(ending=Ending.VOID))


async def final_line(connection: AsyncConnection, saved: SavedGame) -> tuple[Move, ...]:
    """The moves that lead to a final game's last position."""
    line = await connection.scalar(select(games.c.line).where(games.c.id == saved.id))
    if line is None:
        line = await _line_from_steps(connection, saved)
    with _reading(saved.id):
        return codec.decode_moves(saved.game, line.replace(";", ","))


async def recent(connection: AsyncConnection, player_id: int, limit: int) -> list[GameSummary]:
    """A player's last games that have a result, newest first."""
    query = (
        select(*(games.c[name] for name in GameSummary._fields))
        .where(games.c.player_id == player_id, games.c.ending.is_not(None), games.c.ending != Ending.VOID)
        .where(games.c.origin.in_(counting_in(HISTORY)))
        .order_by(games.c.ended_at.desc(), games.c.id.desc())
        .limit(limit)
    )
    return [GameSummary(*row) for row in await connection.execute(query)]


async def of_kind(connection: AsyncConnection, player_id: int, origin: Origin) -> list[int]:
    mine = (games.c.player_id == player_id) & (games.c.origin == origin)
    return list(await connection.scalars(select(games.c.id).where(mine)))


async def overdue(
    connection: AsyncConnection, now: datetime, player_id: int | None = None
) -> list[tuple[int, int]]:
    """(owner, game) for each game whose time is up, but that isn't final yet."""
    query = select(games.c.player_id, games.c.id).where(
        games.c.expires_at.is_not(None), games.c.ending.is_(None), games.c.expires_at <= now
    )
    if player_id is not None:
        query = query.where(games.c.player_id == player_id)
    return [(player, game) for player, game in await connection.execute(query)]


@contextmanager
def _reading(game_id: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnreadableGame(game_id) from error


def _from_row(row: dict[str, Any]) -> SavedGame:
    with _reading(row["id"]):
        if row["format"] != codec.FORMAT:
            raise ValueError(f"unknown format {row['format']}")
        game = GAMES[row["game_key"]]
        here = Step(row["depth"], (), codec.decode_state(game, row["position"]), row["moves"], row["deals"])
        line = {0: Step(0, (), codec.decode_start(game, row["start"])), here.depth: here}
        counters = {name: row[name] for name in ("length", "cost", "undos", "restarts", "hints", "actions")}
        return SavedGame(
            **{name: row[name] for name in (*_FIXED, "revision", "acted_at", "played_ms", "how_far")},
            origin=Origin(row["origin"]),
            difficulty=row["difficulty"] and Difficulty(row["difficulty"]),
            puzzle=row["task"] and codec.decode_task(game, line[0].state, row["task"]),
            session=Session(
                game, here, line, marks=codec.decode_marks(row["marks"], here.state.view), **counters
            ),
            result=row["result"] and Status(row["result"]),
            ending=row["ending"] and Ending(row["ending"]),
            ended_at=row["ended_at"],
            never_shown=tuple(map(int, row["never_shown"].split())),
            hint_memory=codec.decode_hint_memory(game, row["coaching"]),
            stored=row,
        )


def _changing_values(saved: SavedGame) -> dict[str, object]:
    session = saved.session
    return {
        **{name: getattr(saved, name) for name in ("revision", "result", "ending", "ended_at")},
        **{name: getattr(saved, name) for name in ("acted_at", "played_ms", "how_far")},
        **{name: getattr(session.here, name) for name in ("depth", "moves", "deals")},
        **{
            name: getattr(session, name)
            for name in ("length", "score", "cost", "undos", "restarts", "hints", "actions")
        },
        "position": codec.encode_state(session.here.state),
        "never_shown": " ".join(map(str, saved.never_shown)),
        "marks": codec.encode_marks(session.marks),
        "coaching": codec.encode_hint_memory(saved.game, saved.hint_memory),
    }


def _step_values(saved: SavedGame, step: Step) -> dict[str, object]:
    return {
        "game_id": saved.id,
        "depth": step.depth,
        "played": codec.encode_moves(saved.game, step.played),
        "position": codec.encode_state(step.state),
        "moves": step.moves,
        "deals": step.deals,
    }


@cache
def _load_query(named: bool, lock: bool) -> Select[Any]:
    query = _WITH_PLAYER.where(games.c.id == (bindparam("game") if named else _CURRENT_ID))
    return query.with_for_update(of=games) if lock else query


@cache
def _put_step(dialect: str) -> Insert:
    """An INSERT that overwrites a step at the same depth, as a move after an undo must."""
    statement = sqlite.insert(steps) if dialect == "sqlite" else postgresql.insert(steps)
    replaced = {name: statement.excluded[name] for name in ("played", "position", "moves", "deals")}
    return statement.on_conflict_do_update(index_elements=["game_id", "depth"], set_=replaced)


async def _line_from_steps(connection: AsyncConnection, saved: SavedGame) -> str:
    reached = (steps.c.game_id == saved.id) & (steps.c.depth <= saved.session.here.depth)
    return ";".join(await connection.scalars(select(steps.c.played).where(reached).order_by(steps.c.depth)))


async def _fold_steps(connection: AsyncConnection, saved: SavedGame) -> str:
    line = await _line_from_steps(connection, saved)
    await connection.execute(delete(steps).where(steps.c.game_id == saved.id))
    return line
