"""Hidden cards, links, sessions and the guards, against a server on loopback."""

import asyncio
import json
import logging
import sqlite3
from urllib.parse import urlsplit

import aiohttp
import pytest

from bot.core.lobby import NewGame
from bot.table.room import MAX_FOR_A_PLAYER
from bot.table.seat import Closing
from bot.table.server import COOKIE
from patience.games import GAMES
from patience.state import DEAL, State
from tests.support.playing import reshuffled
from tests.support.service import THREE_RUNS_LEFT
from tests.table.rig import ADA, BEN, origin_of, trade

both_engines = pytest.mark.parametrize("service", ["sqlite", "postgres"], indirect=True)
_HIDING = [game for game in GAMES.values() if game.hides_cards(game.numbered(1).view)]


@pytest.mark.parametrize(
    "game", [pytest.param(g, id=g.key, marks=[] if g.key == "spider4" else pytest.mark.slow) for g in _HIDING]
)
async def test_two_games_that_differ_only_in_hidden_cards_send_the_same_bytes(rig, game):
    """Both go through every order that turns no card, a reload included, and then through two that do."""
    start = game.numbered(7)
    script, states = [], [start]
    for _ in range(3):
        script.append(game.moves(states[-1].view)[-1 if len(script) == 1 else 0])
        states.append(game.apply(states[-1], script[-1]))
    # The cards that the script turns are kept, and all the others are shuffled.
    unseen = reshuffled(states[-1]).face_down
    twin = State(
        start.view, tuple(new + old[len(new) :] for new, old in zip(unseen, start.face_down, strict=True))
    )
    assert twin != start
    heard = []
    for actor, position in ((ADA, start), (BEN, twin)):
        await rig.service.lobby.new(actor, NewGame(game.key, position=position))
        table = await rig.table(actor=actor)
        for move in script:
            await (table.order("deal") if move == DEAL else table.move(*move))
        for source, (_, cards) in enumerate(table.state["piles"]):
            if cards:
                await table.move(source, source)
        for order in ("hint", "undo", "redo", "undo"):
            await table.order(order)
        reloaded = await rig.table(actor=actor)
        await reloaded.order(**(await reloaded.order("resign"))["question"]["yes"]["order"])
        said = "\n".join([*table.heard, *reloaded.heard])
        heard.append(
            said.replace(f"{actor.player}:{table.state['game']}", "").replace(table.state["game"], "")
        )
        await table.socket.close()
    assert heard[0].split(",") == heard[1].split(",")


async def test_a_deals_number_and_a_stock_that_was_turned_over_stay_on_the_server(rig):
    await rig.service.lobby.new(ADA, NewGame("klondike3", deal=1234567))
    table = await rig.table()
    while table.state["piles"][7][0]:
        await table.order("deal")
    await table.order("deal")
    assert table.state["piles"][7][0] and not table.state["piles"][8][1]
    assert (await rig.table()).state["past"] == {}
    assert "practice" in (await table.order("resign"))["question"]["text"]
    assert "1234567" not in "".join(table.heard).replace(",", "")


@both_engines
async def test_a_link_works_once_and_for_five_minutes(rig, clock):
    link, late = await rig.link(), await rig.link()
    answers = await asyncio.gather(*(trade(rig.http, link) for _ in range(4)))
    assert sorted(answer.status for answer in answers) == [204, 403, 403, 403]
    clock.advance(minutes=5)
    assert (await trade(rig.http, late)).status == 403


async def test_a_link_is_no_session_and_a_session_is_no_link(rig):
    secret, cookie = urlsplit(await rig.link()).fragment, await rig.cookie()
    assert await (await rig.join(secret)).hear() == Closing.SIGNED_OUT
    assert (await trade(rig.http, f"{rig.url}#{cookie}")).status == 403


