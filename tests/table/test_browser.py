"""The page in a real Chromium, against the real server."""

import asyncio
import re
from dataclasses import replace

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.core.lobby import NewGame
from bot.table.choices import choices
from patience.cards import card_name
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.session import replay
from patience.state import DEAL, Move, Status
from tests.support import service as shortcuts
from tests.support.clock import Clock
from tests.support.migrated import sqlite_url
from tests.support.playing import every_game, sample, winning_line
from tests.support.service import ONE_FROM_WINNING, THREE_RUNS_LEFT, running_service
from tests.table.rig import ADA, serving
from tests.table.tab import CHROMIUM, Tab, chromium

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium"),
    pytest.mark.asyncio(loop_scope="module"),
]
in_the_browsers_loop = pytest_asyncio.fixture(loop_scope="module")
STILL = {"reduced_motion": "reduce"}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@in_the_browsers_loop
async def service(tmp_path):
    await sqlite_url(tmp_path / "s.db")
    async with running_service("sqlite", tmp_path, Clock()) as service:
        yield service


@in_the_browsers_loop
async def rig(service):
    async with serving(service) as rig:
        yield rig


@in_the_browsers_loop
async def sit(browser, rig):
    """Opens a table: at a position's text, a `NewGame`, or the current game. It must raise no error."""
    tabs = []

    async def sit(game=None, actor=ADA, locale="en", **options):
        if isinstance(game, str):
            await shortcuts.practise(rig.service, actor, game)
        elif game:
            await rig.service.lobby.new(actor, replace(game, without_asking=True))
        tabs.append(await Tab.open(browser, await rig.link(actor, locale), **options))
        return tabs[-1]

    yield sit
    for tab in tabs:
        await tab.page.context.close()
        assert not tab.errors
        assert all(url.startswith((rig.url, "data:")) for url in tab.requests)


def names(game, view):
    """Of the cards that must show: all in a column, and the top one elsewhere."""
    return {
        f"{card_name(card)}, {place.title}"
        for place, pile in zip(game.places, view.piles, strict=True)
        for card in (pile.cards if place.kind == "column" else pile.cards[-1:])
    }


async def assert_agrees(tab, rig):
    saved = await rig.stored()
    every = {
        f"{card_name(c)}, {p.title}"
        for p, pile in zip(saved.game.places, saved.session.view.piles, strict=True)
        for c in pile.cards
    }
    assert names(saved.game, saved.session.view) <= await (await tab.rest()).cards() <= every
    return saved


def best_moves(game, view):
    return [Move(*choice[:3]) for choice in choices(game, view) if choice.is_best]


async def test_spider_is_won_by_taps(sit, rig):
    """Where the recorded win passes over a card's best move, a long press offers its targets."""
    game = GAMES["spider1"]
    start, moves = winning_line(game)
    tab = await sit(NewGame(game.key, position=start), **STILL)
    for state, move in zip(replay(game, start, moves), moves, strict=False):
        lead, view = tab.lead_of(game, state.view, move), state.view
        if move == DEAL or move in best_moves(game, view):
            await lead.tap()
        else:
            await lead.click(delay=620)
            await tab.target_of(game, view, move).tap()
        # The next tap's best target may be the card that this one turns.
        await tab.answered()
        assert (await rig.stored()).session.view == game.apply(state, move).view
    await tab.says("You won")
    saved = await assert_agrees(tab, rig)
    assert (saved.status, saved.session.actions) == (Status.WON, len(moves))


async def test_klondike_is_won_by_dragging(sit, rig):
    game = GAMES["klondike1"]
    start, moves = winning_line(game)
    tab = await sit(NewGame(game.key, position=start), size=(900, 700), **STILL)
    for state, move in zip(replay(game, start, moves), moves, strict=False):
        if move == DEAL:
            await tab.button("Deal").click()
        else:
            await tab.drag(tab.lead_of(game, state.view, move), tab.target_of(game, state.view, move))
        await tab.answered()
    await tab.says("You won")
    assert (await assert_agrees(tab, rig)).session.actions == len(moves)


