"""A Klondike game that was saved in format 0002 replays as it was played."""

from data import codec
from data.queries import games
from patience.session import replay
from patience.text.positions import read_position, write_position
from tests.data.stores import SAMPLES, filled, on_both_engines, opened, sample_at, sql

POSITION = "game: klondike1\n2: (QH) KH\n3: KD QC\n4: QS\n7: (KS KC QD JD 9D) 10D\n"


@on_both_engines
async def test_a_card_that_went_up_by_itself_still_does(engine, tmp_path):
    game, start = read_position(POSITION)
    old = sample_at(tmp_path / "old.db", SAMPLES / "format-0002.sqlite")
    ((game_id, player),) = await sql(
        f"sqlite:///{old}",
        f"UPDATE games SET start = '{codec.encode_state(start)}', line = '2 1 1'"
        " WHERE game_key = 'klondike1' AND ending = 'resigned' RETURNING id, player_id",
    )
    async with (
        filled(engine, tmp_path, sample=old) as url,
        opened(url) as database,
        database.read() as connection,
    ):
        saved = (await games.load(connection, player, game_id))[1]
        stored = await games.final_line(connection, saved)
    as_stored, as_new = (
        replay(game, start, moves)[-1] for moves in (stored, codec.decode_moves(game, "2 1 1"))
    )
    assert "2: QH" in write_position(game, as_new) and "2: QH" not in write_position(game, as_stored)
