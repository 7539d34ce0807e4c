"""Reviews, stored so that each is worked out once. They go with their game."""

import json
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.codec import decode_moves, encode_moves
from data.database import upsert
from data.records import SavedGame
from data.schema import games, reviews
from patience.advice.grades import Grade, Habit, Moment, Report
from patience.advice.review import Finding, Hindsight
from patience.rules import Game

HABITS = (Habit.EARLY_DEAL, Habit.WASTED_SPACE, Habit.OUT_OF_SUIT)
"""Each is a column, which holds what it cost in thousandths of a win."""


class Reviewed(NamedTuple):
    accuracy: float
    costs: dict[Habit, float]


async def report(connection: AsyncConnection, saved: SavedGame) -> Report | None:
    text = await connection.scalar(select(reviews.c.report).where(reviews.c.game_id == saved.id))
    return _read_report(saved.game, text) if text else None


async def hindsight(connection: AsyncConnection, saved: SavedGame) -> Hindsight | None:
    if not (
        text := await connection.scalar(select(reviews.c.hindsight).where(reviews.c.game_id == saved.id))
    ):
        return None
    played, lost_after, written = json.loads(text)
    line = decode_moves(saved.game, written)
    return Hindsight(Finding(played, line[0], lost_after) if line else None, line)


async def save_report(connection: AsyncConnection, saved: SavedGame, report: Report) -> None:
    costs = {habit.value: round(1000 * report.cost_of(habit)) for habit in HABITS}
    text = _write_report(saved.game, report)
    await _put(connection, saved, {"report": text, "accuracy": round(10 * report.accuracy), **costs})


async def save_hindsight(connection: AsyncConnection, saved: SavedGame, found: Hindsight) -> None:
    where = (found.finding.played, found.finding.lost_after) if found.finding else (0, False)
    await _put(connection, saved, {"hindsight": json.dumps([*where, encode_moves(saved.game, found.line)])})


async def latest(
    connection: AsyncConnection, player_id: int, guild_id: int | None, key: str | None, limit: int
) -> list[Reviewed]:
    """A player's last graded games, oldest first: with a server or a key, only those."""
    query = (
        select(reviews.c.accuracy, *(reviews.c[habit.value] for habit in HABITS))
        .join_from(games, reviews)
        .where(games.c.player_id == player_id, reviews.c.accuracy.is_not(None))
        .where(*([games.c.guild_id == guild_id] if guild_id else []))
        .where(*([games.c.game_key == key] if key else []))
        .order_by(games.c.ended_at.desc(), games.c.id.desc())
        .limit(limit)
    )
    return [
        Reviewed(tenths / 10, {habit: cost / 1000 for habit, cost in zip(HABITS, costs, strict=True)})
        for tenths, *costs in reversed((await connection.execute(query)).all())
    ]


async def _put(connection: AsyncConnection, saved: SavedGame, values: dict[str, object]) -> None:
    """The player may have had the game forgotten while it was being reviewed."""
    if await connection.scalar(select(games.c.id).where(games.c.id == saved.id).with_for_update()):
        await upsert(connection, reviews, game_id=saved.id, **values)


def _write_report(game: Game, report: Report) -> str:
    grades = [
        [encode_moves(game, (g.move, g.best)), *(round(x, 4) or 0 for x in (g.chance, g.cost, g.luck))]
        for g in report.grades
    ]
    moments = [moment._replace(better=encode_moves(game, moment.better)) for moment in report.moments]  # type: ignore[arg-type]
    return json.dumps([grades, moments, report.accuracy, report.last_chance], separators=(",", ":"))


def _read_report(game: Game, text: str) -> Report:
    grades, moments, accuracy, last_chance = json.loads(text)
    pairs = [(decode_moves(game, moves), chance, cost, luck) for moves, chance, cost, luck in grades]
    return Report(
        tuple(Grade(move, chance, best, cost, luck) for (move, best), chance, cost, luck in pairs),
        tuple(
            Moment(at, until, cost, decode_moves(game, line), Habit(habit))
            for at, until, cost, line, habit in moments
        ),
        accuracy,
        last_chance,
    )
