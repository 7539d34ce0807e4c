"""No database is begun on a disk that its host throws away."""

from pathlib import Path

import pytest

from data.admin import disks
from data.errors import DatabaseProblem
from data.location import Location


def test_on_heroku_only_postgres_will_do(tmp_path, monkeypatch):
    monkeypatch.setenv("DYNO", "worker.1")
    disks.require_lasting_database(Location.parse("postgres://localhost/games"))
    with pytest.raises(DatabaseProblem, match="heroku-postgresql"):
        disks.require_lasting_database(Location.of_file(tmp_path / "s.db"))


def test_in_the_image_a_file_must_be_on_a_volume(tmp_path, monkeypatch):
    location = Location.of_file(tmp_path / "not yet" / "s.db")
    monkeypatch.setattr(disks, "IMAGE_ROOT", tmp_path)
    disks.require_lasting_database(location)
    monkeypatch.setenv("SPIDERBOT_IMAGE", "1")
    with pytest.raises(DatabaseProblem, match="on no volume"):
        disks.require_lasting_database(location)
    monkeypatch.setattr(disks, "IMAGE_ROOT", Path("/dev"))  # a file system of its own
    disks.require_lasting_database(location)
