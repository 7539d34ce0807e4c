"""Forgetting the samples' players, and searching for what is left of them."""

from datetime import date

from data.eraser import Eraser
from tests.data.stores import files_in

WINNER, SLOW, SOLVER = (710_000_000_000_000_000 + number for number in (101, 102, 104))
"""Between them, the samples' players who have a row of every kind."""


async def forget(database, *player_ids):
    for player_id in player_ids:
        async with Eraser(database).erasing(player_id, date.max):
            pass


def files_with(folder, player_id):
    """Those with the id as SQLite writes it in a row, as it writes a row's key, or in a name."""
    key = bytes(player_id >> shift & 0x7F | 0x80 for shift in range(57, 7, -7)) + bytes([player_id & 0xFF])
    spellings = player_id.to_bytes(8), key, str(player_id).encode()
    return {name for name, data in files_in(folder).items() if any(each in data for each in spellings)}


def rows_with(rows, player_id):
    return {(name, row) for name, table in rows.items() for row in table if player_id in row}
