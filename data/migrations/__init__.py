"""Migrations, which Alembic finds in `versions`."""
