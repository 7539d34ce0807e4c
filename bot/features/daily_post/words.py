"""The daily post, in words."""

from collections.abc import Mapping, Sequence

from bot.features.daily_post.contents import DailyPost
from bot.features.rankings.service import Placed
from bot.features.rankings.words import brief, figure, iso_day
from data.days import DAY
from patience.games import GAMES
from patience.messages import dated, joined, listed, msg, plural, wordless

MEDALS = "🥇🥈🥉"


def post_lines(post: DailyPost, names: Mapping[int, str], closes: str) -> list[str]:
    heading = msg(
        "**The daily challenge for {day}** · one deal for everyone · ranking closes {when}",
        day=iso_day(post.day),
        when=closes,
    )
    lines: list[str] = [heading]
    for key, tries in post.tries.items():
        tried = plural("{n} player tried", "{n} players tried", tries)
        yesterday = msg("**Yesterday's {game}**", game=GAMES[key].title)
        lines.append(joined(" · ", [yesterday, tried, "" if post.podiums[key] else msg("nobody won")]))
        for place, player, result in post.placed(key):
            lines.append(joined(" · ", [f"{MEDALS[place - 1]} {names[player]}", figure(result)]))
    if not post.tries:
        lines.append(msg("Nobody played here yesterday."))
    if post.champions:
        lines.append(
            msg("🏆 **Last week's champion**: {players}", players=_with_points(post.champions, names))
        )
    if post.leaders:
        month, leaders = dated(post.day - DAY, "yMMMM", "%B"), _with_points(post.leaders, names)
        lines.append(msg("**Season** · {month}: {players}", month=month, players=leaders))
    return [
        *lines,
        plural("This server's streak: **{n} day**", "This server's streak: **{n} days**", post.streak),
    ]


def _with_points(placed: Sequence[Placed], names: Mapping[int, str]) -> str:
    return listed(
        wordless("{name} ({points})", name=names[each.player], points=brief(each.figure)) for each in placed
    )
