"""What a race's post holds: the invitation and the progress, and at the close the podium."""

from functools import partial

from bot.core.controls import Button, Colour
from bot.core.markup import mention, small
from bot.core.taps import ANYONE, Action, Tap
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Picture, Reply
from bot.features.races import words
from bot.features.races.results import Standings
from bot.features.rankings.podiums import OnPodium, draw_podium
from bot.service import Service
from data.queries.race_entries import Outcome
from patience.messages import Language, joined, msg, msg_in
from render.podium import STEPS


async def race_reply(
    service: Service, painter: Painter, standings: Standings, language: Language, private: bool = False
) -> Reply:
    race, entries = standings
    names = await service.preferences.shown_names([entry.player_id for entry in entries if entry.player_id])
    # Only a mention can ping, and it also shows the invited that they are meant.
    called = {e.player_id: mention(e.player_id) for e in entries if e.player_id and not e.game_id}
    lines = [
        *words.heading(standings, names | called),
        *words.ranking(standings, names),
        "" if race.closed_at else small(words.small_print(race)),
    ]
    picture = await _podium(service, painter, standings, language) if race.closed_at else None
    return Reply(joined("\n", lines), [_buttons(standings)], picture, private, shared=not private)


def _buttons(standings: Standings) -> list[Button]:
    tap = partial(Tap, owner=ANYONE, game=standings.race.id)
    if not standings.race.closed_at:
        return [
            Button(msg_in("a race", "Join"), tap(Action.JOIN), Colour.GREEN),
            Button(msg("Standings"), tap(Action.STANDINGS)),
            Button(msg_in("a race", "Close"), tap(Action.CLOSE)),
        ]
    rematch = Button(msg("Rematch"), tap(Action.REMATCH), Colour.BLUE)
    return [Button(msg("Winner's replay"), tap(Action.WINNER)), rematch] if standings.winner else [rematch]


async def _podium(
    service: Service, painter: Painter, standings: Standings, language: Language
) -> Picture | None:
    race = standings.race
    top = [
        OnPodium(entry.place or 1, entry.player_id, words.brief(race, entry))
        for entry in standings.ranked[:STEPS]
        if entry.outcome is not Outcome.UNTRIED
    ]
    return await draw_podium(service, painter, words.title(race), top, language, race.id)
