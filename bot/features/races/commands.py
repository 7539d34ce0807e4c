"""/race, Challenge, and the buttons of a race's post."""

from collections.abc import Awaitable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Protocol, cast

import discord
from discord import app_commands

from bot.core.board import Actor
from bot.core.controls import Button, Colour
from bot.core.taps import AGREED, Action, Tap
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Reply
from bot.discord.replies.waiting import say_shuffling
from bot.features.races.mode import OF_A_GAME
from bot.features.races.posts import RacePosts
from bot.features.races.reply import race_reply
from bot.features.races.results import Standings
from bot.features.races.starts import MOST_HOURS, USUAL_HOURS, Started, Terms, Venue, rematch_of
from bot.features.reviews.replays import send_replay
from data.queries.races import Format, Race, RankedBy
from patience.errors import Refusal
from patience.messages import joined, msg, plural

POSTING_TAKES = timedelta(minutes=1)
"""A race that has no post after this long has lost it."""


@slash("race", msg("Race others on one secret deal"))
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
)
async def race(
    call: Call,
    game: str | None = None,
    opponent: discord.User | None = None,
    by: str = RankedBy.SCORE.value,
    hours: app_commands.Range[int, 1, MOST_HOURS] = USUAL_HOURS,
) -> None:
    if by not in list(RankedBy):
        raise Refusal(msg("There is no such ranking. Type /race again, and choose from its list."))
    if opponent and opponent.bot:
        raise Refusal(msg("A bot can't race. Choose a person, or leave `opponent` out."))
    await _start(call, Terms(game, opponent.id if opponent else None, RankedBy(by), hours))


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
    return Venue(call.interaction.channel_id or 0, call.responder.readers.server.locale, _is_member(call))


async def _announce(call: Call, starting: Awaitable[Started]) -> None:
    begun, is_new = await starting
    if not is_new:
        lost = not begun.message_id and call.service.clock() - begun.created_at > POSTING_TAKES
        if not (lost and begun.channel_id == call.interaction.channel_id):
            copy = await _reply(call, await call.service.races.standings(begun.id), private=True)
            text = joined("\n", [msg("That race has been posted already."), copy.text])
            await call.responder.send(replace(copy, text=text))
            return
    standings = await call.service.races.standings(begun.id)
    reply = await _reply(call, standings)
    if begun.format is Format.DUEL and (opponent := standings.entries[1].player_id):
        reply = replace(reply, pings=discord.AllowedMentions(users=[discord.Object(opponent)]))
    await _posts(call).reachable(begun, await call.responder.announce(reply), begun.editable, reply.text)


async def _join(call: Call, tap: Tap) -> None:
    async with call.limits.turn(call.actor.player):
        standings = await call.service.races.standings(tap.game)
        if standings.race.closed_at:
            await _standings(call, tap)
        elif not (standings.race.editable and standings.race.message_id):
            await _take_token(call, standings.race)
        board = await call.service.races.join(call.actor, tap.game)
    await send_board(call, board)


async def _standings(call: Call, tap: Tap) -> None:
    races, posts = call.service.races, _posts(call)
    if tap.text(0) == OF_A_GAME:
        if not (standings := await races.of_game(tap.game)):
            raise Refusal(msg("That race is gone. /race starts another."))
        await call.responder.send(await _reply(call, standings, private=True))
    elif call.on_private_message:
        await call.responder.update(await _reply(call, await races.standings(tap.game), private=True))
    else:
        async with posts.turn(tap.game):
            standings = await races.standings(tap.game)
            reply = await _reply(call, standings)
            await call.responder.update(reply)
            posts.shown(tap.game, reply.text)
        await _take_token(call, standings.race)


async def _close(call: Call, tap: Tap) -> None:
    standings = await call.service.races.closable(call.actor, tap.game)
    if standings.playing and not tap.is_agreed:
        await _take_token(call, standings.race)
        text = plural(
            "**Close the race?** {n} player hasn't finished, and will be ranked as they stand.",
            "**Close the race?** {n} players haven't finished, and will be ranked as they stand.",
            standings.playing,
        )
        agreed = Tap(Action.CLOSE, call.actor.player, tap.game).with_arguments(AGREED)
        yes = Button(msg("Yes, close"), agreed, Colour.RED)
        await call.responder.send(question(text, yes, msg("Cancel")))
        return
    await call.service.races.close(call.actor, tap.game)
    await _standings(call, tap)
    if call.on_private_message:
        await _posts(call).refresh(tap.game)


async def _watch(call: Call, tap: Tap) -> None:
    """In private, or a race of 25 could fill its channel with the same animation."""
    winner = (await call.service.races.standings(tap.game)).winner
    if not (winner and winner.player_id):
        raise Refusal(msg("There is no winner's game to watch."))
    past = await call.service.history.past_game(Actor(winner.player_id), winner.game_id)
    await send_replay(call, past, [], private=True)


async def _take_token(call: Call, tapped: Race) -> None:
    """A tap on the post that is acknowledged there, and not by a new message, can edit it for 15 minutes."""
    if not call.on_private_message:
        await call.responder.acknowledge()
        await _posts(call).reachable(tapped, call.responder.tapped, _is_member(call))


def _is_member(call: Call) -> bool:
    here = call.interaction
    if here.guild_id is None:
        return here.context.dm_channel and not here.is_user_integration()
    return here.is_guild_integration() or here.client.get_guild(here.guild_id) is not None


async def _reply(call: Call, standings: Standings, private: bool = False) -> Reply:
    language = call.responder.readers.language(shared=not private)
    return await race_reply(call.service, call.painter, standings, language, private)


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
