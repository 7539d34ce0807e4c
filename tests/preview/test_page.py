"""The real bot, played in a real Chromium. The tests share one browser and one preview."""

import asyncio
import json
import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from bot.opening import open_service
from bot.preview.standin.messages import blank_message
from bot.preview.standin.protocol import LOADING
from bot.settings import Settings
from patience.games import GAMES
from patience.text.notation import read_move
from tests.support.clock import Clock
from tests.support.preview import CHROMIUM, DESKTOP, PHONE, PreviewProcess, Screen, chromium
from tests.support.service import CASES, set_daily
from tests.support.thumb import next_label

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")]

HTML = "<img src=x onerror=alert(1)>"
SHOW = "message => import('./channel.js').then(m => m.show(message))"


async def make_dailies_easy(folder):
    """`1 2` wins the 1-suit daily, on each day that the tests can reach."""
    clock = Clock(datetime.now(UTC))
    async with open_service(
        Settings(database_url=f"sqlite:///{folder}/preview.db", solver_workers=0), clock
    ) as service:
        for _ in range(4):
            await set_daily(service)
            clock.advance(days=1)


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("preview")
    asyncio.run(make_dailies_easy(folder))
    with PreviewProcess(folder) as preview, chromium() as browser:
        yield browser, preview, []
    assert "bot/preview" not in preview.log  # as it would be in a traceback


@pytest.fixture
def visit(stage):
    """Gives a tab, new or reused. A script's error, or a request elsewhere, fails the test."""
    browser, preview, spare = stage
    screens = []

    def open_(player="Ada", place="general", size=DESKTOP):
        screens.append(screen := spare.pop() if spare else Screen(browser, preview.url, size))
        screen.page.set_viewport_size({"width": size[0], "height": size[1]})
        return screen.switch(player).switch(place)

    yield open_
    spare += screens
    for screen in screens:
        assert screen.errors == []
        assert [url for url in screen.requests if not url.startswith(preview.url)] == []


def board(screen):
    return screen.messages.get_by_role("img", name=re.compile(".")).last


def with_buttons(message, *labels):
    buttons = [{"type": 2, "style": 2, "label": label, "custom_id": label} for label in labels]
    return message | {"version": 0, "components": [{"type": 1, "components": buttons}]}


def test_a_first_visit_says_what_to_type_and_the_keyboard_completes_a_command(visit):
    screen = visit("Cleo", "DM", PHONE)
    page, box = screen.page, screen.box
    expect(page.get_by_text("Type /new below")).to_be_in_viewport()
    box.press_sequentially("/ne")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("/new")
    for keys, line in [
        ("", "/new "),
        ("ga", "/new game:"),
        ("fre", "/new game:FreeCell "),
        ("de", "/new game:FreeCell deal:"),
    ]:
        box.press_sequentially(keys)
        box.press("Tab")
        expect(box).to_have_value(line)
    box.press_sequentially("x")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("deal takes a whole number")
    screen.type("/new game:FreeCell deal:1")
    expect(board(screen)).to_have_attribute("alt", re.compile("^FreeCell"))
    assert board(screen).evaluate("picture => picture.naturalWidth") > 100
    assert page.evaluate("[...document.querySelectorAll('body, #scroller')].every(e => e.scrollWidth <= 360)")


def test_a_game_is_won_by_taps(visit):
    screen, game = visit("Dev", "DM").type("/new game:golf deal:1"), GAMES["golf"]
    case = next(
        case for case in json.loads((CASES / "other_wins.json").read_text()) if case["game"] == "golf"
    )
    state = game.numbered(1)
    for text in case["moves"]:
        move = read_move(game, text)
        labels = screen.last.get_by_role("button", disabled=False).all_text_contents()
        screen.tap(next_label(game, state.view, move, "", labels))
        state = game.apply(state, move)
    expect(screen.messages).to_have_count(1)
    expect(screen.last).to_contain_text(re.compile(r"\bw[oi]n\b", re.IGNORECASE))


def test_a_typed_move_replaces_the_board_and_both_outlive_a_reload(visit):
    screen = visit("Ben", "DM").type("/new game:spider4 deal:1")
    expect(board(screen)).to_have_attribute("alt", re.compile("deals left 5"))
    screen.type("/move deal")
    expect(screen.messages).to_have_count(1)
    screen.page.reload()
    expect(board(screen)).to_have_attribute("alt", re.compile("deals left 4"))
    expect(screen.messages).to_have_count(1)


