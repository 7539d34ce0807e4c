"""Other programs' files and moves, played in the terminal."""

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.support.playing import cases


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.logs.configure", lambda *_: None)

    def run(*options, typed, command="play"):
        settings = {"DATABASE_URL": f"sqlite:///{tmp_path}/play.db", "SOLVER_WORKERS": "0"}
        done = CliRunner().invoke(app, [command, *options], "".join(f"{line}\n" for line in typed), settings)
        assert done.exit_code == 0, done.output
        return done.output

    return run


@pytest.mark.parametrize(
    "case", cases("from_elsewhere.json") + cases("positions.json"), ids=lambda case: case["name"]
)
def test_a_case_from_elsewhere_has_its_right_result(play, tmp_path, case):
    (tmp_path / "board").write_text(case["file"], "utf-8")
    options = ["--position", "board", *(["--game", case["game"]] if "game" in case else [])]
    output = play(*options, typed=case["typed"], command=case.get("command", "play"))
    assert [text for text in case.get("never", ()) if text in output] == []
    assert [text for text in case["shows"] if text not in output] == []


@pytest.mark.parametrize("line_break", [" ", "\n"])
def test_a_published_solution_wins_in_one_line_or_as_it_was_printed(play, line_break):
    solution = cases("freecell_solver.json")[0]["solution"].replace("\n", line_break)
    before_the_win, won, _ = play("--game", "freecell", "--deal", "#1", typed=[solution]).partition("You won")
    assert won and "refused" not in before_the_win


def test_words_whose_cards_are_all_home_change_nothing(play, tmp_path):
    (tmp_path / "board").write_text(
        "game: freecell\n1: 3H 2H AH KH\n2: QH JH 10H 9H 8H 7H 6H 5H 4H\n3: 4C 5C 6C 7C 8C 9C 10C JC QC KC"
    )
    output = play("--position", "board", typed=["3a 3b 1c", "1h 1h 1h"])
    assert "Those cards are home already." in output