@every_game
async def test_a_move_is_played_and_taken_back_in_every_game_and_every_card_is_on_every_screen(
    sit, rig, game
):
    state = next(state for state in sample(game)[3:] if best_moves(game, state.view))
    tab, move = await sit(NewGame(game.key, position=state)), best_moves(game, state.view)[0]
    await tab.lead_of(game, state.view, move).tap()
    await tab.rest()
    assert (await assert_agrees(tab, rig)).session.here.depth == 1
    await tab.button("Undo").tap()
    await tab.rest()
    assert (await assert_agrees(tab, rig)).session.view == state.view
    for width, height in ((320, 568), (568, 320), (1440, 900)):
        await tab.page.set_viewport_size({"width": width, "height": height})
        await tab.rest()
        corners = await tab.page.evaluate(
            """() => [...document.querySelectorAll("#board [role=button], nav button")]
                .map(each => each.getBoundingClientRect()).map(box => [box.left, box.right, box.top])"""
        )
        assert all(
            left >= 0 and right <= width + 0.5 and 0 <= top < height - 10 for left, right, top in corners
        )


@every_game
async def test_the_pages_guess_at_a_tap_is_the_servers_best_move(browser, rig, game):
    """It guesses while it waits. Only where room decides, as in FreeCell, may it guess a move too many."""
    await rig.service.lobby.new(ADA, NewGame(game.key))
    table, views = await rig.table(), [state.view for state in sample(game)]
    tab = await Tab.blank(browser)
    await tab.page.goto(rig.url)
    guessed = await tab.page.evaluate(
        """async ([setup, views]) => {
            const main = document.querySelector("script[type=module]").src;
            const { Position, unpack } = await import(new URL("position.js", main));
            const best = (piles, pile, at) => new Position(setup, null, null, piles).options(pile, at).best;
            return views.map(unpack).map(piles => piles.flatMap((cards, pile) => cards.map((_, at) =>
                [pile, best(piles, pile, at) ?? -1, cards.length - at])));
        }""",
        [table.setup, [[[pile.hidden, list(pile.cards)] for pile in view.piles] for view in views]],
    )
    await tab.page.context.close()
    for view, guesses in zip(views, guessed, strict=True):
        found, legal = {Move(*guess) for guess in guesses if guess[1] >= 0}, game.moves(view)
        best = {
            m for m in best_moves(game, view) if m in legal and game.places[m.source].kind != "foundation"
        }
        assert found >= best if game.key == "freecell" else found == best


async def test_moves_made_during_a_round_trip_show_at_once_and_are_played_in_order(sit, rig):
    tab = await sit(THREE_RUNS_LEFT, **STILL)
    rig.line.round_trip = 3
    await tab.card("2♠, column 4").tap()
    await tab.card("A♠, column 7").tap()
    await tab.button("Undo").tap()
    await tab.drag(tab.card("3♠, column 4"), tab.button("Column 9, empty"))
    await tab.card("2♠, column 7").tap()
    assert {"3♠, column 9", "2♠, column 9", "A♠, column 9"} <= await tab.cards()
    assert await tab.page.locator("#moves").text_content() == "0"
    await tab.rest()
    assert (await assert_agrees(tab, rig)).session.actions == 5


async def test_only_the_card_that_turns_waits_for_the_server(sit, rig):
    tab = await sit(NewGame("spider1", deal=1), **STILL)
    game, before = GAMES["spider1"], await tab.cards()
    view = game.numbered(1).view
    rig.line.round_trip = 1.5
    await tab.lead_of(game, view, best_moves(game, view)[0]).tap()
    assert (
        len(await tab.cards() - before) == 1 and await tab.page.locator("#board [role=button]").count() == 10
    )
    await tab.rest()
    assert await tab.page.locator("#board [role=button]").count() == 11


