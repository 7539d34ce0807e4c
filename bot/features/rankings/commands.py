"""/leaderboard."""

import math
from datetime import date
from typing import NamedTuple

from discord import app_commands

from bot.core.controls import Button, Menu, Option, game_options
from bot.core.markup import small
from bot.core.taps import Action, Tap, read_choice, read_day_number
from bot.core.words.counts import with_rate
from bot.dates import MAX_CHARACTERS
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.reply import Reply, Row
from bot.features.daily.commands import typed_day
from bot.features.moderation.members import anyone_came_or_went
from bot.features.rankings import words
from bot.features.rankings.podiums import podium_picture, ranking_lines
from bot.features.rankings.service import OF_RANDOM_DEALS, Leaderboard, Period, Placed, Ranking
from bot.features.together.words import shared_wins
from data.days import DAY, month_after, month_of
from patience.errors import Refusal
from patience.games import GAMES
from patience.messages import joined, msg, plural, wordless

PAGE = 10
TRIES_FOR_A_FULL_PAGE = 3
"""Each departure that is found brings another player onto the page, who may have left too."""
_ANY_GAME = "any"


class _Asked(NamedTuple):
    """What the player chose. For whatever they didn't, each ranking has its own likeliest."""

    ranking: Ranking | None
    period: Period | None
    key: str | None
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
    period: str | None = None,
    date: app_commands.Range[str, 1, MAX_CHARACTERS] | None = None,
) -> None:
    # discord.py passes on any string, and Discord may still show the choices of another release.
    if (board and board not in words.RANKINGS) or (period and period not in words.PERIODS):
        raise Refusal(msg("There is no such leaderboard. Type /leaderboard again, and choose from its list."))
    if date and board not in (None, Ranking.DAILY, Ranking.SEASON):
        raise Refusal(msg("Only a daily or a season takes a date. Leave out the board, or the date."))
    day = await typed_day(call, date) if date else None
    ranking = Ranking(board) if board else Ranking.DAILY if day else None
    asked = _Asked(ranking, Period(period) if period and not day else None, game, day)
    private = call.is_repeat("leaderboard", asked) or await call.wants_privacy()
    await call.responder.send(await _reply(call, asked, private))


async def _reply(call: Call, asked: _Asked, private: bool) -> Reply:
    me, guild = call.actor.player, call.actor.guild
    if guild is None:
        raise Refusal(
            msg("Leaderboards belong to a server, so ask in one. /stats shows your own record here.")
        )
    call.limits.step_aside()  # they queue for their turn
    for _ in range(TRIES_FOR_A_FULL_PAGE):
        board = await call.service.rankings.leaderboard(guild, *asked[:4], asker=me)
        pages = max(1, math.ceil(len(board.champions or board.placed) / PAGE))
        asked = asked._replace(page=min(asked.page, pages - 1))
        page = slice(asked.page * PAGE, (asked.page + 1) * PAGE)
        named = [each.player for each in (*board.placed[page], *_puzzle_solvers(board, me))]
        named += [
            who for month in board.champions[page] for who in month.players[: words.JOINT_CHAMPIONS_NAMED]
        ]
        if not await anyone_came_or_went(call.interaction.client, call.service, guild, set(named) - {me}):
            break
    names, title, picture = await call.service.preferences.shown_names(named), words.title(board), None
    lines = [
        wordless("**{title}**", title=title),
        *ranking_lines(board.placed[page], names, board.skipped),
        *(words.champions_line(month, names) for month in board.champions[page]),
        words.coachs_line(board.coach) if board.coach else "",
        _my_place(board, me),
        small(words.FOOTNOTES[board.ranking]),
        *_server_rates(board),
    ]
    if board.ranking is Ranking.PUZZLES:
        lines += [_puzzle_heading(len(board.days_puzzle)), *ranking_lines(_puzzle_solvers(board, me), names)]
    else:
        lines.append(shared_wins(await call.service.together.tally(guild)))
    if not (asked.page or (await call.service.preferences.get(me)).text_only):
        picture = await podium_picture(call.service, call.painter, title, board.placed, call.language, me)
    return Reply(joined("\n", lines), _controls(board, asked, pages, me), picture, private)


