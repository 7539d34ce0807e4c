"""Settings, from the environment or from `.env` in the working directory."""

import difflib
import io
import ipaddress
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator

from bot.textfiles import read_text

ENV_FILE = Path(".env")
MAX_ENV_BYTES = 100_000

_PASSWORD = re.compile(r"://[^:/]*:(.+)@|password=([^&]+)")
_SHELL_HABITS = re.compile(r'^[ \t]*(?:set +(?=\w)|\$env:|"(\w+=.*)"[ \t]*$)', re.IGNORECASE | re.MULTILINE)
"""`set NAME=`, `$env:NAME=`, and the quotes that cmd's echo leaves round a whole line."""
_HOST, _PATH = re.compile(r"[\w.:-]+"), re.compile(r"(/[\w~-][\w.~-]*)*/?", re.ASCII)
_QUOTES = "\"'“”„‘’«»"
_INVISIBLE = dict.fromkeys(map(ord, "\x1a\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
"""What comes along when text is copied from a web page or a chat, or joined by `copy` on Windows."""


class SettingsProblem(Exception):
    """One line that tells the host what to fix. It never quotes a value."""


def default_database_url() -> SecretStr:
    return SecretStr(f"sqlite:///{user_data_path('spiderbot', appauthor=False) / 'spiderbot.db'}")


class Settings(BaseModel):
    """Each description finishes the sentence "NAME must be …"."""

    discord_token: SecretStr | None = Field(
        default=None, description="the bot's token, with no space inside it"
    )
    database_url: SecretStr = Field(default_factory=default_database_url)
    daily_seed: SecretStr | None = None
    solver_workers: int = Field(default=1, ge=0, le=64, description="a whole number from 0 to 64")
    actions_per_second: float = Field(default=10, ge=0, le=10_000, description="a number; 0 means no limit")
    shard_count: int | None = Field(default=None, ge=1, description="a whole number from 1 up")
    shard_ids: tuple[int, ...] | None = Field(default=None, description="a list like 0,1 or 0-3")
    metrics_port: int | None = Field(default=None, ge=1, le=65535, description="a port from 1 to 65535")
    metrics_host: str = Field(
        default="127.0.0.1", pattern=r"^[\w.:%-]+$", description="an address like 0.0.0.0"
    )
    table_url: str | None = Field(
        default=None, description="an address like https://example.org/table (http:// only on this machine)"
    )
    table_port: int = Field(default=8080, ge=1, le=65535, description="a port from 1 to 65535")
    table_host: str = Field(
        default="127.0.0.1", pattern=r"^[\w.:%-]+$", description="an address like 0.0.0.0"
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="debug, info, warning or error"
    )
    log_format: Literal["text", "json"] = Field(default="text", description="text or json")

    @field_validator("discord_token", mode="before")
    @classmethod
    def _bare_token(cls, token: object) -> object:
        if isinstance(token, str):
            token = token.removeprefix("Bot ").strip()
            if not token.isascii() or not token.isprintable() or " " in token:
                raise ValueError
        return token

    @field_validator("table_url")
    @classmethod
    def _as_browsers_write_it(cls, url: str | None) -> str | None:
        """A browser's Origin is compared with it letter by letter. It ends in a slash."""
        if url is None:
            return None
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(host))
        is_plain = not (parts.query or parts.fragment or "@" in parts.netloc)
        if not (is_safe and is_plain and _HOST.fullmatch(host) and _PATH.fullmatch(parts.path)):
            raise ValueError
        port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
        return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}{parts.path.rstrip('/')}/"

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return "warning" if value.lower() == "warn" else value.lower()

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _ranges(cls, text: object) -> object:
        if not isinstance(text, str):
            return text
        ids: set[int] = set()
        for part in re.sub(r"\s*[-–]\s*", "-", text).strip("[]").replace(",", " ").split():
            first, _, last = part.partition("-")
            if not 0 <= int(first) <= int(last or first) < 100_000:
                raise ValueError
            ids.update(range(int(first), int(last or first) + 1))
        return tuple(sorted(ids)) or None

    @model_validator(mode="after")
    def _shards_fit(self) -> Self:
        if self.shard_ids and max(self.shard_ids) >= (self.shard_count or 0):
            raise SettingsProblem("SHARD_IDS needs SHARD_COUNT, and each id must be below it.")
        return self

    def secrets(self) -> list[str]:
        """What no log may show."""
        values = [secret.get_secret_value() for secret in (self.discord_token, self.daily_seed) if secret]
        for match in _PASSWORD.finditer(self.database_url.get_secret_value()):
            password = match[1] or match[2]
            values += {password, unquote(password)}
        return values


