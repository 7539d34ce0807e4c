"""A restore doesn't undo a /forget, nor hand out again what has since been seen."""

import pytest

from data.admin.backup import restore
from data.location import Location
from tests.data.forgetting import SLOW, WINNER, files_with, forget, rows_with
from tests.data.stores import FORMATS, SAMPLES, dump, filled, on_both_engines, opened, sample_at, sql


async def restored(file, url):
    return await restore(file, Location.parse(url), None, FORMATS)


@on_both_engines
@pytest.mark.parametrize("number", [pytest.param("0001", marks=pytest.mark.slow), "0002"])
async def test_a_player_forgotten_since_stays_so_through_restore_after_restore(engine, number, tmp_path):
    backup = sample_at(tmp_path / "backup.db", SAMPLES / f"format-{number}.sqlite")
    async with filled(engine, tmp_path) as url:
        async with opened(url) as database:
            await forget(database, WINNER)
        for _ in range(2):
            assert (await restored(backup, url)).left_out == 1
            rows = await dump(url)
            assert rows_with(rows, SLOW) and not rows_with(rows, WINNER)
            assert {step.game_id for step in rows["steps"]} <= {game.id for game in rows["games"]}
    assert files_with(tmp_path, WINNER) == {"backup.db"}


@pytest.mark.slow
async def test_what_a_player_began_after_being_forgotten_is_restored_until_they_ask_again(tmp_path):
    async with filled("sqlite", tmp_path) as url:
        async with opened(url) as database:
            await forget(database, WINNER)
        await sql(url, f"INSERT INTO puzzle_members VALUES (1, {WINNER})")
        await sql(url, f"VACUUM INTO '{tmp_path}/backup.db'")
        await restored(tmp_path / "backup.db", url)
        assert rows_with(await dump(url), WINNER)
        async with opened(url) as database:
            await forget(database, WINNER)
        await restored(tmp_path / "backup.db", url)
        assert not rows_with(await dump(url), WINNER)


@on_both_engines
@pytest.mark.slow
async def test_what_was_dealt_shown_closed_or_ended_since_stays_so(engine, tmp_path):
    backup = sample_at(tmp_path / "backup.db")
    spare_deal = "INSERT INTO proven_deals VALUES ('spare', 'cards', 1)"
    for statement in (
        spare_deal,
        "UPDATE games SET exposed = false",
        "UPDATE races SET closed_at = NULL",
        "UPDATE servers SET posted_day = NULL",
        "DELETE FROM spent_attempts",
        "DELETE FROM daily_puzzles",
        "INSERT INTO table_sessions VALUES ('hash', false, 1, NULL, 'en', 0)",
    ):
        await sql(f"sqlite:///{backup}", statement)
    async with filled(engine, tmp_path) as url:
        await sql(url, "DELETE FROM proven_deals")
        await sql(url, spare_deal)
        await sql(url, "UPDATE games SET exposed = (game_key = 'golf')")
        await sql(url, "UPDATE races SET void = true, closed_by = 'moderator'")
        before = await dump(url)
        await sql(url, "INSERT INTO daily_puzzles VALUES (1, 404)")  # a puzzle that the backup lacks
        await restored(backup, url)
        after = await dump(url)
    for table in ("proven_deals", "games", "servers", "spent_attempts", "daily_puzzles", "table_sessions"):
        assert after[table] == before[table] != (await dump(f"sqlite:///{backup}"))[table]
    assert [(race.closes_at, race.void, race.closed_by) for race in after["races"]] == [
        (race.closed_at, True, "moderator") for race in before["races"]
    ]
