"""What release 2 stores, and what it no longer does."""

from datetime import UTC, datetime

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Text, column, false, table

from data.migrations import league_0003

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_column("games", "bursts")
    op.drop_column("players", "fast_keys")
    op.drop_column("players", "always_ask")
    for habit in ("early_deal", "wasted_space", "out_of_suit"):
        op.drop_column("reviews", habit)
    _recount_skips()
    _mark_klondike_moves()
    _add_server_membership()
    _add_table_sessions()
    _add_second_tries()
    _add_forgotten_players()
    _add_events()
    _give_race_entries_a_deal()
    league_0003.upgrade()
    _rank_races_by_how_far()


def _mark_klondike_moves() -> None:
    """Klondike now sends fewer cards up by itself. A move marked with ! replays by the earlier rule."""
    op.execute("""
        UPDATE games SET line = '!' || replace(replace(line, ',', ',!'), ';', ';!')
        WHERE game_key IN ('klondike1', 'klondike3') AND line <> ''
    """)
    op.execute("""
        UPDATE steps SET played = '!' || replace(played, ',', ',!')
        WHERE played <> '' AND game_id IN (SELECT id FROM games WHERE game_key IN ('klondike1', 'klondike3'))
    """)
    # A hindsight may rest on a proof by the earlier rule. It is worked out again when it is asked for.
    op.execute("""
        UPDATE reviews SET hindsight = NULL
        WHERE game_id IN (SELECT id FROM games WHERE game_key IN ('klondike1', 'klondike3'))
    """)


def _add_server_membership() -> None:
    """Only a server that has had the bot as a member can have chosen a channel for the daily post."""
    op.add_column("servers", Column("last_member_day", Integer))
    servers, today = table("servers", column("post_channel"), column("last_member_day")), datetime.now(UTC)
    op.execute(
        servers.update().where(servers.c.post_channel.is_not(None)).values(last_member_day=today.toordinal())
    )


def _add_table_sessions() -> None:
    op.create_table(
        "table_sessions",
        Column("secret_hash", Text, primary_key=True),
        Column("is_link", Boolean, nullable=False),
        Column("player_id", BigInteger, nullable=False),
        Column("guild_id", BigInteger),
        Column("locale", Text, nullable=False),
        Column("expires_at", BigInteger, nullable=False),
    )
    op.create_index("table_sessions_by_player", "table_sessions", ["player_id"])


def _add_second_tries() -> None:
    game_id, of_a_game = (
        BigInteger().with_variant(Integer, "sqlite"),
        ForeignKey("games.id", ondelete="CASCADE"),
    )
    op.create_table(
        "second_tries",
        Column("game_id", game_id, of_a_game, primary_key=True, autoincrement=False),
        Column("reviewed_id", BigInteger, nullable=False),
        Column("moment", Integer, nullable=False),
    )


def _add_forgotten_players() -> None:
    op.create_table(
        "forgotten_players",
        Column("id_hash", Text, primary_key=True),
        Column("salt", Text, nullable=False),
        Column("times", Integer, nullable=False),
    )


def _add_events() -> None:
    op.add_column("players", Column("declines_duels", Boolean, nullable=False, server_default=false()))
    op.add_column("games", Column("event_deal", Integer))
    op.add_column("races", Column("starts_at", BigInteger))
    for name in ("title", "closed_by", "post_digest"):
        op.add_column("races", Column(name, Text))
    for name in ("start_notice_id", "final_table_id"):
        op.add_column("races", Column(name, BigInteger))
    for name in ("void", "pinged"):
        op.add_column("races", Column(name, Boolean, nullable=False, server_default=false()))
    op.create_table(
        "race_deals",
        Column("race_id", BigInteger, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
        Column("deal", Integer, primary_key=True),
        Column("position", Text, nullable=False),
        Column("par", Integer),
    )
    op.execute("INSERT INTO race_deals SELECT id, 0, position, par FROM races")
    op.drop_column("races", "position")
    op.drop_column("races", "par")
    op.execute("""
        UPDATE races SET closed_by = CASE
            WHEN closed_at >= closes_at THEN 'clock'
            WHEN format = 'duel' AND NOT EXISTS (
                SELECT 1 FROM race_entries WHERE race_id = races.id AND outcome IN ('invited', 'unfinished')
            ) THEN 'finish'
            ELSE 'starter' END
        WHERE closed_at IS NOT NULL
    """)


def _give_race_entries_a_deal() -> None:
    """The table is made anew, as SQLite can't change a primary key."""
    op.execute("CREATE TABLE old_race_entries AS SELECT * FROM race_entries")
    op.drop_table("race_entries")
    op.create_table(
        "race_entries",
        Column("race_id", BigInteger, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
        Column("seat", Integer, primary_key=True),
        Column("deal", Integer, primary_key=True, server_default="0"),
        *(Column(name, BigInteger) for name in ("player_id", "game_id")),
        Column("mark", Text),
        Column("outcome", Text, nullable=False),
        *(Column(name, Integer, nullable=False) for name in ("score", "moves", "how_far")),
        Column("ms", BigInteger, nullable=False),
        Column("played_ms", BigInteger, nullable=False, server_default="0"),
        Column("place", Integer),
    )
    op.create_index("one_seat", "race_entries", ["player_id", "race_id", "deal"], unique=True)
    op.create_index("race_entries_by_game", "race_entries", ["game_id"])
    kept = "race_id, seat, player_id, game_id, mark, outcome, score, moves, ms, place"
    op.execute(f"""
        INSERT INTO race_entries ({kept}, how_far, played_ms)
        SELECT {kept}, coalesce(100 * done / nullif(needed, 0), 0),
            coalesce((SELECT played_ms FROM games WHERE id = game_id), 0)
        FROM old_race_entries
    """)
    op.drop_table("old_race_entries")


def _rank_races_by_how_far() -> None:
    """Wins keep their places. Of a forgotten player's game, only the runs or cards done are known."""
    won = "outcome IN ('clean', 'won', 'hinted')"
    op.execute(f"""
        UPDATE race_entries SET how_far = CASE WHEN {won} THEN 100 ELSE
            coalesce((SELECT how_far FROM games WHERE id = game_id), how_far) END
    """)
    op.execute("""
        UPDATE race_entries SET place = 1 + (
            SELECT count(*) FROM race_entries AS other
            WHERE other.race_id = race_entries.race_id AND other.how_far > race_entries.how_far
        ) WHERE place IS NOT NULL AND how_far < 100
    """)
    op.execute("""
        UPDATE race_entries SET outcome = 'stuck' WHERE outcome = 'playing' AND EXISTS (
            SELECT 1 FROM games
            WHERE id = game_id AND ending IS NULL AND result = 'lost' AND ended_at = acted_at
        )
    """)


def _recount_skips() -> None:
    """A skip counted all of its player's results, and now counts those of its own game and server."""
    op.execute(
        "UPDATE skips SET after_games = (SELECT count(*) FROM games WHERE games.player_id = skips.player_id"
        " AND games.guild_id = skips.guild_id AND games.game_key = skips.game_key AND games.origin = 'random'"
        " AND games.result IS NOT NULL AND games.id < skips.game_id)"
    )
