"""`spiderbot preview` as a host runs it, heard through the page's socket."""

import itertools
import os
import signal
import socket
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import psutil
import pytest
import yarl

from tests.support.preview import PreviewProcess

SLASH = {"op": "slash", "channel": 300, "locale": "en-US"}


class Page:
    def __init__(self, socket):
        self.socket, self.events, self._refs = socket, [], itertools.count()

    async def order(self, **order):
        await self.socket.send_json(order | {"ref": next(self._refs)})
        return await self.hear("done")

    async def hear(self, op):
        while True:
            self.events.append(event := await self.socket.receive_json())
            if event["op"] == op:
                return event

    def last(self, op):
        return next(event[op] for event in reversed(self.events) if event["op"] == op)

    async def board(self, name, **options):
        self.events.clear()
        assert (await self.order(**SLASH, name=name, options=options))["ok"]
        while not self.last("message")["attachments"]:
            await self.hear("message")
        return self.last("message")["attachments"][0]["description"]


@asynccontextmanager
async def opened(preview):
    async with aiohttp.ClientSession() as http, http.ws_connect(preview.url + "socket") as socket:
        page = Page(socket)
        await page.order(op="watch", player=1)
        yield page


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    """In a folder whose .env can't be read, with the real bot's settings in the environment."""
    folder = tmp_path_factory.mktemp("preview")
    (folder / ".env").write_text("this line would stop the real bot\n")
    real = {"DISCORD_TOKEN": "not a token", "DATABASE_URL": f"sqlite:///{folder}/real.db"}
    with PreviewProcess(folder, **real) as preview:
        yield preview


async def test_it_keeps_to_its_own_database_and_to_loopback(preview):
    async with opened(preview) as page:
        assert (await page.board("new", game="golf", deal=1)).startswith("Golf")
    assert [file.name for file in preview.folder.glob("*.db")] == ["preview.db"]
    connections = psutil.Process(preview.process.pid).net_connections()
    assert {end.ip for one in connections for end in (one.laddr, one.raddr) if end} == {"127.0.0.1"}


async def test_each_of_its_ports_refuses_another_host_or_origin(preview):
    connections = psutil.Process(preview.process.pid).net_connections()
    ports = [one.laddr.port for one in connections if one.status == psutil.CONN_LISTEN]
    assert len(ports) == 3  # the page's, the stand-in's and the live table's
    async with aiohttp.ClientSession() as http:
        # The table's page is the same for everyone. Its socket is what checks the origin.
        for port in list(ports):
            async with http.get(f"http://127.0.0.1:{port}/") as response:
                if 'id="greeting"' in await response.text():
                    ports.remove(port)
        assert len(ports) == 2
        for port, path in itertools.product(ports, ["", "socket", "gateway", "files/1"]):
            hosts = [f"other.test:{port}", f"127.0.0.1.other.test:{port}", "127.0.0.1:1"]
            origins = ["http://other.test", "null", "http://127.0.0.1:1"]
            for headers in [{"Host": host} for host in hosts] + [{"Origin": origin} for origin in origins]:
                async with http.get(f"http://127.0.0.1:{port}/{path}", headers=headers) as response:
                    assert response.status == 403, (path, headers)
        own = f"localhost:{yarl.URL(preview.url).port}"
        async with http.get(preview.url, headers={"Host": own, "Origin": f"http://{own}"}) as response:
            assert "spiderbot preview" in await response.text()
        async with http.get(yarl.URL(preview.url + "..%2Fsite.py", encoded=True)) as response:
            assert response.status == 404


@pytest.mark.parametrize(
    "order",
    [
        SLASH | {"name": "nothing", "options": {}},
        SLASH | {"name": "new", "options": {"nothing": 1}},
        SLASH | {"name": "new", "options": {"deal": "x"}},
        SLASH | {"name": "move", "options": {}},
        {"op": "click", "locale": "de", "message": "1", "version": 1, "custom_id": "x"},
        {"op": "dismiss", "message": "1"},
    ],
)
async def test_what_discords_app_would_not_send_is_refused_with_its_reason(preview, order):
    async with opened(preview) as page:
        outcome = await page.order(**order)
    assert not outcome["ok"] and outcome["why"]
    assert "Traceback" not in preview.log


@pytest.mark.slow
def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        preview = PreviewProcess(tmp_path, port=port)
        done = subprocess.run(preview.command, env=preview.environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"Port {port} is in use" in done.stderr and "--port" in done.stderr


@pytest.mark.slow
async def test_ctrl_c_leaves_no_process_and_a_restart_keeps_the_game_the_day_and_the_names(tmp_path):
    with PreviewProcess(tmp_path, solver=True) as preview:
        async with opened(preview) as page:
            await page.order(op="next_day")
            await page.order(op="change", name="Zoë")
            await page.board("new", game="spider4", deal=1)
            before = await page.board("deal")
            workers = psutil.Process(preview.process.pid).children(recursive=True)
            os.killpg(preview.process.pid, signal.SIGINT)
            assert preview.process.wait(60) == 0
        assert workers and not psutil.wait_procs(workers, 10)[1]
        assert "Traceback" not in preview.log
    with PreviewProcess(tmp_path, port=yarl.URL(preview.url).port) as preview:
        async with opened(preview) as page:
            world = page.last("world")
            assert (world["hoursAhead"], world["players"][0]["name"]) == (24, "Zoë")
            assert (await page.board("board")).partition("\n")[0] == before.partition("\n")[0]
