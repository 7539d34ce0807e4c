"""A race's messages: its post, the notice of its start, and a player's own look at its standings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.core.controls import Button, Colour, green_if
from bot.core.markup import mention, small
from bot.core.taps import ANYONE, Action, Tap
from bot.discord.board.widths import rows_that_fit
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Reply
from bot.features.races import words
from bot.features.races.standings import Racer, Standings
from bot.features.rankings.podiums import OnPodium, draw_podium
from bot.service import Service
from data.queries.races import Format, Race
from patience.messages import Language, joined, msg, msg_in
from render.podium import STEPS

PLAYERS_ON_A_PAGE = 20
PAGE = "page"
"""Marks a Standings button that turns to the page whose number follows."""


async def race_post(service: Service, standings: Standings, language: Language) -> Reply:
    """The channel's view of a race, without the podium that `with_podium` adds."""
    shown = standings.ranked[:PLAYERS_ON_A_PAGE]
    unlisted = len(standings.ranked) - len(shown)
    lines = [
        *await _table(service, standings, shown),
        words.more_players(unlisted) if unlisted else "",
        _rule(standings),
        "" if standings.race.closed_at else small(words.conditions(standings.race)),
    ]
    rows = rows_that_fit(_buttons(standings, offers_standings=True), language)
    return Reply(joined("\n", lines), rows, private=False, shared=True)


async def own_standings(
    service: Service, standings: Standings, player: int, language: Language, page: int = 0
) -> Reply:
    """A private page of the whole ranking, with the player's own place and, in an event, their deals."""
    race, pages = standings.race, max(1, math.ceil(len(standings.ranked) / PLAYERS_ON_A_PAGE))
    page = min(page, pages - 1)
    shown = standings.ranked[page * PLAYERS_ON_A_PAGE : (page + 1) * PLAYERS_ON_A_PAGE]
    lines = await _table(service, standings, shown)
    if pages > 1 or race.is_event:
        lines += [words.own_place(standings, player)]
        lines += words.own_deals(standings, player) if race.is_event else []
    turn_to = Tap(Action.STANDINGS, ANYONE, race.id).with_arguments
    paging = [
        Button(msg("Previous"), turn_to(PAGE, max(0, page - 1), "back"), enabled=page > 0),
        Button(msg("Next"), turn_to(PAGE, page + 1), enabled=page < pages - 1),
    ]
    rows = rows_that_fit(_buttons(standings, offers_standings=False), language)
    return Reply(joined("\n", [*lines, _rule(standings)]), [paging if pages > 1 else [], *rows])


def says_more_in_private(standings: Standings) -> bool:
    """Whether a player's own standings hold anything that the post doesn't."""
    return len(standings.ranked) > PLAYERS_ON_A_PAGE or (standings.race.is_event and bool(standings.ranked))


def deal_chooser(standings: Standings, player: int, language: Language) -> Reply:
    """An event's deals, for a player to choose from. The green ones are those still to be finished."""
    race = standings.race
    finished = {entry.deal for entry in standings.entries_of(player) if entry.is_finished}
    join = Tap(Action.JOIN, ANYONE, race.id).with_arguments
    buttons = [
        Button(words.deal_name(deal), join(deal), green_if(deal not in finished))
        for deal in range(race.deals)
    ]
    is_done = len(finished) == race.deals or race.closed_at
    lines = [
        words.title_line(race),
        *words.own_deals(standings, player),
        words.own_place(standings, player),
        "" if is_done else msg("Play the deals in any order."),
    ]
    return Reply(joined("\n", lines), rows_that_fit(buttons, language))


def start_notice(race: Race) -> Reply:
    """Sent when a scheduled race starts, as its post may be weeks up the channel by then. It names nobody."""
    tap = partial(Tap, owner=ANYONE, game=race.id)
    buttons = [Button(msg("Standings"), tap(Action.STANDINGS))]
    if race.closed_at:
        news = words.why_closed(race)
    else:
        news = joined(" ", [msg("**It has started!**"), words.schedule(race, race.opens_at)])
        buttons.insert(0, Button(msg_in("a race", "Join"), tap(Action.JOIN), Colour.GREEN))
    return Reply(joined("\n", [words.title_line(race), news]), [buttons], private=False, shared=True)


async def with_podium(
    service: Service, painter: Painter, reply: Reply, standings: Standings, language: Language
) -> Reply:
    """The reply with a picture of the first three, if the race has closed."""
    race = standings.race
    if not race.closed_at:
        return reply
    top = [
        OnPodium(racer.place, racer.player_id, words.brief(race, racer))
        for racer in standings.ranked[:STEPS]
        if standings.has_scored(racer)
    ]
    picture = await draw_podium(service, painter, words.kind_and_game(race), top, language, race.id)
    return replace(reply, picture=picture)


async def _table(service: Service, standings: Standings, shown: Sequence[Racer]) -> list[str]:
    race = standings.race
    # A duel's heading names both players, a challenge's its challenger, and a closed race's its winner.
    named = [*(racer.best for racer in (*shown, *standings.leaders[:1])), *standings.entries[:1]]
    named += standings.entries if race.format is Format.DUEL else []
    names = await service.preferences.shown_names({entry.player_id for entry in named if entry.player_id})
    # Only a mention can ping, and it also shows the invited that they are meant.
    mentions = {entry.player_id: mention(entry.player_id) for entry in standings.absent if entry.player_id}
    return [
        *words.heading(standings, names | mentions, service.clock()),
        *words.ranking(race, shown, names),
        *words.absences(standings, names),
    ]


def _rule(standings: Standings) -> str:
    is_moot = standings.race.closed_at and not standings.ranked
    return "" if is_moot else small(words.rule(standings.race))


def _buttons(standings: Standings, offers_standings: bool) -> list[Button]:
    race = standings.race
    tap = partial(Tap, owner=ANYONE, game=race.id)
    look = Button(msg("Standings"), tap(Action.STANDINGS))
    if not race.closed_at:
        join = Button(msg_in("a race", "Join"), tap(Action.JOIN), Colour.GREEN)
        return [join, look, Button(msg_in("a race", "Close"), tap(Action.CLOSE))]
    return [
        *([Button(msg("Winner's replay"), tap(Action.WINNER))] if standings.game_to_watch else []),
        Button(msg("Rematch"), tap(Action.REMATCH), Colour.BLUE),
        *([look] if offers_standings and says_more_in_private(standings) else []),
    ]
