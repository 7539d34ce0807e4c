"""Start-up either works, or stops with one line that says what to fix."""

import asyncio
import json
import shutil
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress

import pytest
import yarl
from aiohttp.test_utils import unused_port

from bot.preview.standin.protocol import TOKEN
from tests.data.command_line import spiderbot
from tests.data.stores import sql, start_and_stop
from tests.loopback.fake_discord import FakeDiscord
from tests.support.postgres import postgres_url
from tests.support.process import BotProcess

TLS_REQUEST = (8).to_bytes(4) + (80877103).to_bytes(4)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("DISCORD_TOKEN", None, "DISCORD_TOKEN is not set"),
        ("DISCORD_TOKEN", "hunter2", "rejected DISCORD_TOKEN"),
        ("DYNO", "worker.1", "heroku-postgresql"),
        ("SOLVER_WORKERS", "two", "SOLVER_WORKERS must be"),
        # Not even root can write to a folder as though it were a file.
        ("DATABASE_URL", "sqlite:///.", "a file that this user can write"),
        ("DATABASE_URL", "postgres://u:hunter2@127.0.0.1:PORT/db", "a running server"),
    ],
)
@pytest.mark.slow
async def test_each_fault_stops_it_with_one_line_and_exit_2(tmp_path, name, value, said):
    ran = await spiderbot(tmp_path, "run", **{name: value and value.replace("PORT", str(unused_port()))})
    assert ran.refused(said), ran
    assert "hunter2" not in ran.output


@pytest.mark.slow
async def test_it_runs_from_a_windows_env_file_and_warns_of_a_near_miss(tmp_path):
    lines = [
        f'DISCORD_TOKEN = "{TOKEN}" ',
        "DATABASE_URL='sqlite:///my games/s.db'",
        "SOLVER_WORKER=2",
        "LOG_LEVL=x",
    ]
    (tmp_path / ".env").write_bytes("\r\n".join(lines).encode("utf-16"))
    unset = {"DISCORD_TOKEN": None, "DATABASE_URL": None}
    async with FakeDiscord() as fake, BotProcess(fake, tmp_path, ("bot",), **unset) as bot:
        assert (await (await fake.slash("new")).wait()).message["attachments"]
        assert "Did you mean LOG_LEVEL?" in bot.log
    assert (tmp_path / "my games/s.db").exists()


async def test_herokus_url_just_works_over_tls_and_the_log_is_json_with_no_secret(tmp_path):
    async with postgres_url() as direct, tls_only(direct, tmp_path) as url, FakeDiscord() as fake:
        settings = {"DYNO": "worker.1", "DATABASE_URL": url, "LOG_FORMAT": "json", "LOG_LEVEL": "debug"}
        async with BotProcess(fake, tmp_path, **settings) as bot:
            assert (await (await fake.slash("daily")).wait()).message["attachments"]
            assert await bot.terminate() == 0
        ((seed,),) = await sql(direct, "SELECT value FROM installation WHERE name = 'daily_seed'")
    assert "stopping" in [json.loads(line)["event"] for line in bot.log.splitlines()]
    assert not any(text in bot.log for text in (TOKEN, seed, url.password))


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=require",
        "sslmode=verify-ca&sslrootcert={}/cert.pem",
        "connect_timeout=9&channel_binding=require",
    ],
)
async def test_the_options_that_providers_put_in_a_url_are_taken(options, tmp_path):
    async with postgres_url() as direct, tls_only(direct, tmp_path) as url:
        await start_and_stop(f"{url}?{options.format(tmp_path)}")
        assert await sql(direct, "SELECT count(*) FROM games") == [(0,)]


@asynccontextmanager
async def tls_only(direct, folder):
    """The same database behind a port that, like Heroku's, refuses a connection without TLS."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=database -keyout key.pem -out cert.pem"
    await asyncio.to_thread(subprocess.run, make.split(), cwd=folder, check=True, capture_output=True)
    context, behind = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), yarl.URL(direct)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        if await reader.readexactly(len(TLS_REQUEST)) == TLS_REQUEST:
            writer.write(b"S")
            await writer.start_tls(context)
            from_server, to_server = await asyncio.open_connection(behind.host, behind.port or 5432)
            await asyncio.gather(pipe(reader, to_server), pipe(from_server, writer))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = (
            behind.with_scheme("postgres")
            .with_host("127.0.0.1")
            .with_port(server.sockets[0].getsockname()[1])
        )
        yield url.with_password(behind.password or "hunter2").with_query(None)
