"""Results that an earlier release stored are ranked by today's rules."""

from datetime import UTC, date, datetime

import pytest

from bot.core.board import Actor, Ref
from bot.features.rankings.service import Period, Ranking
from data.queries import entries, games
from patience.advice.how_far import how_far
from patience.session import replay
from tests.data.stores import SAMPLES, filled, on_both_engines, sample_at, service_on, sql
from tests.support.clock import Clock

GUILD, WINNER, SLOW = 810000000000000001, 710000000000000101, 710000000000000102
LAST_DAY = date(2026, 3, 13)
from_both_formats = pytest.mark.parametrize("number", ["0001", "0002"])


def later():
    return Clock(datetime(2026, 3, 14, 6, tzinfo=UTC))


@on_both_engines
@from_both_formats
async def test_entries_points_and_streaks_are_what_playing_would_give(engine, number, tmp_path):
    sample = SAMPLES / f"format-{number}.sqlite"
    async with filled(engine, tmp_path, sample=sample) as url, service_on(url, later()) as service:
        for game_id, player in await sql(url, "SELECT id, player_id FROM games WHERE origin = 'daily'"):
            saved = (await service.play.board(Actor(player), Ref(game_id))).saved
            async with service.database.read() as connection:
                place, line = (
                    await entries.place_of(connection, GUILD, saved),
                    await games.final_line(connection, saved),
                )
            views = [state.view for state in replay(saved.game, saved.start, line)]
            assert saved.how_far >= max(how_far(saved.game, views[0], view) for view in views)
            assert place.result == entries.result_of(saved)
        season = await service.rankings.leaderboard(GUILD, Ranking.SEASON, Period.ALL_TIME, None)
        assert [(each.player, *each.figure) for each in season.placed] == [(WINNER, 30 + 31, 2), (SLOW, 0, 0)]
        assert (await service.stats.record(WINNER, GUILD)).daily_streak == (2, 2)


@on_both_engines
@from_both_formats
async def test_a_late_win_keeps_its_streak_and_no_place_and_a_loss_gets_its_best_position(
    engine, number, tmp_path
):
    old = sample_at(tmp_path / "old.db", SAMPLES / f"format-{number}.sqlite")
    won = f"WHERE origin = 'daily' AND player_id = {WINNER} AND day = "
    for statement in (
        f"UPDATE games SET ended_at = ended_at + 86400000 {won}{LAST_DAY.toordinal()}",
        f"UPDATE games SET result = 'lost', ending = 'resigned', position = start,"
        f" line = substr(line, 1, instr(substr(line, length(line) / 2), ';') + length(line) / 2 - 2)"
        f" {won}{LAST_DAY.toordinal() - 1}",
        "UPDATE games SET position = '?' WHERE game_key = 'pyramid' AND result = 'lost'",
    ):
        await sql(f"sqlite:///{old}", statement)
    async with filled(engine, tmp_path, sample=old) as url, service_on(url, later()) as service:
        days = [
            await service.rankings.leaderboard(GUILD, Ranking.DAILY, None, "golf", day)
            for day in (date(2026, 3, 12), LAST_DAY)
        ]
        ((_, _, lost),), ((_, player, _),) = (day.placed for day in days)
        assert 30 < lost.how_far < 70 and lost.points == lost.how_far // 10 and player == SLOW
        assert (await service.stats.record(WINNER, GUILD)).daily_streak == (2, 2)
