"""What release 2 stores, and what it no longer does."""

from datetime import UTC, datetime

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text, column, table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_column("games", "bursts")
    op.drop_column("players", "fast_keys")
    op.drop_column("players", "always_ask")
    _recount_skips()
    _mark_klondike_moves()
    _add_server_membership()
    _add_table_sessions()
    _add_forgotten_players()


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


def _add_forgotten_players() -> None:
    op.create_table(
        "forgotten_players",
        Column("id_hash", Text, primary_key=True),
        Column("salt", Text, nullable=False),
        Column("times", Integer, nullable=False),
    )


def _recount_skips() -> None:
    """A skip counted all of its player's results, and now counts those of its own game and server."""
    op.execute(
        "UPDATE skips SET after_games = (SELECT count(*) FROM games WHERE games.player_id = skips.player_id"
        " AND games.guild_id = skips.guild_id AND games.game_key = skips.game_key AND games.origin = 'random'"
        " AND games.result IS NOT NULL AND games.id < skips.game_id)"
    )
