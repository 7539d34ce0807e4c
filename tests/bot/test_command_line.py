"""`spiderbot play`, `solve` and `autoplay`, as a user's script runs them."""

import json

import pytest
from PIL import Image

from patience.games import GAMES
from patience.session import replay
from patience.state import Status
from patience.text.notation import read_move
from tests.bot.terminal import last_board
from tests.support.service import CASES, ONE_FROM_WINNING, WINS

RULES = json.loads((CASES / "rules.json").read_text(encoding="utf-8"))
OTHER_WINS = json.loads((CASES / "other_wins.json").read_text(encoding="utf-8"))


def test_without_a_token_it_says_how_to_get_one_and_deals(spiderbot):
    done = spiderbot(own_process=True)
    assert "DISCORD_TOKEN" in done.stderr and "spiderbot preview" in done.stderr
    assert last_board(done)[0] == "Spider, 4 suits · playing · score 500 · moves 0 · deals left 5 · runs 0/8"


def test_a_game_goes_on_in_the_next_run_and_keeps_its_picture(spiderbot, tmp_path):
    moves = WINS[0]["moves"]
    spiderbot("play", "--game", "spider1", "--deal", 1, typed=[f"/move {move}" for move in moves[:50]])
    done = spiderbot("play", "--png", "board.png", typed=[*moves[50:55], ", ".join(moves[55:]), "/stats"])
    assert last_board(done)[0].startswith("Spider, 1 suit · won · score 1206")
    assert "Practice: won 1 of 1" in done.stdout
    assert done.stderr == ""
    with Image.open(tmp_path / "board.png") as picture:
        assert picture.width > 600


def test_every_other_game_is_won_in_the_terminal(spiderbot):
    typed = []
    for win in OTHER_WINS:
        typed.append(f"/new {win['game']} {win['deal']}")
        typed += ["; ".join(win["moves"][start : start + 30]) for start in range(0, len(win["moves"]), 30)]
    done = spiderbot("play", typed=typed)
    assert (done.stdout.count("You won"), done.stderr) == (len(OTHER_WINS), "")


@pytest.mark.parametrize("case", RULES[:1] + RULES[3:4] + RULES[7:], ids=lambda case: case["name"])
def test_a_position_file_plays_with_refusals_on_standard_error(spiderbot, tmp_path, case):
    (tmp_path / "p.txt").write_text(case["position"].lower(), encoding="utf-8-sig", newline="\r\n")
    done = spiderbot("play", "--position", "p.txt", typed=case["play"])
    assert last_board(done)[1:11] == case["board"]
    assert f" · {case['status']} · " in last_board(done)[0]
    assert len(done.stderr.splitlines()) == len(case["refused"])


def test_new_asks_first_and_only_yes_agrees(spiderbot):
    done = spiderbot("play", "--deal", 1, typed=["8 1", "/new", "no", "/new", "/board", "yes", "/board"])
    assert "moves 1" in last_board(done)[0]
    assert last_board(spiderbot("play", typed=["/new game:golf deal:3", "yes"]))[0].startswith("Golf")


@pytest.mark.slow
def test_the_daily_hints_and_review_work_in_the_terminal(spiderbot):
    typed = [
        "/hint",
        "/deal",
        "/resign",
        "/review",
        "/review hindsight",
        "/daily golf",
        "/resign",
        "/stats",
        "/resume",
    ]
    done = spiderbot("play", "--game", "spider1", "--deal", 1, typed=typed, workers=1)
    for expected in (
        "Hint: ",
        "Review: Spider, 1 suit",
        "could still be won where you stopped, after 1 deal.",
        " · par ",
        "⬛",
        "Dailies: won 0 of 1",
    ):
        assert expected in done.stdout


def test_a_word_too_many_is_refused_and_not_ignored(spiderbot):
    typed = ["resign no", "restart never", "new winnable:maybe", "daily yesterday"]
    done = spiderbot("play", "--deal", 1, typed=["8 1", *typed, "board"])
    assert " · playing · score 499 · moves 1 · " in last_board(done)[0]
    assert len(done.stderr.splitlines()) == len(typed) and "left from yesterday" in done.stderr
    assert last_board(spiderbot("play", typed=["new golf winnable:no", "yes"]))[0].startswith("Golf")


def test_nonsense_is_refused_line_by_line(spiderbot):
    typed = [
        "/undo x",
        "/undo 0",
        "/new chess",
        "/new 0",
        "/daily chess",
        "/",
        "9" * 5000,
        "11 3",
        "\x00",
        "/server",
    ]
    done = spiderbot("play", "--deal", 1, typed=typed)
    assert len(done.stderr.splitlines()) == len(typed)
    assert "That failed" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["play", "--game", "chess"], "spider4"),
        (["play", "--deal", 0], "numbered from 1"),
        (["play", "--position", "absent.txt"], "absent.txt"),
        (["play", "--png", "absent/board.png"], "--png"),
        (["solve"], "--deal"),
        (["solve", "--deal", "9-3"], "rising"),
        (["solve", "--deal", 1, "--seconds", "nan"], "--seconds"),
        (["autoplay", "--deal", 1, "--position", "p"], "not both"),
    ],
)
def test_a_bad_flag_stops_with_one_line(spiderbot, arguments, said):
    (line,) = spiderbot(*arguments, status=2).stderr.splitlines()
    assert said in line


@pytest.mark.parametrize(
    ("command", "key", "jobs"),
    [
        pytest.param("solve", "spider1", 2, marks=pytest.mark.slow),
        pytest.param("autoplay", "spider1", 1, marks=pytest.mark.slow),
        ("autoplay", "golf", 1),
    ],
)
def test_each_json_line_replays_to_its_result(spiderbot, command, key, jobs):
    done = spiderbot(command, "--game", key, "--deal", "1-3", "--json", "--jobs", jobs, own_process=jobs > 1)
    lines, game = [json.loads(line) for line in done.stdout.splitlines()], GAMES[key]
    assert [line["deal"] for line in lines] == [1, 2, 3]
    for line in lines:
        end = replay(game, game.numbered(line["deal"]), [read_move(game, move) for move in line["moves"]])[-1]
        assert line["moves"]
        assert (game.status(end.view) is Status.WON) == (line["result"] == "won")
    assert " of 3 " in done.stderr


def test_solve_takes_a_position(spiderbot, tmp_path):
    (tmp_path / "p.txt").write_text(ONE_FROM_WINNING)
    assert spiderbot("solve", "--position", "p.txt").stdout.splitlines()[1] == "1 2 3"
