"""Settings, however a host writes them down."""

import os
import re

import pytest

from bot.settings import Settings, SettingsProblem, likely_slips, load_settings
from tests.support.process import ROOT

NAMES = [name.upper() for name in Settings.model_fields]
PLAIN = "DISCORD_TOKEN=abc.DEF-1_2\nSOLVER_WORKERS=3\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load a .env file with this content, in an environment of just these variables."""
    monkeypatch.chdir(tmp_path)

    def load(content="", **environment):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.setattr(os, "environ", environment)
        return load_settings()

    return load


def test_nothing_has_to_be_set_and_monitoring_is_off_and_private(load, tmp_path):
    settings = load(XDG_DATA_HOME=str(tmp_path))
    assert (settings.discord_token, settings.solver_workers, settings.actions_per_second) == (None, 1, 10)
    assert (settings.metrics_port, settings.metrics_host) == (None, "127.0.0.1")
    assert re.fullmatch(r"sqlite:///.+spiderbot.spiderbot\.db", settings.database_url.get_secret_value())


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16")),
        ("\ufeff" + PLAIN).encode("utf-16-be"),
        ("# für Jörg\n" + PLAIN).encode("cp1252"),
        PLAIN.replace("\n", "\r") + "\x1a",
        PLAIN.replace("\nS", "\n\ufeffS").strip(),
        PLAIN.replace("=", " = "),
        PLAIN.replace("=", "\xa0=\u200b"),
        PLAIN.replace("\n", "  # a note\n\n\t"),
        *(PLAIN.replace("=", f"={left}").replace("\n", f"{right} \n") for left, right in ('""', "''", "“”")),
        "export discord_token=' Bot abc.DEF-1_2 '\nexport Solver_Workers=3",
        "set DISCORD_TOKEN=abc.DEF-1_2\n$env:SOLVER_WORKERS = '3'",
        '"DISCORD_TOKEN=abc.DEF-1_2" \r\n"SOLVER_WORKERS=3" \r\n',  # cmd's echo keeps the quotes
        "DISCORD_TOKEN=\nSHARD_COUNT=  # later\nOTHER=1\n" + PLAIN,
    ],
)
def test_every_way_of_saving_the_file_means_the_same(load, content):
    assert load(content) == load(PLAIN)
    assert load(content).discord_token.get_secret_value() == "abc.DEF-1_2"


@pytest.mark.parametrize(
    ("content", "line"),
    [
        *((PLAIN.encode(name), 1) for name in ("utf-16-le", "utf-16-be", "utf-32")),
        ((PLAIN + "DAILY_SEED=a#Jörg").encode("cp1252"), 3),
        (PLAIN.encode() + "LOG_LEVEL=info\r\n".encode("utf-16-le"), 3),  # PowerShell's >>
    ],
)
def test_a_line_in_another_encoding_is_named_with_the_fix(load, content, line):
    with pytest.raises(SettingsProblem, match=rf"^Can't read \.env: line {line} isn't UTF-8, so save"):
        load(content)


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize("url", [r"sqlite:///C:\new folder\test.db", "postgres://u:a${B}#c=d@host/name"])
def test_backslashes_spaces_and_signs_in_a_value_are_kept(load, quote, url):
    assert load(f"DATABASE_URL={quote}{url}{quote}").database_url.get_secret_value() == url


def test_the_environment_wins_unless_it_is_empty_and_may_have_quotes_left_in(load):
    assert load(PLAIN, SOLVER_WORKERS='"5"\r').solver_workers == 5
    assert load(PLAIN, SOLVER_WORKERS="").solver_workers == 3


@pytest.mark.parametrize("text", ["0,1,2", "0-2", "[2, 1, 0]", "0 1 - 2"])
def test_shard_ids_are_a_list_or_a_range(load, text):
    assert load(SHARD_COUNT="4", SHARD_IDS=text).shard_ids == (0, 1, 2)


@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN=two words",
        "DISCORD_TOKEN=töken",
        "SOLVER_WORKERS=many",
        "SOLVER_WORKERS=-7",
        "ACTIONS_PER_SECOND=nan",
        "ACTIONS_PER_SECOND=2,5",
        "SHARD_COUNT=0.5",
        "SHARD_IDS=7",
        "SHARD_IDS=3-2",
        "METRICS_PORT=99999",
        "METRICS_HOST=http://localhost",
        "LOG_LEVEL=loud",
        "LOG_FORMAT=xml",
    ],
)
def test_a_bad_value_is_named_in_one_line_and_never_quoted(load, line):
    name, value = line.split("=")
    with pytest.raises(SettingsProblem, match=f"^{name} [^\n]+$") as caught:
        load(line)
    assert value not in str(caught.value)


@pytest.mark.parametrize("line", ["hunter2", "DISCORD_TOKEN: hunter2", 'DISCORD_TOKEN="hunter2'])
def test_a_line_that_is_no_setting_is_given_by_its_number(load, line):
    with pytest.raises(SettingsProblem, match=r"^Line 3 of \.env must look like NAME=value\.$"):
        load(f'LOG_LEVEL=info\n\n{line}\nDAILY_SEED="x"\n')


@pytest.mark.parametrize(
    ("name", "meant"),
    [("DISCORD_TOKN", "DISCORD_TOKEN"), ("BOT_TOKEN", "DISCORD_TOKEN"), ("database-uri", "DATABASE_URL")],
)
def test_a_near_miss_is_pointed_out_unless_the_setting_is_there_too(load, name, meant):
    load(f"{name}=hunter2")
    assert likely_slips() == [f"{name} is not a setting. Did you mean {meant}?"]
    load(f"{name}=hunter2", **{meant: "x"})
    assert likely_slips() == []


def test_other_programs_variables_pass_but_a_file_that_notepad_renamed_does_not(load, tmp_path):
    load(PLAIN, TOKEN="x", NPM_LOG_LEVEL="x", DATABASE_HOST="x", LOGNAME="x")
    assert likely_slips() == []
    (tmp_path / ".env").rename(".env.txt")
    assert likely_slips() == [".env.txt is not read. Rename it to .env."]


@pytest.mark.parametrize(
    "url", ["postgres://u:p%40ss@host/name", "postgres://u@host/name?password=p%40ss&a=b"]
)
def test_the_secrets_include_the_database_password_in_both_spellings(load, url):
    settings = load(DISCORD_TOKEN="tok-en", DAILY_SEED="se-ed", DATABASE_URL=url)
    assert set(settings.secrets()) == {"tok-en", "se-ed", "p%40ss", "p@ss"}
    assert not any(secret in repr(settings) for secret in settings.secrets())


def test_the_example_file_explains_every_setting_and_its_values_are_valid(load):
    example = (ROOT / ".env.example").read_text()
    assert re.findall(r"(?m)^# .+\n#?([A-Z_]+)=", example) == NAMES
    assert load(example) == load("")
    assert load(re.sub(r"(?m)^#(?=\w)", "", example)).metrics_port


def test_the_manual_lists_every_setting():
    assert re.findall(r"(?m)^\| `([A-Z_]+)` \|", (ROOT / "docs/hosting.md").read_text("utf-8")) == NAMES
