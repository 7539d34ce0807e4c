"""The live table in Chromium, as a phone on a slow line: first load, touch to motion, and a deal's frames.

python -m benchmarks.table_page [--slowdown 4] [--round-trip 1] [--taps 40]
"""

import argparse
import asyncio
import json
import tempfile
import time
from collections import Counter
from statistics import median

from bot.core.clock import utc_now
from bot.core.lobby import NewGame
from bot.table.choices import choices
from patience.cards import card_name
from patience.games import GAMES
from patience.state import Move
from tests.support.service import running_service
from tests.table.rig import ADA, serving
from tests.table.tab import Tab, chromium

GAME = GAMES["spider4"]
PAUSE_SECONDS = 0.4
"""Between taps, so that several fall within one round trip."""

# A wait runs from the event's own time to the first frame in which its card is somewhere else, or, if that is
# later, to when Chromium says that the frame after the event was on the screen.
_TIME_TOUCHES = """() => {
    window.waits = { pointerdown: {}, pointerup: {} };
    const note = (type, at, wait) => { waits[type][at] = Math.max(waits[type][at] ?? 0, wait) };
    new PerformanceObserver((list) => {
        for (const { name, startTime, duration } of list.getEntries()) {
            if (name in waits) note(name, Math.round(startTime), duration);
        }
    }).observe({ type: "event", durationThreshold: 16 });
    for (const type of Object.keys(waits)) addEventListener(type, (event) => {
        const card = type === "pointerup" ? document.querySelector(".held") : event.target;
        const place = () => { const { x, y } = card.getBoundingClientRect(); return `${x},${y}` };
        const before = place();
        const look = () => place() === before ? requestAnimationFrame(look)
            : note(type, Math.round(event.timeStamp), performance.now() - event.timeStamp);
        requestAnimationFrame(look);
    }, true);
}"""
_POINT_ON_CARD = """(name) => {
    const named = (card) => `${card.ariaLabel},`.startsWith(`${name},`);
    const lowest = (one, other) => one.y > other.y ? one : other;
    const cards = [...document.querySelectorAll("#board [role=button]")].filter(named);
    const { x, y, width, height } = cards.map((card) => card.getBoundingClientRect()).reduce(lowest);
    return { x: x + width / 2, y: y + height / 2 };
}"""


async def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        async with (
            running_service("sqlite", folder, utc_now) as service,
            serving(service) as rig,
            chromium() as browser,
        ):
            await service.lobby.new(ADA, NewGame(GAME.key, deal=1))
            tab = await Tab.blank(browser, device_scale_factor=2, is_mobile=True)
            tools = await tab.page.context.new_cdp_session(tab.page)
            await tools.send("Emulation.setCPUThrottlingRate", {"rate": options.slowdown})
            rig.line.round_trip, started = options.round_trip, time.monotonic()
            await tab.page.goto(await rig.link(), wait_until="commit")
            await tab.page.wait_for_selector("#art svg", state="attached")
            seconds = time.monotonic() - started
            await tab.rest()
            print(
                f"First load: {rig.line.received / 1000:.0f} KB with headers, and cards after {seconds:.1f} s"
            )
            await _deals(browser, tab, tools)
            await _touches(rig, tab, tools, options.taps)
            assert not tab.errors, tab.errors


async def _deals(browser, tab, tools):
    """By Chromium's own account of each frame while cards move: the ten that fly, and then turn."""
    stock = await tab.button("Deal").bounding_box()
    await browser.start_tracing(page=tab.page, categories=["cc", "benchmark"])
    for _ in range(5):
        await _tap(tools, {"x": stock["x"] + 4, "y": stock["y"] + 9})
        await asyncio.sleep(2.2)
    events = json.loads(await browser.stop_tracing())["traceEvents"]
    frames = [e["args"]["frame_reporter"] for e in events if "frame_reporter" in e.get("args", {})]
    moving = {}
    for frame in frames:
        if frame.get("has_compositor_animation") or frame.get("has_main_animation"):
            key = frame["layer_tree_host_id"], frame["frame_source"], frame["frame_sequence"]
            moving.setdefault(key, set()).add(frame["state"])
    fates = Counter(
        "shown" if any("PRESENTED" in s for s in states) else min(states) for states in moving.values()
    )
    print(f"Five deals: {fates['STATE_DROPPED']} of {fates['STATE_DROPPED'] + fates['shown']} frames dropped")


async def _touches(rig, tab, tools, count):
    """Taps on cards of the full table, none of which waits for the answer to the last."""
    await tab.rest()
    await tab.page.evaluate(_TIME_TOUCHES)
    view = (await rig.stored()).session.view
    for number in range(count):
        tappable = [Move(*choice[:3]) for choice in choices(GAME, view, supermoves=False) if choice.is_best]
        if not tappable:
            break
        move = next(
            (m for m in tappable[number % len(tappable) :] if not GAME.foresee(view, m)[1]), tappable[0]
        )
        name = f"{card_name(view.piles[move.source].cards[-move.size])}, {GAME.places[move.source].title}"
        await _tap(tools, await tab.page.evaluate(_POINT_ON_CARD, name))
        view, _ = GAME.foresee(view, move)
        await asyncio.sleep(PAUSE_SECONDS)
    waits = await tab.page.evaluate("waits")
    for name, kind in {"Touch to lift": "pointerdown", "Release to glide": "pointerup"}.items():
        each = list(waits[kind].values())
        print(f"{name}: median {median(each):.0f} ms, worst {max(each):.0f} ms, of {len(each)} taps")


async def _tap(tools, point):
    """A finger rests for about a twelfth of a second."""
    await tools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    await asyncio.sleep(0.08)
    await tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--slowdown", type=float, default=4)
    parser.add_argument("--round-trip", type=float, default=1, help="in seconds")
    parser.add_argument("--taps", type=int, default=40)
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
