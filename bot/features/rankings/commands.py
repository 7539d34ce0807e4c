"""/leaderboard."""

import math
from datetime import date
from typing import NamedTuple

from discord import app_commands

from bot.core.controls import Button, Menu, Option, game_options
from bot.core.markup import small
from bot.core.taps import Action, Tap, read_choice, read_day_number
from bot.core.words.counts import with_rate
from bot.dates import MAX_CHARACTERS, read_day
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.reply import Reply, Row
from bot.features.rankings import words
from bot.features.rankings.podiums import podium_picture, ranking_lines
from bot.features.rankings.service import Leaderboard, Period, Ranking
from bot.features.together.words import shared_wins
from data.days import DAY
from patience.errors import Refusal
from patience.games import GAMES
from patience.messages import joined, msg, plural, wordless

PAGE = 10
_ANY_GAME = "any"
_OF_RANDOM_DEALS = (Ranking.WIN_RATE, Ranking.CLEAN, Ranking.WINS)


class _Asked(NamedTuple):
    ranking: Ranking | None
    period: Period
    key: str | None
    """The game that the player chose. Without one, each ranking shows its own likeliest."""
    day: date | None
    page: int = 0


@slash("leaderboard", msg("Show this server's season, win rates and rankings"))
@game_choices
@app_commands.choices(
    board=[app_commands.Choice(name=name, value=str(ranking)) for ranking, name in words.RANKINGS.items()],
    period=[app_commands.Choice(name=name, value=str(period)) for period, name in words.PERIODS.items()],
)
@describe(
    board=msg("What to rank by"),
    game=msg("Which game"),
    period=msg("Since when"),
    date=msg("A past day's daily, such as yesterday or 24 Dec"),
)
async def leaderboard(
    call: Call,
    board: str | None = None,
    game: str | None = None,
    period: str = Period.ALL_TIME.value,
    date: app_commands.Range[str, 1, MAX_CHARACTERS] | None = None,
) -> None:
    # discord.py passes on any string, and Discord may still show the choices of another release.
    if (board and board not in words.RANKINGS) or period not in words.PERIODS:
        raise Refusal(msg("There is no such leaderboard. Type /leaderboard again, and choose from its list."))
    if date and board not in (None, Ranking.DAILY):
        raise Refusal(msg("Only the daily's ranking takes a date. Leave out the board, or the date."))
    day = (
        read_day(date, call.service.clock().date(), call.language, call.interaction.locale.value)
        if date
        else None
    )
    asked = _Asked(Ranking.DAILY if day else Ranking(board) if board else None, Period(period), game, day)
    await call.responder.send(await _reply(call, asked, await call.wants_privacy()))


async def _reply(call: Call, asked: _Asked, private: bool) -> Reply:
    me, guild = call.actor.player, call.actor.guild
    if guild is None:
        raise Refusal(
            msg("Leaderboards belong to a server, so ask in one. /stats shows your own record here.")
        )
    board = await call.service.stats.leaderboard(guild, asked.ranking, asked.period, asked.key, asked.day)
    today, placed = call.service.clock().date(), board.placed
    pages = max(1, math.ceil(len(placed) / PAGE))
    asked = asked._replace(page=min(asked.page, pages - 1))
    shown, title, picture = placed[asked.page * PAGE :][:PAGE], words.title(board, today), None
    names = await call.service.preferences.shown_names([each.player for each in shown])
    lines = [wordless("**{title}**", title=title), *ranking_lines(shown, names), _my_place(board, me)]
    lines += [small(words.FOOTNOTES[board.ranking]), *_server_rates(board)]
    if board.ranking is Ranking.PUZZLES:
        lines += await _days_puzzle(call, board)
    else:
        lines.append(shared_wins(await call.service.together.tally(guild)))
    if not (asked.page or (await call.service.preferences.get(me)).text_only):
        picture = await podium_picture(call.service, call.painter, title, placed, call.language, me)
    return Reply(joined("\n", lines), _controls(board, asked, pages, me, today), picture, private)


