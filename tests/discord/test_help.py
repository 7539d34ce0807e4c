"""/help."""

import textwrap

from patience.games import GAMES

TABS = ("Moves", "Advice", "Commands", "Rules")
PHONE_COLUMNS, PHONE_LINES = 40, 24


def lines_on_a_phone(text):
    return sum(len(textwrap.wrap(line, PHONE_COLUMNS)) or 1 for line in text.splitlines())


async def test_help_is_private_and_leads_with_what_a_newcomer_needs(ann):
    page = await ann.slash("help")
    lead, _, goal, *_ = page.text.splitlines()
    assert page.private and "/learn" in lead and "/new" in lead and "eight runs" in goal
    assert lines_on_a_phone(page.text) <= PHONE_LINES
    assert "`/move 3 7 2`" in (await ann.tap("Moves", page)).text
    assert "Deal late" in (await ann.tap("Advice", page)).text


async def test_each_game_has_its_pages_and_each_page_fits_a_phone(ann, fake):
    page = await ann.slash("help")
    for game in GAMES.values():
        turned, text = await ann.select(page, "Another game", game.title), ""
        for tab in TABS:
            turned = await ann.tap(tab, turned)
            assert turned.id == page.id and lines_on_a_phone(turned.text) <= PHONE_LINES, (game.key, tab)
            text += turned.text
        assert game.rules in text and game.scoring in text and game.advice in text
        assert all(f"/{name}" in text for name in fake.commands.keys() - {"help"})


async def test_help_says_what_the_buttons_and_their_colour_mean(ann):
    moves = await ann.tap("Moves", await ann.slash("help"))
    assert "Green" in moves.text and "Choose" in moves.text
