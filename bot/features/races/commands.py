"""/race, Challenge, and the buttons of a race's messages."""

from collections.abc import Awaitable
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

import discord
from discord import app_commands

from bot.core.board import Actor
from bot.core.controls import Button, Colour, Menu, Option
from bot.core.taps import AGREED, Action, Tap, read_number
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Reply
from bot.discord.replies.waiting import say_shuffling
from bot.features.races import words
from bot.features.races.mode import OF_A_GAME
from bot.features.races.posts import RacePosts
from bot.features.races.reply import (
    PAGE,
    deal_chooser,
    own_standings,
    race_post,
    says_more_in_private,
    with_podium,
)
from bot.features.races.service import GONE
from bot.features.races.standings import Standings
from bot.features.races.start_times import read_start
from bot.features.races.starts import (
    LONGEST_TITLE,
    MOST_DEALS,
    MOST_HOURS,
    MOST_OPEN_FOR_AN_ADMIN,
    USUAL_HOURS,
    Started,
    Terms,
    TooManyOpen,
    Venue,
    rematch_of,
)
from bot.features.reviews.replays import send_replay
from data.queries.races import Race, RankedBy
from patience.errors import Refusal
from patience.messages import joined, msg, plural, wordless


@slash("race", msg("Race others on one secret deal, or hold an event of several"))
@game_choices
@app_commands.choices(
    by=[
        app_commands.Choice(name=msg("Best score"), value=RankedBy.SCORE.value),
        app_commands.Choice(name=msg("Fastest win"), value=RankedBy.TIME.value),
    ]
)
@describe(
    game=msg("Which game"),
    opponent=msg("One player, for a duel; anyone may join if left out"),
    by=msg("What ranks the wins; the score if left out"),
    hours=msg("How long it stays open; 24 hours if left out"),
    deals=msg("Several make it an event, ranked by points"),
    starts=msg("When, such as Saturday 18:00; now if left out"),
    title=msg("A name for it"),
)
async def race(
    call: Call,
    game: str | None = None,
    opponent: discord.User | None = None,
    by: str = RankedBy.SCORE.value,
    hours: app_commands.Range[int, 1, MOST_HOURS] = USUAL_HOURS,
    deals: app_commands.Range[int, 1, MOST_DEALS] = 1,
    starts: str | None = None,
    title: app_commands.Range[str, 1, LONGEST_TITLE] | None = None,
) -> None:
    if by not in (RankedBy.SCORE, RankedBy.TIME):
        raise Refusal(msg("There is no such ranking. Type /race again, and choose from its list."))
    if opponent and opponent.bot:
        raise Refusal(msg("A bot can't race. Choose a person, or leave `opponent` out."))
    terms = Terms(game, opponent.id if opponent else None, RankedBy(by), hours, deals=deals, title=title)
    if starts:
        now, zone = call.service.clock(), await call.service.race_starts.zone(call.actor)
        starts_at = read_start(starts, now, zone, call.language, call.interaction.locale.value)
        terms = terms._replace(starts_at=starts_at)
    await _start(call, terms)


async def _start(call: Call, terms: Terms) -> None:
    venue, starts = await _venue(call), call.service.race_starts
    await _announce(call, starts.start(call.actor, venue, terms, partial(say_shuffling, call)))


async def _rematch(call: Call, tap: Tap) -> None:
    await _start(call, rematch_of(await call.service.races.standings(tap.game), call.actor.player))


async def _challenge(call: Call, tap: Tap) -> None:
    venue, starts = await _venue(call), call.service.race_starts
    await _announce(call, starts.challenge(call.actor, venue, tap.game, not call.on_private_message))


async def _venue(call: Call) -> Venue:
    await call.require_public()
    here = call.interaction
    is_admin = here.permissions.manage_guild or here.permissions.administrator
    return Venue(here.channel_id or 0, call.responder.readers.server.locale, _is_member(call), is_admin)


async def _announce(call: Call, starting: Awaitable[Started]) -> None:
    """Post the race. If it has a post already, only the player who asked again is shown it."""
    try:
        begun, is_new = await starting
    except TooManyOpen as refusal:
        await call.responder.send(_close_one(refusal, call.actor.player))
        return
    async with _posts(call).turn(begun.id):
        standings = await call.service.races.standings(begun.id)
        if not standings.race.message_id and begun.channel_id == call.interaction.channel_id:
            await _post(call, standings, is_new)
            return
    copy = await _own_standings(call, standings)
    await call.responder.send(
        replace(copy, text=joined("\n", [msg("That race has been posted already."), copy.text]))
    )


async def _post(call: Call, standings: Standings, is_new: bool) -> None:
    race, reply = standings.race, await _race_post(call, standings)
    # A post that is sent again, because a moderator deleted the first, pings nobody.
    if race.pinged and not race.post_digest and (opponent := standings.seats[1][0].player_id):
        reply = replace(reply, pings=discord.AllowedMentions(users=[discord.Object(opponent)]))
    try:
        sent = await call.responder.announce(reply)
    except Refusal:  # AutoMod blocked it, perhaps for its title
        if is_new:
            await call.service.race_starts.withdraw(race)
        raise
    await _posts(call).reached(race, sent, race.editable, reply)


