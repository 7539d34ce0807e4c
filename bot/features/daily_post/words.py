"""The daily post, in words."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.features.daily_post.service import PLAYERS_NAMED, DailyPost
from bot.features.rankings.service import Placed
from bot.features.rankings.words import WINS, brief, figure, has_won, iso_day, month_name, some_of
from data.days import DAY, month_of
from data.queries.entries import DailyResult
from patience.games import GAMES
from patience.messages import dated, joined, listed, msg, plural, wordless

MEDALS = "🥇🥈🥉"


def post_lines(post: DailyPost, names: Mapping[int, str], closes: str, places: int, most: int) -> list[str]:
    """A podium shows its first `places`, and a shared place its first `most` names."""

    def shared(placed: Sequence[Placed]) -> list[tuple[list[Placed], str]]:
        groups = [list(group) for _, group in groupby(placed, lambda each: each.place)]
        return [(group, some_of([names.get(each.player, "") for each in group], most)) for group in groups]

    def with_points(placed: Sequence[Placed]) -> str:
        return listed(
            wordless("{name} ({points})", name=who, points=brief(group[0].figure))
            for group, who in shared(placed)
        )

    lines: list[str] = [
        msg(
            "**The daily challenge for {day}** · one deal for everyone · ranking closes {when}",
            day=iso_day(post.day),
            when=closes,
        ),
        _playing(post.playing, names, min(most, PLAYERS_NAMED)),
    ]
    if post.final_table:
        month = month_name(month_of(post.day) - DAY)
        lines.append(
            msg("🏆 **The champion of {month}**: {players}", month=month, players=with_points(post.champions))
        )
        table = shared(post.final_table) if post.final_table != post.champions else []
        lines += [
            joined(" · ", [joined(" ", [f"`{group[0].place:>2}`", who]), brief(group[0].figure)])
            for group, who in table
        ]
    for key, tries in post.tries.items():
        podium, tried = post.podiums[key], plural("{n} player tried", "{n} players tried", tries)
        won = podium and has_won(podium[0].figure)
        yesterday = msg("**Yesterday's {game}**", game=GAMES[key].title)
        lines.append(joined(" · ", [yesterday, tried, "" if won else msg("nobody won")]))
        lines += [_result(group, who) for group, who in shared(podium) if group[0].place <= places]
    if post.week:
        lines.append(msg("🏆 **Last week's champion**: {players}", players=with_points(post.week)))
    if post.leaders:
        month = dated(post.day, "yMMMM", "%B")
        lines.append(msg("**Season** · {month}: {players}", month=month, players=with_points(post.leaders)))
    if post.streak:
        lines.append(
            plural("This server's streak: **{n} day**", "This server's streak: **{n} days**", post.streak)
        )
    return lines


def _playing(players: Mapping[int, bool], names: Mapping[int, str], most: int) -> str:
    marked = [names.get(player, "") + " ✅" * won for player, won in players.items()]
    return msg("**Playing today**: {players}", players=some_of(marked, most)) if players else ""


def _result(group: Sequence[Placed], who: str) -> str:
    place, _, result = group[0]
    assert isinstance(result, DailyResult)
    if not result.outcome:
        return msg("Furthest: {players} · {far}", players=who, far=brief(result))
    how = figure(result) if len(group) == 1 else joined(" · ", [WINS[result.outcome], brief(result)])
    return joined(" · ", [joined(" ", [MEDALS[place - 1], who]), how])