def _puzzle_solvers(board: Leaderboard, me: int) -> list[Placed]:
    return [each for at, each in enumerate(board.days_puzzle) if at < PAGE or each.player == me]


def _puzzle_heading(solvers: int) -> str:
    if not solvers:
        return msg("Nobody has solved today's puzzle yet.")
    return plural("**Today's puzzle:** {n} has solved it", "**Today's puzzle:** {n} have solved it", solvers)


def _my_place(board: Leaderboard, me: int) -> str:
    if board.ranking is Ranking.CHAMPIONS:
        return "" if board.champions else msg("No season has ended here yet.")
    for place, player, value in board.placed:
        if player == me:
            of, figure = len(board.placed), words.figure(value)
            return msg("Your place: {place} of {of} · {figure}", place=place, of=of, figure=figure)
    if board.placed:
        return msg("You aren't on this board yet.")
    if board.ranking is Ranking.PUZZLES:
        return msg("Nobody has a rating yet. /puzzle gives you one.")
    if board.ranking in OF_RANDOM_DEALS:
        return msg("Nobody is on this board yet. It counts the random deals of /new.")
    return msg("Nobody is on this board yet. It counts the games of /daily.")


def _server_rates(board: Leaderboard) -> list[str]:
    rates = [
        joined(": ", [game.title, with_rate(board.overall[key])])
        for key, game in GAMES.items()
        if key in board.overall
    ]
    return [msg("**The whole server**, counting wins with a hint, and no skips"), *rates] if rates else []


def _controls(board: Leaderboard, asked: _Asked, pages: int, me: int) -> list[Row]:
    def tap(
        control: str, page: int = 0, day: date | None = asked.day, period: str = asked.period or ""
    ) -> Tap:
        arguments = control, board.ranking, period, asked.key or "", page, day.toordinal() if day else ""
        return Tap(Action.RANKS, me).with_arguments(*arguments)

    rankings = [Option(name, ranking, ranking is board.ranking) for ranking, name in words.RANKINGS.items()]
    rows: list[Row] = [[Menu(msg("Rank by"), tap("board", day=None), rankings)]]
    day, earlier = board.day, board.day - DAY if board.day > date.min else board.day
    if board.ranking is Ranking.DAILY:
        after = Button(msg("Day after"), tap("after", day=day + DAY), enabled=day < board.today)
        rows.append([Button(msg("Day before"), tap("before", day=earlier)), after])
    elif board.ranking not in (Ranking.PUZZLES, Ranking.CHAMPIONS):
        is_past = day < month_of(board.today) and board.period in (Period.MONTH, Period.LAST_MONTH)
        chosen = None if is_past and board.period is Period.MONTH else board.period
        periods = [Option(name, period, period is chosen) for period, name in words.PERIODS.items()]
        rows.append([Menu(msg("Period"), tap("period", day=None), periods)])
        if is_past and board.ranking is Ranking.SEASON:
            after = Button(msg("Month after"), tap("after", 0, month_after(day), Period.MONTH))
            rows.append([Button(msg("Month before"), tap("before", 0, earlier, Period.MONTH)), after])
    if board.ranking not in (Ranking.STREAK, Ranking.PUZZLES):
        games = game_options([board.game.key] if board.game else [])
        if board.ranking in (Ranking.SEASON, Ranking.CHAMPIONS):
            games.insert(0, Option(msg("Any game"), _ANY_GAME, not board.game))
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
    period = read_choice(chosen["period"], Period) if chosen["period"] else None
    key = None if chosen["game"] in ("", _ANY_GAME) else chosen["game"]
    day = read_day_number(tap.text(5)) if tap.text(5) else None
    reply = await _reply(
        call, _Asked(read_choice(chosen["board"], Ranking), period, key, day, tap.number(4)), True
    )
    await (call.responder.update(reply) if tap.owner == call.actor.player else call.responder.send(reply))


COMMANDS = [leaderboard]
TAPS: dict[Action, TapHandler] = {Action.RANKS: _browse}