def _close_one(refusal: TooManyOpen, player: int) -> Reply:
    """A menu of the player's open races, since their posts may be far up the channel, or deleted."""
    options = [
        Option(wordless("{n}. {name}", n=n, name=race.title or words.kind_and_game(race)), str(race.id))
        for n, race in enumerate(refusal.races[:MOST_OPEN_FOR_AN_ADMIN], 1)
    ]
    return Reply(refusal.text, [[Menu(msg("Close a race"), Tap(Action.CLOSE, player), options)]])


async def _join(call: Call, tap: Tap) -> None:
    """Open the player's board. In an event they choose a deal, or go on to their next."""
    races, player = call.service.races, call.actor.player
    async with call.limits.turn(player):
        race = await _race_of(call, tap)
        if _is_on_the_post(call, race) and race.closed_at:
            await _update_post(call, race)
        elif _is_on_the_post(call, race) and not (race.editable and race.message_id):
            await _take_token(call, race)
        deal = tap.number(0) if tap.text(0) not in ("", OF_A_GAME) else None
        if race.is_event and deal is None:
            await races.require_seat(player, race)
            standings = await races.standings(race.id)
            deal = standings.next_deal(player) if tap.text(0) == OF_A_GAME else None
            if deal is None:
                await call.responder.send(deal_chooser(standings, player, call.language))
                return
        board = await races.join(call.actor, race.id, deal or 0)
    await send_board(call, board)


async def _standings(call: Call, tap: Tap) -> None:
    race = await _race_of(call, tap)
    if _is_on_the_post(call, race):
        standings = await _update_post(call, race)
        if says_more_in_private(standings):
            await call.responder.send(await _own_standings(call, standings))
        return
    page = tap.number(1) if tap.text(0) == PAGE else 0
    reply = await _own_standings(call, await call.service.races.standings(race.id), page)
    in_place = call.on_private_message and tap.text(0) != OF_A_GAME
    await (call.responder.update if in_place else call.responder.send)(reply)


async def _close(call: Call, tap: Tap) -> None:
    race_id = read_number(call.value) if call.values else tap.game
    standings = await call.service.races.close(call.actor, race_id, even_if_void=tap.is_agreed)
    race = standings.race
    if not race.closed_at:
        if _is_on_the_post(call, race):
            await _take_token(call, race)
        text = plural(
            "**Close the race?** {n} player hasn't finished, so it will be void: nobody wins or loses.",
            "**Close the race?** {n} players haven't finished, so it will be void: nobody wins or loses.",
            standings.unfinished,
        )
        agreed = Tap(Action.CLOSE, call.actor.player, race_id).with_arguments(AGREED)
        await call.responder.send(
            question(text, Button(msg("Yes, close"), agreed, Colour.RED), msg("Cancel"))
        )
        return
    if _is_on_the_post(call, race):
        await _update_post(call, race)
    else:
        await call.responder.update(await _own_standings(call, standings))
    await _posts(call).refresh(race_id)


async def _watch(call: Call, tap: Tap) -> None:
    """The replay is private, or a large race could fill its channel with the same animation."""
    best = (await call.service.races.standings(tap.game)).game_to_watch
    if not (best and best.player_id):
        raise Refusal(msg("There is no winner's game to watch."))
    past = await call.service.history.past_game(Actor(best.player_id), best.game_id)
    await send_replay(call, past, [], private=True)


async def _race_of(call: Call, tap: Tap) -> Race:
    if tap.text(0) != OF_A_GAME:
        return await call.service.races.race(tap.game)
    if not (race := await call.service.races.of_game(tap.game)):
        raise Refusal(GONE)
    return race


def _is_on_the_post(call: Call, race: Race) -> bool:
    """A race's buttons are also on private messages, on its start notice and on its final table."""
    message = call.interaction.message
    if message is None or call.on_private_message:
        return False
    return message.id not in (race.start_notice_id, race.final_table_id)


async def _update_post(call: Call, race: Race) -> Standings:
    async with _posts(call).turn(race.id):
        standings = await call.service.races.standings(race.id)
        reply = await _race_post(call, standings)
        await _posts(call).reached(
            standings.race, await call.responder.update(reply), _is_member(call), reply
        )
    return standings


async def _take_token(call: Call, race: Race) -> None:
    """A tap that is acknowledged on the post, and not by a new message, can edit the post for 15 minutes."""
    await call.responder.acknowledge()
    await _posts(call).reached(race, call.responder.tapped, _is_member(call))


def _is_member(call: Call) -> bool:
    here = call.interaction
    if here.guild_id is None:
        return here.context.dm_channel and not here.is_user_integration()
    return here.is_guild_integration() or here.client.get_guild(here.guild_id) is not None


async def _race_post(call: Call, standings: Standings) -> Reply:
    language = call.responder.readers.server
    reply = await race_post(call.service, standings, language)
    return await with_podium(call.service, call.painter, reply, standings, language)


async def _own_standings(call: Call, standings: Standings, page: int = 0) -> Reply:
    return await own_standings(call.service, standings, call.actor.player, call.language, page)


class _WithRaces(Protocol):
    race_posts: RacePosts


def _posts(call: Call) -> RacePosts:
    return cast(_WithRaces, call.interaction.client).race_posts


COMMANDS = [race]
TAPS: dict[Action, TapHandler] = {
    Action.JOIN: _join,
    Action.STANDINGS: _standings,
    Action.CLOSE: _close,
    Action.REMATCH: _rematch,
    Action.WINNER: _watch,
    Action.CHALLENGE: _challenge,
}
