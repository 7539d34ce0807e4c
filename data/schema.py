"""The tables as they are today. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, date, datetime, timedelta

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
    text,
    true,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Timestamp(TypeDecorator[datetime]):
    """Milliseconds since 1970, so that no time zone setting can move it."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MILLISECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MILLISECOND


class Day(TypeDecorator[date]):
    """A day's ordinal, so that streaks are plain arithmetic on every engine."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: date | None, dialect: Dialect) -> int | None:
        return None if value is None else value.toordinal()

    def process_result_value(self, value: int | None, dialect: Dialect) -> date | None:
        return None if value is None else date.fromordinal(value)


# SQLite uses a key as the row's own id, with no extra index, only if its type is INTEGER (64 bits there).
Id = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData()

players = Table(
    "players",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("current_game", BigInteger),
    Column("free_game", BigInteger),
    Column("last_key", Text),
    Column("deck", Text),
    Column("private", Boolean, nullable=False),
    Column("text_only", Boolean, nullable=False),
    Column("welcomed", Boolean, nullable=False),
    Column("name", Text),
    Column("first_game", BigInteger),
    Column("language", Text),
    Column("declines_duels", Boolean, nullable=False, server_default=false()),
    Column("timezone", Text),
    Column("daily_guild", BigInteger),
    Index(
        "chosen_languages",
        "language",
        sqlite_where=text("language IS NOT NULL"),
        postgresql_where=text("language IS NOT NULL"),
    ),
)

games = Table(
    "games",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("player_id", BigInteger, nullable=False),
    Column("guild_id", BigInteger),
    Column("game_key", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("deal_number", Integer),
    Column("day", Day),
    Column("par", Integer),
    Column("private", Boolean, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("result", Text),
    Column("ending", Text),
    Column("created_at", Timestamp, nullable=False),
    Column("ended_at", Timestamp),
    *(
        Column(counter, Integer, nullable=False)
        for counter in ("score", "moves", "deals", "cost", "undos", "restarts", "hints", "actions")
    ),
    Column("depth", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("format", Integer, nullable=False),
    Column("start", Text, nullable=False),
    Column("position", Text, nullable=False),
    Column("marks", Text, nullable=False),
    Column("coaching", Text, nullable=False),
    Column("line", Text),
    Column("expires_at", Timestamp),
    Column("difficulty", Text),
    Column("task", Text),
    # Whether its board was ever shown in public. Games from before this was recorded are taken to have been.
    Column("exposed", Boolean, nullable=False, server_default=true()),
    Column("acted_at", Timestamp),
    Column("played_ms", BigInteger, nullable=False, server_default="0"),
    Column("how_far", Integer, nullable=False, server_default="0"),
    Column("repeats_a_line", Boolean),
    Column("never_shown", Text, nullable=False, server_default=""),
    Column("event_deal", Integer),
    Index("games_by_player", "player_id", "origin", "day", "result"),
    Index(
        "one_attempt",
        *("player_id", "day", "game_key"),
        unique=True,
        sqlite_where=text("origin = 'daily'"),
        postgresql_where=text("origin = 'daily'"),
    ),
    # Holds all that a server's figures need, so their cost depends on that server's games alone.
    Index(
        "results_by_server",
        *("guild_id", "origin", "game_key", "player_id", "ended_at", "result", "hints", "undos", "restarts"),
        sqlite_where=text("result IS NOT NULL"),
        postgresql_where=text("result IS NOT NULL"),
    ),
    Index(
        "expiring_games",
        "expires_at",
        sqlite_where=text("expires_at IS NOT NULL AND ending IS NULL"),
        postgresql_where=text("expires_at IS NOT NULL AND ending IS NULL"),
    ),
)

# The steps of a game in progress, each with its position, so that an undo reads one row. When the game
# becomes final, its moves go to `games.line` and these rows are deleted.
steps = Table(
    "steps",
    metadata,
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("depth", Integer, primary_key=True),
    Column("played", Text, nullable=False),
    Column("position", Text, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("deals", Integer, nullable=False),
    sqlite_with_rowid=False,
)

dailies = Table(
    "dailies",
    metadata,
    Column("day", Day, primary_key=True),
    Column("game_key", Text, primary_key=True),
    Column("position", Text, nullable=False),
    Column("par", Integer),
    *(Column(name, Integer) for name in ("coach_far", "coach_moves", "coach_score")),
)

# The servers in which an attempt at a daily counts, each with its result there. That follows the game
# until the server's day closes, and then stands.
daily_entries = Table(
    "daily_entries",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("day", Day, primary_key=True),
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    *(Column(name, BigInteger, nullable=False, server_default="0") for name in ("player_id", "played_ms")),
    *(Column(name, Integer, nullable=False, server_default="0") for name in ("points", "moves")),
    Column("closes_at", Timestamp, nullable=False, server_default="0"),
    Column("game_key", Text, nullable=False, server_default=""),
    Column("hinted", Boolean, nullable=False, server_default=false()),
    # What it is ranked by, as data/queries/entries.py spells it. Null until the attempt has started.
    Column("merit", BigInteger),
    Index("entries_by_game", "game_id"),
    Index("entries_by_merit", "guild_id", "day", "game_key", "merit", "player_id", "points"),
    sqlite_with_rowid=False,
)

# Each player's latest streak and their best, so that ranking them reads no games.
streaks = Table(
    "streaks",
    metadata,
    Column("player_id", Id, primary_key=True, autoincrement=False),
    Column("last_day", Day, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("length", "best")),
)

# How much of a month has been added up in `season_totals`. Both can be made again from `daily_entries`.
season_sums = Table(
    "season_sums",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("month", Day, primary_key=True),
    Column("game_key", Text, primary_key=True),
    Column("through", Day, nullable=False),
    Column("digest", Text, nullable=False),
)

season_totals = Table(
    "season_totals",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("game_key", Text, primary_key=True),
    Column("month", Day, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    *(Column(name, Integer, nullable=False) for name in ("points", "days_won")),
    Index("totals_by_player", "player_id"),
    sqlite_with_rowid=False,
)

# A hidden player, or their void day. The mark is a keyed hash of the player, which outlasts /forget.
exclusions = Table(
    "exclusions",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("mark", Text, primary_key=True),
    Column("day", Day, primary_key=True),
    *(Column(name, BigInteger) for name in ("player_id", "moderator")),
    *(Column(name, Timestamp) for name in ("starts_at", "ends_at")),
    Column("made_at", Timestamp, nullable=False),
)

# Players who are known to have left a server.
departures = Table(
    "departures",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("checked_at", Timestamp, nullable=False),
)

# The champions' roles that the bot has given, and has to take back.
role_holders = Table(
    "role_holders",
    metadata,
    *(Column(name, BigInteger, primary_key=True) for name in ("guild_id", "player_id", "role_id")),
)

# Hashes of a few positions from each win of a recent daily. `line` is a random number, and names nobody.
winning_lines = Table(
    "winning_lines",
    metadata,
    Column("day", Day, primary_key=True),
    Column("game_key", Text, primary_key=True),
    *(Column(name, BigInteger, primary_key=True) for name in ("landmark", "line")),
)

# Keyed hashes of today's attempts by players who have since deleted their data.
spent_attempts = Table(
    "spent_attempts",
    metadata,
    Column("day", Day, primary_key=True),
    Column("mark", Text, primary_key=True),
)

# The channels in which a result has been shared.
shares = Table(
    "shares",
    metadata,
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("channel_id", BigInteger, primary_key=True),
)

# A finished game's review. `report` and `hindsight` are JSON, written by data/queries/reviews.py.
reviews = Table(
    "reviews",
    metadata,
    Column("game_id", Id, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("accuracy", Integer),
    Column("report", Text),
    Column("hindsight", Text),
)

# Which moment of which game's review a second try repeats.
second_tries = Table(
    "second_tries",
    metadata,
    Column("game_id", Id, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("reviewed_id", BigInteger, nullable=False),
    Column("moment", Integer, nullable=False),
)

skips = Table(
    "skips",
    metadata,
    Column("game_id", Id, primary_key=True, autoincrement=False),
    Column("player_id", BigInteger, nullable=False),
    Column("guild_id", BigInteger),
    Column("game_key", Text, nullable=False),
    Column("skipped_at", Timestamp, nullable=False),
    Column("after_games", Integer, nullable=False),
    Column("counted", Boolean, nullable=False),
    Index("skips_by_player", "player_id", "after_games"),
    Index("skips_by_server", "guild_id", "game_key"),
)

reminders = Table(
    "reminders",
    metadata,
    Column("player_id", Id, primary_key=True, autoincrement=False),
    Column("hour", Integer, nullable=False),
    Column("locale", Text, nullable=False),
    Column("sent_day", Day),
    Column("awaited_since", Day),
)

shared_games = Table(
    "shared_games",
    metadata,
    Column("game_id", Id, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("starter", BigInteger),
    Column("moved_at", Timestamp, nullable=False),
    Column("furthest", Integer, nullable=False),
    Index("shared_by_channel", "channel_id"),
)

# Who made each step of a shared game.
shared_steps = Table(
    "shared_steps",
    metadata,
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("depth", Integer, primary_key=True),
    Column("player_id", BigInteger),
    Column("moves", Integer, nullable=False),
    Column("gained", Integer, nullable=False),
    Index("shared_steps_by_player", "player_id"),
)

shared_votes = Table(
    "shared_votes",
    metadata,
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("wish", Text, primary_key=True),
    Column("voted_at", Timestamp, nullable=False),
)

races = Table(
    "races",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("format", "ranked_by", "game_key", "locale")),
    *(Column(name, BigInteger) for name in ("starter", "follows", "guild_id", "message_id")),
    Column("channel_id", BigInteger, nullable=False),
    *(Column(name, Timestamp, nullable=False) for name in ("created_at", "closes_at")),
    Column("closed_at", Timestamp),
    *(Column(name, Boolean, nullable=False) for name in ("exposed", "editable", "watched")),
    Column("changes", Integer, nullable=False),
    Column("starts_at", Timestamp),
    *(Column(name, Text) for name in ("title", "closed_by", "post_digest")),
    *(Column(name, BigInteger) for name in ("start_notice_id", "final_table_id")),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("void", "pinged")),
    Index("races_by_starter", "starter"),
    Index("one_sequel", "follows", unique=True),
    Index("watched_races", "watched"),
)

race_deals = Table(
    "race_deals",
    metadata,
    Column("race_id", BigInteger, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("deal", Integer, primary_key=True),
    Column("position", Text, nullable=False),
    Column("par", Integer),
)

# A row is one player's attempt at one deal. Its result is copied here when the race closes or the player
# is forgotten, and so outlives its game.
race_entries = Table(
    "race_entries",
    metadata,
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
    Index("one_seat", "player_id", "race_id", "deal", unique=True),
    Index("race_entries_by_game", "game_id"),
)

puzzles = Table(
    "puzzles",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("game_key", "position", "task")),
    Column("for_daily", Boolean, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("rating", "deviation")),
)

daily_puzzles = Table(
    "daily_puzzles",
    metadata,
    Column("day", Day, primary_key=True, autoincrement=False),
    Column("puzzle_id", BigInteger, nullable=False),
)

puzzle_tries = Table(
    "puzzle_tries",
    metadata,
    Column("game_id", Id, primary_key=True, autoincrement=False),
    *(Column(name, BigInteger, nullable=False) for name in ("player_id", "puzzle_id")),
    Column("day", Day),
    Column("rated", Boolean, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("undos", Integer, nullable=False),
    Column("change", Integer),
    Index("puzzle_tries_by_player", "player_id", "day"),
)

puzzle_ratings = Table(
    "puzzle_ratings",
    metadata,
    Column("player_id", Id, primary_key=True, autoincrement=False),
    *(Column(name, Integer, nullable=False) for name in ("rating", "deviation", "played", "solved")),
)

# The servers in which a player has opened a puzzle, and so is ranked.
puzzle_members = Table(
    "puzzle_members",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
)

proven_deals = Table(
    "proven_deals",
    metadata,
    Column("game_key", Text, primary_key=True),
    Column("position", Text, primary_key=True),
    Column("par", Integer),
)

servers = Table(
    "servers",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("public_channels", Text, nullable=False),
    Column("post_channel", BigInteger),
    Column("post_hour", Integer, nullable=False),
    Column("post_keys", Text, nullable=False),
    Column("post_problem", Text),
    Column("posted_day", Day),
    Column("posting_since", Timestamp),
    Column("post_role", BigInteger),
    Column("language", Text),
    Column("post_rotates", Boolean, nullable=False, server_default=false()),
    # The last day on which the bot was known to be in the server. Null if only a member installed it.
    Column("last_member_day", Day),
    Column("timezone", Text, nullable=False, server_default="UTC"),
    *(Column(name, BigInteger) for name in ("champion_role", "posted_channel", "posted_message")),
    Column("posted_digest", Text),
    Column("announced_on", Day),
)

# The live table's unused links and its sessions. Opening a link turns its row into a session.
table_sessions = Table(
    "table_sessions",
    metadata,
    Column("secret_hash", Text, primary_key=True),
    Column("is_link", Boolean, nullable=False),
    Column("player_id", BigInteger, nullable=False),
    Column("guild_id", BigInteger),
    Column("locale", Text, nullable=False),
    Column("expires_at", Timestamp, nullable=False),
    Index("table_sessions_by_player", "player_id"),
)

# A salted hash of each player who has used /forget, so that restoring a backup doesn't bring them back.
forgotten_players = Table(
    "forgotten_players",
    metadata,
    Column("id_hash", Text, primary_key=True),
    Column("salt", Text, nullable=False),
    Column("times", Integer, nullable=False),
)

installation = Table(
    "installation",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