async def test_a_refused_move_glides_back_with_its_reason_and_what_was_built_on_it_too(sit, rig):
    """With its cells full, FreeCell has no room for a run, which the page can't know while it guesses."""
    tab = await sit(
        "game: freecell\n1: 6S KS 9H 8S\n2: 6H KH 10S\n3: 6D QS 7H\n4: 6C QH 7D JS\n5: QD 7C 8H\n"
        "6: QC 8D 9S\n7: JH 8C 9D JC\n8: JD 9C 10H 7S\n"
        "a: KD\nb: KC\nc: 10D\nd: 10C"
    )
    rig.line.round_trip = 2
    for name in ("7♠, column 8", "9♥, column 1", "7♥, column 3"):
        await tab.card(name).tap()
    assert {"9♥, column 2", "7♥, column 2"} <= await tab.cards()
    await tab.says("make room for only 1")
    assert (await assert_agrees(tab, rig)).session.actions == 1


async def test_a_drag_lights_its_targets_and_an_illegal_one_says_why(sit, rig):
    tab = await sit(ONE_FROM_WINNING)
    await tab.card("3♠, column 1").hover()
    await tab.page.mouse.down()
    await expect(tab.page.locator(".lit")).to_have_count(9)
    lit = await tab.page.locator(".lit").evaluate_all("all => all.map(each => each.ariaLabel)")
    assert sorted(lit) == sorted(["4♠, column 2", *(f"Column {n}, empty" for n in range(3, 11))])
    await tab.page.mouse.move(30, 500)
    await tab.page.mouse.up()
    await tab.drag(tab.card("A♠, column 1"), tab.card("4♠, column 2"))
    await tab.says("A♠ can't go on 4♠")
    assert (await assert_agrees(tab, rig)).revision == 0


async def test_a_double_click_plays_one_move(sit, rig):
    tab = await sit(THREE_RUNS_LEFT)
    await tab.card("A♠, column 4").dblclick(delay=40)
    await tab.rest()
    assert (await rig.stored()).revision == 1


@pytest.mark.parametrize("lost", ["the order", "the answer"])
async def test_after_a_dropped_connection_it_goes_on_and_plays_nothing_twice(sit, rig, lost):
    tab = await sit(NewGame("klondike3", deal=1), **STILL)
    if lost == "the order":
        rig.line.round_trip = 60
    rig.line.loses_answers = True
    await tab.button("Deal").tap()
    await asyncio.sleep(0.3)
    assert (await rig.stored()).revision == (lost == "the answer")
    rig.line.cut()
    await tab.says("Offline")
    await tab.button("Deal").tap()
    rig.line.round_trip, rig.line.is_down, rig.line.loses_answers = 0, False, False
    await expect(tab.page.get_by_text("Offline")).to_be_hidden()
    await tab.rest()
    assert (await assert_agrees(tab, rig)).session.here.deals == 2


async def test_undo_is_instant_after_a_reload_and_a_move_in_chat_shows_within_two_seconds(sit, rig):
    tab = await sit(THREE_RUNS_LEFT, **STILL)
    await rig.service.play.typed(ADA, "4 7 1", ENGLISH)
    await expect(tab.card("A♠, column 7")).to_be_visible(timeout=2000)
    await tab.page.reload()
    await tab.rest()
    rig.line.round_trip = 60
    await tab.button("Undo").tap()
    assert "A♠, column 4" in await tab.cards()


async def test_a_spent_link_says_how_to_get_another_but_not_to_the_browser_that_spent_it(browser, rig):
    await shortcuts.practise(rig.service, ADA, ONE_FROM_WINNING)
    link = await rig.link()
    first, second = await Tab.open(browser, link), await Tab.blank(browser)
    assert first.page.url == rig.url and not any(link.partition("#")[2] in url for url in first.requests)
    await second.page.goto(link)
    await second.says("Type /table in Discord")
    await first.page.goto("about:blank")
    await first.page.goto(link)
    await expect(first.card("3♠, column 1")).to_be_visible()
    await rig.service.table_sessions.end_all(ADA.player)
    await first.says("Type /table in Discord")
    await expect(first.card("3♠, column 1")).to_be_hidden()
    await asyncio.gather(first.page.context.close(), second.page.context.close())