def load_settings(env_file: Path = ENV_FILE) -> Settings:
    """The environment wins over the file, and an empty value is no value."""
    return settings_from(_read_env_file(env_file), os.environ)


def settings_from(*sources: Mapping[str, str]) -> Settings:
    values: dict[str, str] = {}
    for source in sources:
        for name, value in source.items():
            if name.lower() in Settings.model_fields and (bare := _bare(value)):
                values[name.lower()] = bare
    if "table_url" in values:
        values = _hosts_defaults(sources) | values
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        wanted = Settings.model_fields[name].description or "plain text"
        raise SettingsProblem(
            f"{name.upper()} must be {wanted}. Fix it in .env or the environment."
        ) from None


def _hosts_defaults(sources: tuple[Mapping[str, str], ...]) -> dict[str, str]:
    """Heroku and its like give a web process its port in PORT. Heroku's router is on another machine."""
    given = {name: _bare(value) for source in sources for name, value in source.items() if value}
    port = {"table_port": given["PORT"]} if "PORT" in given else {}
    return port | ({"table_host": "0.0.0.0"} if "DYNO" in given else {})


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def likely_slips(env_file: Path = ENV_FILE) -> list[str]:
    """Warnings about what was probably meant as a setting, but is ignored."""
    names, in_file = [name.upper() for name in Settings.model_fields], _read_env_file(env_file)
    given = {name.upper() for name in (*in_file, *os.environ)}
    slips = []
    # The environment is full of other programs' names, so a match there has to be closer.
    for source, likeness in ((in_file, 0.8), (os.environ, 0.9)):
        for name in source:
            alias = source is in_file and name.upper() in ("TOKEN", "BOT_TOKEN")
            meant = (
                ["DISCORD_TOKEN"] if alias else difflib.get_close_matches(name.upper(), names, 1, likeness)
            )
            if meant and meant[0] not in given:
                slips.append(f"{name} is not a setting. Did you mean {meant[0]}?")
    if not env_file.exists() and (saved := env_file.with_name(f"{env_file.name}.txt")).exists():
        slips.append(f"{saved} is not read. Rename it to {env_file.name}.")
    return slips


def _bare(value: str) -> str:
    """Shells on Windows, Docker's --env-file and word processors leave the quotes in."""
    value = value.translate(_INVISIBLE).strip()
    quoted = len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES
    return value[1:-1].strip() if quoted else value


def _read_env_file(path: Path) -> dict[str, str]:
    try:
        text = read_text(path, MAX_ENV_BYTES).translate(_INVISIBLE) if path.is_file() else ""
    except (OSError, ValueError) as error:
        raise SettingsProblem(f"Can't read {path}: {error}.") from None
    # Backslashes are hidden from the parser, which would read C:\new as holding a line break.
    bindings = list(parse_stream(io.StringIO(_SHELL_HABITS.sub(r"\1", text).replace("\\", "\0"))))
    for key, value, (source, line), malformed in bindings:
        if malformed or (key and value is None):
            line += source.count("\n") - source.lstrip().count("\n")  # past the blank lines before it
            raise SettingsProblem(f"Line {line} of {path} must look like NAME=value.")
    return {key: value.replace("\0", "\\") for key, value, _, _ in bindings if key and value}
