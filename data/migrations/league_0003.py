"""The part of migration 0003 for time zones, how far games got, seasons and moderation."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Row, Text, false, text

from data import codec
from patience.advice.how_far import how_far
from patience.errors import Refusal
from patience.games import GAMES
from patience.state import State

_GAMES_AT_ONCE = 2000


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _fill_how_far()
    _fill_entries()
    _fill_streaks()
    op.create_index(
        "entries_by_merit", "daily_entries", ["guild_id", "day", "game_key", "merit", "player_id", "points"]
    )


def _add_columns() -> None:
    def number(name: str, kind: type[Integer] = Integer) -> Column[int]:
        return Column(name, kind, nullable=False, server_default="0")

    added: dict[str, list[Column[Any]]] = {
        "players": [Column("timezone", Text), Column("daily_guild", BigInteger)],
        "games": [
            number("how_far"),
            Column("repeats_a_line", Boolean),
            Column("never_shown", Text, nullable=False, server_default=""),
        ],
        "dailies": [Column(name, Integer) for name in ("coach_far", "coach_moves", "coach_score")],
        "daily_entries": [
            *(number(name, BigInteger) for name in ("player_id", "closes_at", "played_ms")),
            *(number(name) for name in ("points", "moves")),
            Column("game_key", Text, nullable=False, server_default=""),
            Column("hinted", Boolean, nullable=False, server_default=false()),
            Column("merit", BigInteger),
        ],
        "servers": [
            Column("timezone", Text, nullable=False, server_default="UTC"),
            *(Column(name, BigInteger) for name in ("champion_role", "posted_channel", "posted_message")),
            Column("posted_digest", Text),
            Column("announced_on", Integer),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)


def _add_tables() -> None:
    def key(name: str, kind: type[Integer | Text] = BigInteger) -> Column[Any]:
        return Column(name, kind, primary_key=True, autoincrement=False)

    def required(kind: type[Integer | Text], *names: str) -> list[Column[Any]]:
        return [Column(name, kind, nullable=False) for name in names]

    player = Column(
        "player_id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False
    )
    op.create_table("streaks", player, *required(Integer, "last_day", "length", "best"))
    op.create_table(
        "season_sums",
        *(key("guild_id"), key("month", Integer), key("game_key", Text)),
        *required(Integer, "through"),
        *required(Text, "digest"),
    )
    op.create_table(
        "season_totals",
        *(key("guild_id"), key("game_key", Text), key("month", Integer), key("player_id")),
        *required(Integer, "points", "days_won"),
        sqlite_with_rowid=False,
    )
    op.create_index("totals_by_player", "season_totals", ["player_id"])
    op.create_table(
        "exclusions",
        *(key("guild_id"), key("mark", Text), key("day", Integer)),
        *(Column(name, BigInteger) for name in ("player_id", "moderator", "starts_at", "ends_at")),
        *required(BigInteger, "made_at"),
    )
    op.create_table("departures", key("guild_id"), key("player_id"), *required(BigInteger, "checked_at"))
    op.create_table("role_holders", key("guild_id"), key("player_id"), key("role_id"))
    op.create_table("winning_lines", key("day", Integer), key("game_key", Text), key("landmark"), key("line"))


def _fill_how_far() -> None:
    op.execute("UPDATE games SET how_far = 100 WHERE result = 'won'")
    connection, last = op.get_bind(), -1
    some = text(
        "SELECT id, game_key, origin, start, position, line FROM games"
        " WHERE id > :last AND how_far = 0 AND actions > 0 ORDER BY id LIMIT :most"
    )
    while rows := connection.execute(some, {"last": last, "most": _GAMES_AT_ONCE}).all():
        values = [{"id": row.id, "far": _furthest(row)} for row in rows]
        connection.execute(text("UPDATE games SET how_far = :far WHERE id = :id"), values)
        last = rows[-1].id


def _furthest(row: Row[Any]) -> int:
    far = 0
    with suppress(ValueError, LookupError, Refusal):  # an unreadable game keeps what could be read of it
        game = GAMES[row.game_key]
        start = codec.decode_state(game, row.start)
        for state in _positions(row, start):
            far = max(far, how_far(game, start.view, state.view))
    return far


def _positions(row: Row[Any], state: State) -> Iterator[State]:
    """The last position and, for a game that is ranked by how far it got, all others that were kept."""
    game = GAMES[row.game_key]
    yield codec.decode_state(game, row.position)
    if row.origin not in ("daily", "race"):
        return
    if row.line is None:
        kept = op.get_bind().scalars(text("SELECT position FROM steps WHERE game_id = :id"), {"id": row.id})
        yield from (codec.decode_state(game, position) for position in kept.all())
    for step in (row.line or "").split(";"):
        for move in codec.decode_moves(game, step):
            state = game.apply(state, move)
        yield state


def _fill_entries() -> None:
    """An attempt that was played on after its day stays unranked, as its position at midnight wasn't kept."""
    op.execute(f"""
        UPDATE daily_entries SET player_id = games.player_id, game_key = games.game_key,
            hinted = games.hints > 0, moves = games.moves, played_ms = games.played_ms,
            closes_at = CAST(daily_entries.day + 1 - {date(1970, 1, 1).toordinal()} AS BIGINT) * 86400000
        FROM games WHERE games.id = daily_entries.game_id
    """)
    worth = """CASE WHEN games.game_key IN ('spider4', 'fortythieves', 'scorpion') THEN 30
        WHEN games.game_key IN ('spider2', 'klondike3', 'josephine', 'golf') THEN 20 ELSE 10 END"""
    op.execute(f"""
        UPDATE daily_entries SET
            merit = CASE WHEN how_far < 100 THEN how_far ELSE score + 4294967296 *
                CASE WHEN hints > 0 THEN 1 WHEN undos + restarts > 0 THEN 2 ELSE 3 END END,
            points = CASE WHEN hints > 0 THEN 0 WHEN how_far < 100 THEN {worth} * how_far / 200
                WHEN undos + restarts > 0 THEN {worth} ELSE {worth} * 3 / 2 END
        FROM games WHERE games.id = daily_entries.game_id
            AND (actions + hints > 0 OR result IS NOT NULL) AND coalesce(ending, '') <> 'void'
            AND (ended_at < closes_at OR (coalesce(ending, 'expired') = 'expired'
                AND coalesce(acted_at, created_at) < closes_at))
    """)


def _fill_streaks() -> None:
    op.execute("""
        INSERT INTO streaks (player_id, last_day, length, best)
        WITH days AS (SELECT DISTINCT player_id, day FROM games WHERE origin = 'daily' AND how_far >= 20),
        numbered AS (
            SELECT player_id, day, day - row_number() OVER (PARTITION BY player_id ORDER BY day) AS spell
            FROM days
        ),
        spells AS (
            SELECT player_id, max(day) AS last_day, count(*) AS length,
                max(count(*)) OVER (PARTITION BY player_id) AS best,
                max(max(day)) OVER (PARTITION BY player_id) AS latest
            FROM numbered GROUP BY player_id, spell
        )
        SELECT player_id, last_day, length, best FROM spells WHERE last_day = latest
    """)