async def test_it_is_played_by_keyboard_and_read_in_order(sit, rig):
    tab = await sit(ONE_FROM_WINNING)
    keys, focused = tab.page.keyboard, tab.page.locator(":focus")
    for key in ("Tab", "ArrowDown", "Space", "ArrowRight"):
        await keys.press(key)
    await expect(focused).to_have_accessible_name("Column 4, empty")
    await expect(tab.page.get_by_role("log")).to_contain_text("It can go to: column 3, column 4")
    await keys.press("Enter")
    await tab.rest()
    await asyncio.sleep(0.3)
    await expect(focused).to_have_accessible_name("A♠, column 4")
    read = re.findall(r'button "(.+?)"', await tab.page.locator("#board").aria_snapshot())
    assert read[10:15] == [
        "4♠, column 2",
        "Column 3, empty",
        "2♠, column 4",
        "A♠, column 4",
        "Column 5, empty",
    ]
    await keys.press("u")
    await tab.card("3♠, column 1").press("Enter")
    await tab.says("You won")


async def test_a_screen_readers_click_plays_and_it_hears_of_a_turned_card(sit, rig):
    tab, game = await sit(NewGame("spider1", deal=1)), GAMES["spider1"]
    move = best_moves(game, game.numbered(1).view)[0]
    await tab.lead_of(game, game.numbered(1).view, move).evaluate("card => card.click()")
    (turned,) = game.apply(game.numbered(1), move).view.piles[move.source].cards
    await expect(tab.page.get_by_role("log")).to_contain_text(
        f"{card_name(turned)}, column {move.source + 1}, face down"
    )


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_cards_glide_and_a_win_is_celebrated_unless_motion_is_reduced(sit, motion):
    tab = await sit(ONE_FROM_WINNING, reduced_motion=motion)
    await tab.page.evaluate(
        """() => { window.glides = 0; addEventListener("transitionrun", () => glides++) }"""
    )
    await tab.card("3♠, column 1").tap()
    await tab.says("You won")
    seen = await tab.page.evaluate(
        """() => [glides, document.querySelectorAll("#celebration .card").length]"""
    )
    assert all(seen) if motion == "no-preference" else not any(seen)


async def test_the_menu_starts_a_game_and_the_daily_and_resumes(sit, rig):
    await shortcuts.set_daily(rig.service)
    tab = await sit(THREE_RUNS_LEFT, **STILL)
    await tab.button("Hint").tap()
    await expect(tab.page.locator(".hinted").first).to_be_visible()
    await tab.button("Menu").tap()
    await tab.page.get_by_role("combobox", name="Game").select_option(label="Golf")
    await tab.button("New game").tap()
    await tab.button("Start new game").tap()
    for label, title in (("Today's daily", "daily"), ("Resume", "Golf")):
        await tab.rest()
        await tab.button("Menu").tap()
        await tab.button(label).tap()
        await expect(tab.page.get_by_role("heading")).to_contain_text(title)
    await assert_agrees(tab, rig)


async def test_it_has_the_players_deck_and_language(sit, rig):
    await rig.service.preferences.change(ADA.player, lambda player: replace(player, deck="high-contrast"))
    tab = await sit(ONE_FROM_WINNING, locale="de")
    await expect(tab.card("3♠, Spalte 1")).to_be_visible()
    felt = await tab.page.evaluate(
        """() => getComputedStyle(document.querySelector("main")).backgroundColor"""
    )
    assert (felt, await tab.page.locator("html").get_attribute("lang")) == ("rgb(24, 32, 44)", "de")
