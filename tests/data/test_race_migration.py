"""A race that was stored in format 0002 is ranked by how far its games got."""

from data.queries.races import ClosedBy
from tests.data.stores import SAMPLES, filled, on_both_engines, sample_at, service_on, sql


@on_both_engines
async def test_stored_places_follow_the_new_rule(engine, tmp_path):
    """The sample's duel gets a forgotten winner, and two forgotten players whom their scores had ordered."""
    old = sample_at(tmp_path / "old.db", SAMPLES / "format-0002.sqlite")
    for seat, outcome, score, done in ((2, "won", 900, 8), (3, "lost", 800, 4), (4, "lost", 700, 4)):
        ((race_id,),) = await sql(
            f"sqlite:///{old}",
            "INSERT INTO race_entries (race_id, seat, outcome, score, moves, done, needed, ms, place)"
            f" SELECT id, {seat}, '{outcome}', {score}, 9, {done}, 8, 0, {seat - 1} FROM races"
            " RETURNING race_id",
        )
    async with filled(engine, tmp_path, sample=old) as url, service_on(url) as service:
        stored = dict(await sql(url, "SELECT seat, place FROM race_entries"))
        played = await sql(url, "SELECT seat, games.how_far FROM race_entries JOIN games ON id = game_id")
        standings = await service.races.standings(race_id)
    far = {racer.best.seat: racer.best.how_far for racer in standings.ranked}
    assert far == {2: 100, 3: 50, 4: 50, **dict(played)} and len(played) == 2
    assert stored == {racer.best.seat: racer.place for racer in standings.ranked}
    assert [stored[seat] for seat in (2, 3, 4)] == [1, 2, 2]
    assert standings.race.closed_by is ClosedBy.FINISH and standings.race.winnable
