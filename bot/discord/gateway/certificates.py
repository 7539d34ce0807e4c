"""Which certificates the connection to Discord trusts."""

import ssl
from typing import Any

import aiohttp
import discord
import truststore


class TrustingTheSystem(discord.Client):
    """python.org's build for macOS has no root certificates of its own, so it could reach nothing."""

    def __init__(self, **options: Any) -> None:
        # Where OpenSSL has a file of them, truststore would only read it again for every connection.
        if not ssl.get_default_verify_paths().cafile:
            context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            options["connector"] = aiohttp.TCPConnector(limit=0, ssl=context)
        super().__init__(**options)
