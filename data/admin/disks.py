"""Refusing to keep a file on a disk that its host throws away."""

import os
from pathlib import Path

from data.errors import DatabaseProblem
from data.location import Location

IMAGE_ROOT = Path("/")


def require_lasting_database(location: Location) -> None:
    if not (path := location.path):
        return
    refuse_heroku_disk(path, "Run `heroku addons:create heroku-postgresql`, which sets DATABASE_URL.")
    if "SPIDERBOT_IMAGE" in os.environ:  # set by the Dockerfile
        nearest = next(part for part in (path.resolve(), *path.resolve().parents) if part.exists())
        if nearest.stat().st_dev == IMAGE_ROOT.stat().st_dev:
            raise DatabaseProblem(
                f"{path} is on no volume, so it would be lost with the container. "
                "Mount a volume at /data, as compose.yaml does, and leave DATABASE_URL out of .env."
            )


def refuse_heroku_disk(path: Path, remedy: str) -> None:
    if "DYNO" in os.environ:
        raise DatabaseProblem(f"Heroku would wipe {path} at the next restart, within a day. {remedy}")
