"""A Python with no root certificates of its own takes the system's, and still trusts no other."""

import asyncio
import shutil
import ssl
import subprocess
import sys

import aiohttp
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from bot.discord.client import SpiderClient
from bot.discord.gateway.certificates import TrustingTheSystem

MAKE = (
    "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    " -keyout key.pem -out cert.pem"
)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="needs Linux and openssl")
async def test_a_server_is_reached_only_if_the_system_trusts_it(tmp_path, monkeypatch):
    await asyncio.to_thread(subprocess.run, MAKE.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "nothing"))
    server = Server(web.Application())
    await server.start_server(ssl=context)

    async def status(system_store):
        monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", system_store)
        async with aiohttp.ClientSession(
            connector=TrustingTheSystem(intents=discord.Intents.none()).http.connector
        ) as session:
            return (await session.get(server.make_url("/"))).status

    try:
        assert await status([str(tmp_path / "cert.pem")]) == 404
        with pytest.raises(aiohttp.ClientConnectorCertificateError):
            await status([])
    finally:
        await server.close()
    assert issubclass(SpiderClient, TrustingTheSystem)
