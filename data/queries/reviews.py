"""Reviews, stored so that each is worked out once. They go with their game."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.codec import decode_moves, encode_moves
from data.database import upsert
from data.kinds import Figures, counting_in
from data.records import SavedGame
from data.schema import games, reviews, second_tries
from patience.advice.claims import Claim, Measure
from patience.advice.grades import FEWEST_DECISIONS, Grade, Habit, Moment, Report
from patience.advice.review import Finding, Hindsight
from patience.rules import Game

_SERVER_FIGURES = Figures.SERVER_RECORD | Figures.DAILY_RANKING | Figures.RACES
"""The kinds of game whose cards the player can't have met before, as they can in practice."""


class Reviewed(NamedTuple):
    accuracy: float
    costs: dict[Habit, float]
    """Of the habits that showed in the game."""


class Tried(NamedTuple):
    """What a second try repeats."""

    game_id: int
    moment: int
    """Counted from 1."""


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
    accuracy = round(10 * report.accuracy) if report.has_accuracy else None
    await _put(connection, saved, {"report": _write_report(saved.game, report), "accuracy": accuracy})


async def save_hindsight(connection: AsyncConnection, saved: SavedGame, found: Hindsight) -> None:
    where = (found.finding.played, found.finding.lost_after) if found.finding else (0, False)
    await _put(connection, saved, {"hindsight": json.dumps([*where, encode_moves(saved.game, found.line)])})


async def latest(
    connection: AsyncConnection, player_id: int, guild_id: int | None, key: str | None, limit: int
) -> list[Reviewed]:
    """A player's last games that have an accuracy, oldest first: with a server or a key, only those."""
    in_server = games.c.guild_id == guild_id, games.c.origin.in_(counting_in(_SERVER_FIGURES))
    query = (
        select(reviews.c.report)
        .join_from(games, reviews)
        .where(games.c.player_id == player_id, reviews.c.accuracy.is_not(None))
        .where(*(in_server if guild_id else ()))
        .where(*([games.c.game_key == key] if key else []))
        .order_by(games.c.ended_at.desc(), games.c.id.desc())
        .limit(limit)
    )
    found = map(_read_figures, reversed((await connection.scalars(query)).all()))
    return [each for each in found if each]


async def add_second_try(connection: AsyncConnection, game_id: int, tried: Tried) -> None:
    await connection.execute(
        insert(second_tries).values(game_id=game_id, reviewed_id=tried.game_id, moment=tried.moment)
    )


async def tried_in(connection: AsyncConnection, game_id: int) -> Tried | None:
    query = select(second_tries.c.reviewed_id, second_tries.c.moment).where(second_tries.c.game_id == game_id)
    return next((Tried(*row) for row in await connection.execute(query)), None)


async def moment_tried(connection: AsyncConnection, second_try: SavedGame) -> tuple[Report, Moment] | None:
    query = (
        select(reviews.c.report, second_tries.c.moment)
        .join_from(second_tries, reviews, reviews.c.game_id == second_tries.c.reviewed_id)
        .where(second_tries.c.game_id == second_try.id)
    )
    if not (row := (await connection.execute(query)).first()):
        return None
    found = _read_report(second_try.game, row.report)
    return found, found.shown_moments[row.moment - 1]


async def _put(connection: AsyncConnection, saved: SavedGame, values: dict[str, object]) -> None:
    """The player may have had the game forgotten while it was being reviewed."""
    if await connection.scalar(select(games.c.id).where(games.c.id == saved.id).with_for_update()):
        await upsert(connection, reviews, game_id=saved.id, **values)


def _write_report(game: Game, report: Report) -> str:
    grades = [
        [encode_moves(game, (g.move, g.best)), *(round(x, 4) or 0 for x in (g.chance, g.cost, g.luck))]
        for g in report.grades
    ]
    moments = [
        [at, until, cost, encode_moves(game, better), habit, encode_moves(game, rest), reasons]
        for at, until, cost, better, habit, rest, reasons in report.moments
    ]
    fields = [grades, moments, report.accuracy, report.last_chance, report.decisions]
    return json.dumps(fields, separators=(",", ":"))


def _fields(text: str) -> list[Any]:
    """Parse a report. An older, four-field one gets no habits, and a decision for each move that had luck."""
    fields: list[Any] = json.loads(text)
    if len(fields) == 4:
        grades, moments, *_ = fields
        fields[1] = [[*moment[:4], Habit.OTHER, "", []] for moment in moments]
        fields.append(sum(bool(luck) for *_, luck in grades))
    return fields


def _read_report(game: Game, text: str) -> Report:
    grades, moments, *figures = _fields(text)
    pairs = [(decode_moves(game, moves), chance, cost, luck) for moves, chance, cost, luck in grades]
    return Report(
        tuple(Grade(move, chance, best, cost, luck) for (move, best), chance, cost, luck in pairs),
        tuple(
            Moment(
                at,
                until,
                cost,
                decode_moves(game, better),
                Habit(habit),
                decode_moves(game, rest),
                tuple(
                    Claim(Measure(name), ours, theirs, tuple(ranks)) for name, ours, theirs, ranks in reasons
                ),
            )
            for at, until, cost, better, habit, rest, reasons in moments
        ),
        *figures,
    )


def _read_figures(text: str) -> Reviewed | None:
    """It decodes no move, since /stats reads many reports."""
    _, moments, accuracy, _, decisions = _fields(text)
    costs: dict[Habit, float] = defaultdict(float)
    for _, _, cost, _, habit, *_ in moments:
        costs[Habit(habit)] += cost
    return Reviewed(accuracy, dict(costs)) if decisions >= FEWEST_DECISIONS else None