async def _days_puzzle(call: Call, board: Leaderboard) -> list[str]:
    """Its first places, and the caller's."""
    placed = board.days_puzzle
    shown = [each for at, each in enumerate(placed) if at < PAGE or each.player == call.actor.player]
    names = await call.service.preferences.shown_names([each.player for each in shown])
    heading = plural(
        "**Today's puzzle:** {n} has solved it", "**Today's puzzle:** {n} have solved it", len(placed)
    )
    return (
        [heading, *ranking_lines(shown, names)] if placed else [msg("Nobody has solved today's puzzle yet.")]
    )


def _my_place(board: Leaderboard, me: int) -> str:
    for place, player, value in board.placed:
        if player == me:
            of, figure = len(board.standings), words.figure(value)
            return msg("Your place: {place} of {of} · {figure}", place=place, of=of, figure=figure)
    if board.standings:
        return msg("You aren't on this board yet.")
    if board.ranking is Ranking.PUZZLES:
        return msg("Nobody has a rating yet. /puzzle gives you one.")
    if board.ranking in _OF_RANDOM_DEALS:
        return msg("Nobody is on this board yet. It counts the random deals of /new.")
    return msg("Nobody is on this board yet. It counts the games of /daily.")


def _server_rates(board: Leaderboard) -> list[str]:
    if board.ranking not in _OF_RANDOM_DEALS or not board.overall:
        return []
    rates = [
        joined(": ", [game.title, with_rate(board.overall[key])])
        for key, game in GAMES.items()
        if key in board.overall
    ]
    return [msg("**The whole server**"), *rates]


def _controls(board: Leaderboard, asked: _Asked, pages: int, me: int, today: date) -> list[Row]:
    def tap(control: str, page: int = 0, day: date | None = asked.day) -> Tap:
        arguments = (
            control,
            board.ranking,
            board.period,
            asked.key or "",
            page,
            day.toordinal() if day else "",
        )
        return Tap(Action.RANKS, me).with_arguments(*arguments)

    rankings = [Option(name, ranking, ranking is board.ranking) for ranking, name in words.RANKINGS.items()]
    rows: list[Row] = [[Menu(msg("Rank by"), tap("board", day=None), rankings)]]
    if board.ranking is Ranking.DAILY:
        day = board.day or today
        before = Button(msg("Day before"), tap("before", day=day - DAY if day > date.min else day))
        rows.append([before, Button(msg("Day after"), tap("after", day=day + DAY), enabled=day < today)])
    elif board.ranking is not Ranking.PUZZLES:
        periods = [Option(name, period, period is board.period) for period, name in words.PERIODS.items()]
        rows.append([Menu(msg("Period"), tap("period"), periods)])
    if board.ranking not in (Ranking.STREAK, Ranking.PUZZLES):
        games = game_options([] if board.any_game else [board.game.key])
        if board.ranking is Ranking.SEASON:
            games.insert(0, Option(msg("Any game"), _ANY_GAME, board.any_game))
        rows.append([Menu(msg("Game"), tap("game"), games)])
    page = asked.page
    pager = [
        Button(msg("Previous"), tap("back", max(page - 1, 0)), enabled=page > 0),
        Button(msg("Page {page} of {pages}", page=page + 1, pages=pages), tap("here", page), enabled=False),
        Button(msg("Next"), tap("next", page + 1), enabled=page + 1 < pages),
    ]
    return [pager, *rows] if pages > 1 else rows


async def _browse(call: Call, tap: Tap) -> None:
    """Anyone may browse, but only the caller changes the message: others get a private copy."""
    chosen = {"board": tap.text(1), "period": tap.text(2), "game": tap.text(3)}
    if tap.text(0) in chosen:
        chosen[tap.text(0)] = call.value
    ranking, period = read_choice(chosen["board"], Ranking), read_choice(chosen["period"], Period)
    key = None if chosen["game"] in ("", _ANY_GAME) else chosen["game"]
    asked = _Asked(ranking, period, key, read_day_number(tap.text(5)) if tap.text(5) else None, tap.number(4))
    reply = await _reply(call, asked, private=True)
    await (call.responder.update(reply) if tap.owner == call.actor.player else call.responder.send(reply))


COMMANDS = [leaderboard]
TAPS: dict[Action, TapHandler] = {Action.RANKS: _browse}
