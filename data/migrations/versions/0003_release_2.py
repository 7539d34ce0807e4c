"""What release 2 stores, and what it no longer does."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_column("games", "bursts")
    op.drop_column("players", "fast_keys")