async def test_no_secret_is_stored_or_logged_and_scripts_cannot_read_the_cookie(rig, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    link = await rig.link()
    cookie = (await trade(rig.http, link)).cookies[COOKIE]
    await (await rig.join(cookie.value)).hear()
    reader, writer = await asyncio.open_connection("127.0.0.1", rig.line.to_port)
    writer.write(f"GET /play/ HTTP/1.1\r\nCookie: {COOKIE}={cookie.value}\x01\r\n\r\n".encode())
    assert b" 400 " in await reader.readline()
    writer.close()
    stored = "".join(sqlite3.connect(tmp_path / "s.db").iterdump())
    for secret in (urlsplit(link).fragment, cookie.value):
        assert len(secret) > 40 and secret not in stored + caplog.text
    assert (cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, "Strict", "/play/")


@both_engines
@pytest.mark.parametrize("ending", ["expiry", "the button", "forget"])
async def test_a_session_ends_and_its_open_table_closes(rig, clock, ending):
    cookie, unused, other = await rig.cookie(), await rig.link(), await rig.table(actor=BEN)
    table = await rig.join(cookie)
    await table.hear()
    if ending == "expiry":
        clock.advance(days=30)
    else:
        end = rig.service.table_sessions.end_all if ending == "the button" else rig.service.preferences.forget
        await end(ADA.player)
        assert "state" in await other.order("new")
    assert await table.hear() == Closing.SIGNED_OUT
    assert await (await rig.join(cookie)).hear() == Closing.SIGNED_OUT
    assert (await trade(rig.http, unused)).status == 403


async def test_a_player_keeps_only_their_newest_sessions(rig, clock):
    cookies = []
    for _ in range(11):
        cookies.append(await rig.cookie())
        clock.advance(seconds=1)
    assert await (await rig.join(cookies[0])).hear() == Closing.SIGNED_OUT
    assert "greeting" in await (await rig.join(cookies[1])).hear()


async def test_a_session_reaches_no_other_game_and_no_button_that_was_not_offered(rig):
    theirs, mine = await rig.table(THREE_RUNS_LEFT, BEN), await rig.table(THREE_RUNS_LEFT)
    game = theirs.state["game"]
    assert "refusal" in await mine.order("move", **mine.naming(3, 6), game=game)
    for tap in (f"s1:resign:0:{game}:0:agreed", f"s1:forget:1:{mine.state['game']}:0", "nonsense"):
        assert "refusal" in await mine.order("tap", tap=tap)
    assert "refusal" in await mine.order("new", replaces=game)
    assert (await rig.stored(BEN)).revision == (await rig.stored()).revision == 0


@pytest.mark.parametrize("origin", [None, "null", "https://elsewhere.example", "http://127.0.0.1:1"])
async def test_another_origin_is_refused_and_spends_no_link(rig, origin):
    link, cookie = await rig.link(), await rig.cookie()
    headers = {"Cookie": f"{COOKIE}={cookie}"} | ({"Origin": origin} if origin else {})
    async with rig.http.post(f"{rig.url}session", data=urlsplit(link).fragment, headers=headers) as answer:
        assert answer.status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await rig.http.ws_connect(f"{rig.url}socket", headers=headers)
    assert (await trade(rig.http, link)).status == 204


async def test_every_answer_has_a_strict_policy_and_only_the_pages_files_are_served(rig):
    for path, status in (("", 200), ("files/x/main.js", 404), ("files/x/..%2f..%2fseat.py", 404)):
        async with rig.http.get(rig.url + path) as answer:
            policy = answer.headers["Content-Security-Policy"]
            assert answer.status == status and answer.headers["Referrer-Policy"] == "no-referrer"
            assert policy.startswith("default-src 'none'") and "unsafe" not in policy and "*" not in policy


async def test_a_bad_message_closes_only_its_own_table(rig):
    bystander, cookie = await rig.table(THREE_RUNS_LEFT, BEN), await rig.cookie()
    orders = [
        {},
        [],
        {"do": "forget", "n": 1},
        {"do": "deal", "n": -1},
        {"do": "deal", "n": 1, "game": "9" * 19},
    ]
    for message in [*map(json.dumps, orders), "{", "[" * 500, " " * 600, b"\0"]:
        table = await rig.join(cookie)
        await table.hear()
        await (table.socket.send_bytes if isinstance(message, bytes) else table.socket.send_str)(message)
        assert await table.hear(2) in (1003, 1007, 1009)
    headers = {"Origin": origin_of(rig.url)}
    async with rig.http.post(f"{rig.url}session", data="x" * 10_000, headers=headers) as answer:
        assert answer.status == 413
    assert (await bystander.move(3, 6))["state"]["moves"] == 1


async def test_a_move_that_names_nothing_is_refused_in_words(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    for wrong in ({"source": 99}, {"target": 99}, {"at": 99}, {"card": 99}, {"card": 0}, {"source": 9}):
        answer = await table.order("move", **table.naming(3, 6) | wrong)
        assert "went wrong" not in answer["refusal"]
    assert "no such game" in (await table.order("new", key="<b>"))["refusal"]


async def test_a_flood_of_orders_is_cut_off(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    for _ in range(300):
        await table.send("undo")
    while isinstance(news := await table.hear(), dict):
        pass
    assert news == aiohttp.WSCloseCode.POLICY_VIOLATION and len(table.heard) < 100


async def test_a_players_tables_are_limited_and_so_are_all(rig, monkeypatch):
    cookie = await rig.cookie()
    tables = [await rig.join(cookie) for _ in range(MAX_FOR_A_PLAYER + 1)]
    assert await tables.pop().hear() == Closing.FULL
    assert (other := await rig.table(THREE_RUNS_LEFT, BEN)).state
    monkeypatch.setattr("bot.table.room.MAX_TABLES", MAX_FOR_A_PLAYER + 1)
    assert await (await rig.join(await rig.cookie(BEN))).hear() == Closing.FULL
    assert (await other.move(3, 6))["state"]["moves"] == 1


async def test_silent_connections_make_way_for_players(rig, monkeypatch):
    monkeypatch.setattr("bot.table.door.MAX_CONNECTIONS", 12)
    seated = await rig.table(THREE_RUNS_LEFT)
    silent = [await asyncio.open_connection("127.0.0.1", rig.line.to_port) for _ in range(30)]
    assert await asyncio.wait_for(silent[0][0].read(), 2) == b""
    assert (await rig.table(THREE_RUNS_LEFT, BEN)).state
    assert (await seated.move(3, 6))["state"]["moves"] == 1
    for _, writer in silent:
        writer.close()