def test_only_its_player_sees_a_refusal(visit):
    ada, ben = visit("Ada", "games"), visit("Ben", "games")
    ada.type("/new game:spider4 deal:1").type("/move 3 77").type("over to you")
    refusal = ada.messages.filter(has_text="no column 77")
    expect(refusal).to_contain_text("Only you can see this")
    for screen in (ben, ada.switch("Ben")):
        expect(screen.last).to_contain_text("over to you")
        expect(screen.messages.filter(has_text=re.compile("no column 77|Only you"))).to_have_count(0)
    ada.switch("Ada")
    refusal.get_by_role("button", name="Dismiss").click()
    expect(refusal).to_have_count(0)


def test_two_players_win_a_daily_and_are_on_its_leaderboard_and_in_the_next_days_post(visit):
    screen = visit().type("/server").choose("Games in the daily post", "Golf")
    for player, moves in (("Ben", ["1 3 2", "1 2", "3 2"]), ("Ada", ["1 2"])):
        screen.switch(player).type("/daily game:spider1")
        for move in moves:
            screen.type(f"/move {move}")
    screen.type("/leaderboard board:daily game:spider1")
    expect(screen.last).to_contain_text(re.compile("Ada.*Ben", re.DOTALL))
    screen.choose("Channel for the daily post", "#general").next_day()
    assert re.search("Ada.*Ben", screen.last.inner_text(), re.DOTALL)
    expect(screen.last.get_by_role("button", name="Golf")).to_be_visible()


def test_a_name_and_typed_text_that_hold_html_stay_text(visit):
    screen = visit("Cleo").set("Name", HTML).type(f"<b>hi</b> <@3> [x](javascript:alert(1)) {HTML}")
    expect(screen.last).to_contain_text(f"<b>hi</b> @{HTML} [x](javascript:alert(1)) {HTML}")
    expect(screen.type("/stats").last).to_contain_text(f"{HTML} used /stats")
    expect(screen.page.get_by_role("radio", name=HTML)).to_be_checked()
    expect(screen.page.locator("img[src=x], #log b, #log a[href^=javascript]")).to_have_count(0)
    screen.set("Name", "Cleo")


def test_markdown_becomes_elements(visit):
    later = int((datetime.now(UTC) + timedelta(days=400)).timestamp())
    cases = {
        "**a *b* c** __d__ ~~e~~": "<strong>a <em>b</em> c</strong> <u>d</u> <s>e</s>",
        r"\*\*a\*\* snake_case_name 2 * 3 * 4": "**a** snake_case_name 2 * 3 * 4",
        "`**a**` b\n```text\n<1>\n```\nc": "<code>**a**</code> b\n<pre>&lt;1&gt;</pre>c",
        "a\n-# b\n> c": 'a\n<div class="subtext">b</div><blockquote>c</blockquote>',
        "[a](<http://127.0.0.1/b>)": '<a href="http://127.0.0.1/b" target="_blank" rel="noreferrer">a</a>',
    }
    texts = {
        "<@2> <@&400> <#301> </new:5>": "@Ben @Regulars #games /new",
        "<t:0:D> <t:0:d>": "January 1, 1970 01/01/1970",
        f"<t:{later}:R>": "in 1 year",
        "1. a\n1. b": "1. a2. b",
    }
    render = "([texts, as]) => import('./markdown.js').then(m => texts.map(text => m.markdown(text)[as]))"
    page = visit().page
    assert page.evaluate(render, [list(cases), "innerHTML"]) == list(cases.values())
    assert page.evaluate(render, [list(texts), "textContent"]) == list(texts.values())


def test_thinking_gives_way_to_an_embed_with_a_link_and_a_role_menu(visit):
    screen = visit("Cleo", "games")
    message = blank_message(301, 200)
    screen.page.evaluate(SHOW, message | {"flags": LOADING})
    expect(screen.last).to_contain_text("spiderbot is thinking")
    elsewhere = {"url": "http://127.0.0.1:1/a.png"}
    embed = {"title": "T", "color": 255, "fields": [{"name": "N", "value": "**V**"}], "image": elsewhere}
    link = {"type": 2, "style": 5, "label": "Open"} | elsewhere
    roles = {"type": 6, "custom_id": "r", "placeholder": "Role", "default_values": [{"id": 401}]}
    rows = [{"type": 1, "components": [part]} for part in (link, roles)]
    screen.page.evaluate(SHOW, message | {"embeds": [embed], "components": rows})
    expect(screen.last.locator(".embed")).to_have_text("TNV")
    expect(screen.last.locator(".embed")).to_have_css("border-left-color", "rgb(0, 0, 255)")
    expect(screen.last.get_by_role("link", name="Open")).to_have_attribute("href", elsewhere["url"])
    expect(screen.last.get_by_role("combobox", name="Role")).to_have_value("401")
    expect(screen.last).not_to_contain_text("thinking")


@contextmanager
def delayed(screen, milliseconds):
    try:
        yield screen.set("Delay", str(milliseconds))
    finally:
        screen.settle().set("Delay", "0")


