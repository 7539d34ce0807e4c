"""The settings, `doctor`, the bot's own process, and a real Caddy in front of it."""

import asyncio
import os
import shutil
import socket
import ssl
from contextlib import asynccontextmanager

import aiohttp
import psutil
import pytest

from bot.settings import Settings, SettingsProblem, settings_from
from bot.table.checkup import examine_table
from bot.table.server import COOKIE, serve_table
from tests.loopback.fake_discord import FakeDiscord
from tests.support.player import Player
from tests.support.process import ROOT, BotProcess
from tests.support.service import ONE_FROM_WINNING, practise
from tests.table.rig import ADA, Client, free_port, serving, trade
from tests.table.tab import CHROMIUM, Tab, chromium


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("https://Example.org:443", "https://example.org/"),
        ("https://example.org:8443/a/table/", "https://example.org:8443/a/table/"),
        ("https://bücher.example/t", "https://xn--bcher-kva.example/t/"),
        ("http://localhost:8080", "http://localhost:8080/"),
        ("http://[::1]:8080/t", "http://[::1]:8080/t/"),
        *((url, None) for url in ("http://example.org", "example.org", "https://", "https://a.org:x")),
        *((f"https://a.org/{path}", None) for path in ("?a=1", "#a", "{x}", "../t", "a b", "/t")),
        ("https://user:secret@a.org", None),
    ],
)
def test_the_address_is_https_or_loopback_and_is_read_as_a_browser_would(given, read):
    if read:
        assert settings_from({"TABLE_URL": given}).table_url == read
    else:
        with pytest.raises(SettingsProblem, match="TABLE_URL must be an address like https://"):
            settings_from({"TABLE_URL": given})


@pytest.mark.parametrize(
    ("given", "served"),
    [
        ({}, ("127.0.0.1", 8080)),
        ({"PORT": "5000"}, ("127.0.0.1", 5000)),
        ({"PORT": "5000", "DYNO": "web.1"}, ("0.0.0.0", 5000)),
        ({"PORT": "5000", "DYNO": "web.1", "TABLE_PORT": "81", "TABLE_HOST": "::1"}, ("::1", 81)),
    ],
)
def test_where_it_listens(given, served):
    settings = settings_from({"TABLE_URL": "https://example.org"}, given)
    assert (settings.table_host, settings.table_port) == served
    assert settings_from({"PORT": "no number"}).table_url is None


async def test_doctor_tells_a_table_that_works_from_each_way_of_failing(service):
    port = free_port()

    def at(url):
        return Settings(table_url=url, table_port=port)

    is_up, text = await examine_table(at("https://127.0.0.1"))
    assert not is_up and "isn't running" in text
    async with serving(service, port=port) as rig:
        assert (await examine_table(at(rig.url)))[0]
        rig.line.cut()
        with pytest.raises(SettingsProblem, match="doesn't lead there"):
            await examine_table(at(rig.url))
        with pytest.raises(SettingsProblem, match="Change TABLE_PORT"):
            await examine_table(at("http://127.0.0.1:1"))


async def test_a_port_in_use_is_one_line_for_the_host(service):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SettingsProblem, match="TABLE_PORT"):
        settings = Settings(table_url="http://localhost", table_port=taken.getsockname()[1])
        async with serve_table(settings, service, None):
            pass


def listening(bot):
    return [each.laddr.port for each in psutil.Process(bot.pid).net_connections() if each.status == "LISTEN"]


@pytest.mark.slow
async def test_the_bot_serves_it_only_when_asked_and_a_session_outlives_a_restart(tmp_path, service):
    """`service` is another process on the same database."""
    port = free_port()
    url, database = f"http://127.0.0.1:{port}/", f"sqlite:///{tmp_path}/s.db"
    async with (
        FakeDiscord() as fake,
        BotProcess(fake, tmp_path, DATABASE_URL=database, PORT=port, LOG_LEVEL="debug") as bot,
        aiohttp.ClientSession() as http,
    ):
        assert listening(bot) == []
        await bot.restart(TABLE_URL=url)
        assert listening(bot) == [port]
        link = (await Player(fake).slash("table")).button("Open the table")["url"]
        cookie = (await trade(http, link)).cookies[COOKIE].value
        table = await Client.join(http, url, cookie)
        await table.hear()
        await practise(service, ADA, ONE_FROM_WINNING)
        assert "practice" in (await table.hear(seconds=2))["state"]["title"]
        await table.move(0, 2)
        stopping = asyncio.create_task(bot.terminate())
        assert (await table.hear(), await stopping) == (aiohttp.WSCloseCode.SERVICE_RESTART, 0)
        await bot.start()
        assert (await (await Client.join(http, url, cookie)).hear())["state"]["moves"] == 1
        assert not any(text in bot.log for text in (link.partition("#")[2], cookie, "Traceback"))


@asynccontextmanager
async def caddy(folder, site, front):
    """With a certificate of its own authority, which it installs nowhere."""
    options = (
        "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    )
    (folder / "Caddyfile").write_text(f"{{\n{options}\n}}\n{site}")
    home = {name: str(folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
    with (folder / "caddy.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            "caddy", "run", cwd=folder, env=os.environ | home, stderr=log
        )
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    try:
        async with asyncio.timeout(20):
            while True:
                assert process.returncode is None, (folder / "caddy.log").read_text()
                try:
                    (await asyncio.open_connection("localhost", front, ssl=trusting))[1].close()
                    break
                except OSError:
                    await asyncio.sleep(0.1)
        yield
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@pytest.mark.slow
@pytest.mark.skipif(not (CHROMIUM and shutil.which("caddy")), reason="needs Chromium and Caddy")
@pytest.mark.parametrize("strips_the_prefix", [False, True])
async def test_the_manuals_caddyfile_leads_a_browser_to_a_win_over_https(
    service, tmp_path, strips_the_prefix
):
    front, port = free_port(), free_port()
    site = (ROOT / "docs/table.md").read_text("utf-8").split("```caddyfile\n")[1].partition("```")[0]
    if strips_the_prefix:
        site = "example.org {\nhandle_path /table/* {\nreverse_proxy 127.0.0.1:8080\n}\n}"
    site = site.replace("example.org {", f"localhost:{front} {{\nlog").replace("8080", str(port))
    await practise(service, ADA, ONE_FROM_WINNING)
    async with (
        serving(service, url=f"https://localhost:{front}/table", port=port) as rig,
        caddy(tmp_path, site, front),
        chromium() as browser,
    ):
        link = await rig.link()
        tab = await Tab.open(browser, link, ignore_https_errors=True)
        await tab.card("3♠, column 1").tap()
        await tab.says("You won")
        (cookie,) = await tab.page.context.cookies()
    log = (tmp_path / "caddy.log").read_text()
    assert cookie["secure"] and not tab.errors
    assert "/table/session" in log and link.partition("#")[2] not in log and cookie["value"] not in log
