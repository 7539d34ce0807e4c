"""The live table in a real Chromium, driven by roles and names."""

import re
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from patience.cards import card_name
from patience.state import DEAL

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = (360, 740)
WAIT_MS = 20_000

_AT_REST = """() => document.querySelector("#board").ariaBusy === "false"
    && document.querySelector("#art svg") && !document.querySelector(".travelling")
    && !document.getAnimations().some(a => a.effect.target.closest("#board"))"""
_CARDS = """() => [...document.querySelectorAll("#board [role=button]")].map(card => card.ariaLabel)"""


@asynccontextmanager
async def chromium():
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=CHROMIUM) as browser,
    ):
        yield browser


class Tab:
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(WAIT_MS)
        expect.set_options(timeout=WAIT_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    @classmethod
    async def blank(cls, browser, size=PHONE, **options):
        viewport = {"width": size[0], "height": size[1]}
        return cls(await browser.new_page(viewport=viewport, has_touch=True, **options))

    @classmethod
    async def open(cls, browser, link, size=PHONE, **options):
        tab = await cls.blank(browser, size, **options)
        await tab.page.goto(link)
        return await tab.rest()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, name):
        """By the start of its name, as in "7♠, column 3"."""
        return self.page.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(,|$)"))

    def lead_of(self, game, view, move):
        if move == DEAL:
            return self.button("Deal")
        card = view.piles[move.source].cards[-move.size]
        twins = view.piles[move.source].cards[-move.size :].count(card)
        return self.card(f"{card_name(card)}, {game.places[move.source].title}").nth(-twins)

    async def cards(self):
        """The names of those that show, in no order."""
        return {", ".join(name.split(", ")[:2]) for name in await self.page.evaluate(_CARDS)}

    async def answered(self):
        await self.page.wait_for_selector("#board[aria-busy=false]")

    async def rest(self):
        """Wait until every order is answered, and every card has landed and been put in reading order."""
        await self.page.wait_for_function(_AT_REST)
        await self.page.wait_for_timeout(60)
        await self.page.wait_for_function(_AT_REST)
        return self

    async def drag(self, card, onto):
        await card.hover()
        await self.page.mouse.down()
        box = await onto.bounding_box()
        await self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        await self.page.mouse.up()

    def target_of(self, game, view, move):
        """The top card of the move's target, or its empty place."""
        if cards := view.piles[move.target].cards:
            return self.card(f"{card_name(cards[-1])}, {game.places[move.target].title}").last
        return self.page.locator("#board .place").nth(move.target)

    async def says(self, text):
        await expect(self.page.get_by_text(text).first).to_be_visible()