def test_a_message_takes_one_tap_at_a_time_and_its_picture_comes_after_its_buttons(visit):
    with delayed(visit("Ada", "DM").type("/new game:spider4 deal:1"), 1000) as screen:
        deal = screen.last.get_by_role("button", name="Deal")
        # All in one turn of the page's loop, so that no answer can come in between.
        seen = deal.evaluate(
            """deal => {
                const message = deal.closest("article");
                const states = () => [".row [aria-busy]", ".row button:not([aria-disabled])"]
                    .map(selector => message.querySelectorAll(selector).length);
                const before = states();
                deal.click();
                deal.click();
                return [before[1] > 0, states(), deal.ariaBusy];
            }"""
        )
        assert seen == [True, [1, 0], "true"]
        arrived = screen.page.wait_for_function(
            """() => {
                const message = [...document.querySelectorAll("#log article")].at(-1);
                const picture = message.querySelector(".picture img");
                return picture.alt.includes("deals left 4") && {pixels: picture.naturalWidth};
            }"""
        )
        assert arrived.json_value() == {"pixels": 0}
        assert board(screen.settle()).evaluate("picture => picture.naturalWidth") > 100
        expect(board(screen.type("/board"))).to_have_attribute("alt", re.compile("deals left 4"))


def test_an_edit_does_not_lift_the_lock(visit):
    screen = visit("Cleo", "games")
    before, after = (with_buttons(blank_message(301, 200), *labels) for labels in ("ab", "cd"))
    locked = screen.page.evaluate(
        """async ([before, after]) => {
            const {show} = await import("./channel.js");
            show(before);
            const buttons = () => [...document.querySelectorAll(`[data-message="${before.id}"] .button`)];
            buttons()[0].click();
            show({...after, id: before.id});
            return buttons().map(button => button.textContent + button.ariaDisabled);
        }""",
        [before, after],
    )
    assert locked == ["ctrue", "dtrue"]
    expect(screen.last.get_by_role("button", name="c", exact=True)).to_be_enabled()


def test_a_late_answer_shows_as_a_failure(visit):
    with delayed(visit("Ada", "DM"), 4000) as screen:
        expect(screen.type("/help").last.get_by_role("alert")).to_have_text("This interaction failed")


def test_a_phone_has_androids_sizes(visit):
    screen = visit("Cleo", "games", PHONE)
    screen.page.evaluate(SHOW, with_buttons(blank_message(301, 200), *"12345", "Restart"))
    assert screen.last.locator(".body").bounding_box()["width"] == 284
    *keys, long = (button.bounding_box() for button in screen.last.locator(".button").all())
    assert {key["width"] for key in keys} == {52} and keys[1]["x"] - keys[0]["x"] == 60
    assert keys[0]["y"] == keys[3]["y"] < keys[4]["y"]
    label = screen.last.locator(".button").last.evaluate(
        "b => { const r = new Range(); r.selectNodeContents(b); return r.getBoundingClientRect().width }"
    )
    assert long["width"] == pytest.approx(label + 32, abs=0.1)


@pytest.mark.parametrize(
    ("device", "size", "shown"),
    [
        (DESKTOP, (815, 770), (370, 350)),
        (DESKTOP, (1100, 400), (550, 200)),
        (DESKTOP, (100, 50), (100, 50)),
        (PHONE, (142, 100), (284, 200)),
        (PHONE, (500, 1000), (200, 400)),
    ],
)
def test_a_picture_is_scaled_as_in_discords_apps(visit, device, size, shown):
    screen, file = visit("Cleo", "games", device), BytesIO()
    Image.new("L", size).save(file, "PNG")
    url = f"/sized-{size[0]}.png"
    screen.page.route(f"**{url}", lambda route: route.fulfill(body=file.getvalue(), content_type="image/png"))
    picture = {"url": url, "filename": "a.png", "width": size[0], "height": size[1]}
    screen.page.evaluate(SHOW, blank_message(301, 200) | {"attachments": [picture]})
    box = board(screen.settle()).bounding_box()
    assert (box["width"], box["height"]) == pytest.approx(shown, abs=1)


def test_a_command_link_fills_the_message_box_if_its_id_is_right(visit):
    screen = visit("Cleo", "games")
    commands = screen.page.evaluate("import('./state.js').then(m => m.world.commands)")
    ids = {command["name"]: command["id"] for command in commands}
    text = f"</daily:{ids['daily']}> </new:{ids['daily']}>"
    screen.page.evaluate(SHOW, blank_message(301, 200) | {"content": text})
    expect(screen.last.get_by_role("button")).to_have_text(["/daily"])
    screen.last.get_by_role("button").click()
    expect(screen.box).to_have_value("/daily ")
    expect(screen.box).to_be_focused()
    screen.box.fill("")
