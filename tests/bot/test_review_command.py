"""`spiderbot review`, and the review and the plan in the terminal game."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.bot.terminal import last_board
from tests.support.service import ONE_FROM_WINNING


@pytest.fixture
def review(tmp_path):
    def run(moves, *arguments, encoding="utf-8"):
        (tmp_path / "moves.txt").write_text(moves, encoding, newline="")
        return CliRunner().invoke(
            app, ["review", "--moves", str(tmp_path / "moves.txt"), *map(str, arguments)]
        )

    return run


def test_json_has_a_step_for_each_line_and_starts_from_autoplays_first_chance(review):
    found = json.loads(review("deal\ndeal\n", "--game", "spider1", "--deal", 3, "--json").stdout)
    assert list(found) == ["accuracy", "luck", "steps"] and found["accuracy"] < 75
    assert [list(step) for step in found["steps"]] == [["move", "chance", "cost", "best"]] * 2
    assert all(step["move"] == "deal" != step["best"] and step["cost"] > 0 for step in found["steps"])
    played = json.loads(
        CliRunner().invoke(app, ["autoplay", "--game", "spider1", "--deal", "3", "--json"]).stdout
    )
    assert len(played["chances"]) == 1 + played["moves"].count("deal")
    assert played["chances"][0] == found["steps"][0]["chance"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_gives_the_same_review(review, encoding):
    saved = review("# mine\r\n Deal \r\n\r\n/deal # again", "--deal", 1, encoding=encoding)
    assert saved.stdout == review("deal\ndeal\n", "--deal", 1).stdout
    assert all(words in saved.stdout for words in ("Accuracy", "You played: Deal", "Better: "))


def test_a_position_is_reviewed_too(review, tmp_path):
    (tmp_path / "position.txt").write_text(ONE_FROM_WINNING)
    found = json.loads(review("1 2 3", "--position", tmp_path / "position.txt", "--json").stdout)
    step = {"move": "1 2 3", "chance": 1, "cost": 0, "best": "1 2 3"}
    assert found == {"accuracy": 100, "luck": 0, "steps": [step]}
    assert (
        "line 2: The game is already over"
        in review("1 2\n1 2", "--position", tmp_path / "position.txt").stderr
    )


@pytest.mark.parametrize(
    ("moves", "arguments", "cause"),
    [
        ("deal\n1 1 1", ["--deal", 1], "line 2"),
        ("deal\n\nwhat", ["--deal", 1], "line 3"),
        ("deal\n" * 10_001, ["--deal", 1], "at most 10,000"),
        ("deal", ["--deal", "1-2"], "one number"),
        ("deal", ["--deal", 1, "--game", "golf"], "Only Spider"),
        ("deal", [], "--deal"),
        ("", ["--deal", 1], "has no move"),
        ("# only a remark\n\n", ["--deal", 1, "--json"], "has no move"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_with_its_cause(review, moves, arguments, cause):
    done = review(moves, *arguments)
    assert (done.exit_code, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.slow
def test_the_terminal_steps_into_a_moment_and_judges_a_second_try(spiderbot):
    typed = ["deal", "resign", "review", "review 9", "review 1", "yes", "deal", "restart", "hint", "plan"]
    done = spiderbot("play", "--deal", 1, typed=typed, workers=1)
    told = [
        "Accuracy",
        "`review 1` shows",
        "You played: Deal",
        "Find a better way",
        "Not as good",
        "As good as",
    ]
    assert [done.stdout.index(words) for words in told] == sorted(done.stdout.index(words) for words in told)
    assert "a moment's number" in done.stderr and "deals left 5" in last_board(done)[0]
