"""A server's results as a CSV file."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from bot.core import Core
from bot.core.markup import visible
from data.days import day_in
from data.kinds import Origin
from data.queries import activity, zones
from data.queries.entries import DailyResult, Outcome

COLUMNS = [
    "date",
    "player_id",
    "name",
    "game",
    "kind",
    "result",
    "hint",
    "how_far",
    "score",
    "moves",
    "seconds",
    "place",
    "points",
]
MOST_ROWS = 100_000
"""Of dailies, and of other games."""
_STARTS_A_FORMULA = re.compile(r"""(?:^|(?<=[;,]))(?=[\s"]*[-=+@－＝＋＠])""")
"""A spreadsheet that expects another separator splits a name at a semicolon or a comma, quoted or not."""


class Export(NamedTuple):
    content: bytes
    rows: int
    is_whole: bool


async def export_results(core: Core, guild: int, most_bytes: int) -> Export:
    """Newest first. What the server's rankings leave out isn't in it."""
    lines: list[bytes] = []
    async with core.database.read() as connection:
        zone = await zones.of_server(connection, guild)
        dailies = activity.dailies(guild, day_in(zone, core.clock()))
        for query, cells in ((dailies, _daily), (activity.other_games(guild), partial(_other_game, zone))):
            async for batch in activity.in_batches(connection, query, MOST_ROWS):
                lines += _as_lines(map(cells, batch))
    lines.sort(key=lambda line: line[: len("2026-01-01")], reverse=True)
    heading = codecs.BOM_UTF8 + _as_lines([COLUMNS])[0]  # without the mark, Excel misreads other scripts
    whole = heading + b"".join(lines[: MOST_ROWS - 1])
    content = whole[: whole.rindex(b"\n", 0, most_bytes) + 1]
    rows = content.count(b"\n") - 1
    return Export(content, rows, rows == len(lines))


def as_text(name: str | None) -> str:
    """An apostrophe tells a spreadsheet that what follows is no formula."""
    return _STARTS_A_FORMULA.sub("'", visible(name or ""))


def _daily(row: Any) -> list[object]:
    result = DailyResult(*(getattr(row, name) for name in DailyResult._fields))
    outcome = _outcome(bool(result.outcome), result.outcome is Outcome.CLEAN)
    of_a_win = [result.score, row.moves, row.played_ms // 1000] if result.outcome else [""] * 3
    about = row.day, row.player_id, as_text(row.name), row.game_key, Origin.DAILY
    return [*about, outcome, int(row.hinted), result.how_far, *of_a_win, row.place, row.earned]


def _other_game(zone: str, row: Any) -> list[object]:
    about = day_in(zone, row.ended_at), row.player_id, as_text(row.name), row.game_key, row.origin
    figures = int(row.hints > 0), row.how_far, row.score, row.moves, row.played_ms // 1000
    return [*about, _outcome(row.won, row.clean), *figures, "", ""]


def _outcome(won: bool, clean: bool) -> str:
    return "clean" if clean else "won" if won else "not won"


def _as_lines(rows: Iterable[Sequence[object]]) -> list[bytes]:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode().splitlines(keepends=True)
