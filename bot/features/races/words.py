"""A race, in words. None of them names a card."""

from collections.abc import Mapping

from bot.core.markup import time_left
from bot.core.words.counts import won_of
from bot.features.races.results import RaceRecord, Rivalry, Standings
from data.queries.race_entries import Entry, Outcome
from data.queries.races import Format, Race, RankedBy
from patience.games import GAMES
from patience.messages import joined, msg, plural, wordless

MOST_RIVALS = 10

_FORMER = msg("a former player")
_FORMATS = {Format.OPEN: msg("Race"), Format.DUEL: msg("Duel"), Format.CHALLENGE: msg("Challenge")}
_RULES = {RankedBy.SCORE: msg("Best score wins."), RankedBy.TIME: msg("Fastest win comes first.")}
_WINS = {Outcome.CLEAN: msg("clean win"), Outcome.WON: msg("won"), Outcome.HINTED: msg("won with a hint")}


def title(race: Race) -> str:
    return joined(" · ", [_FORMATS[race.format], GAMES[race.game_key].title])


def heading(standings: Standings, names: Mapping[int, str]) -> list[str]:
    race = standings.race
    lines: list[str] = [wordless("🏁 **{title}**", title=title(race))]
    if race.closed_at:
        return [*lines, _verdict(standings, names), *_cautions(standings)]
    closes = msg("Closes {when}.", when=time_left(race.closes_at))
    lines += [_invitation(standings, names), joined(" ", [_RULES[race.ranked_by], closes])]
    return lines + _cautions(standings)


def ranking(standings: Standings, names: Mapping[int, str]) -> list[str]:
    race = standings.race
    lines: list[str] = [
        wordless("`{place:>2}` {name} · {how}", place=e.place, name=_name(e, names), how=_result(race, e))
        for e in standings.ranked
    ]
    absent = msg("didn't join") if race.closed_at else msg("hasn't joined")
    invited = (entry for entry in standings.entries if entry.outcome is Outcome.INVITED and lines)
    return lines + [joined(" · ", [_name(entry, names), absent]) for entry in invited]


def small_print(race: Race) -> str:
    rules = msg("One attempt each, in private, with no hints.")
    if race.format is Format.CHALLENGE:
        rules = joined(" ", [msg("Everyone gets that same deal."), rules])
    elif race.par is not None:
        rules = joined(" ", [msg("Everyone gets the same winnable deal."), rules])
    else:
        rules = joined(" ", [msg("Everyone gets the same deal, which may not be winnable."), rules])
    return joined(" ", [rules, "" if race.editable else msg("**Standings** brings this up to date.")])


def brief(race: Race, entry: Entry) -> str:
    """A word or two, for the podium."""
    if not entry.won:
        return f"{entry.done}/{entry.needed}"
    return _time(entry.ms) if race.ranked_by is RankedBy.TIME else msg("score {score}", score=entry.score)


def own_place(standings: Standings, game_id: int) -> str:
    """Under a racer's last board."""
    race, ranked = standings.race, standings.ranked
    if not (mine := next((entry for entry in ranked if entry.game_id == game_id), None)):
        return ""
    timed = mine.won and race.ranked_by is RankedBy.TIME
    time = msg("Your time: {time}.", time=_time(mine.ms)) if timed else ""
    if race.closed_at:
        return joined(" ", [time, msg("Final place: **{place}** of {of}.", place=mine.place, of=len(ranked))])
    so_far = msg("Place so far: **{place}** of {of}.", place=mine.place, of=len(ranked))
    return joined(" ", [time, so_far, msg("The race closes {when}.", when=time_left(race.closes_at))])


def race_lines(record: RaceRecord, names: Mapping[int, str], reader: int) -> list[str]:
    """The reader comes first among another player's opponents, so that any two can look up their record."""
    if not record.tally.played:
        return []
    rivals = sorted(record.rivals, key=lambda player: player != reader)
    lines = [_against(names[player], record.rivals[player]) for player in rivals[:MOST_RIVALS]]
    if (others := len(rivals) - MOST_RIVALS) > 0:
        lines.append(plural("And {n} more player.", "And {n} more players.", others))
    return [msg("**Races**: {record}", record=won_of(record.tally)), *lines]


def _against(name: str, met: Rivalry) -> str:
    record = msg("Against {player}: won {won}, lost {lost}", player=name, won=met.ahead, lost=met.behind)
    return joined(", ", [record, msg("tied {tied}", tied=met.level) if met.level else ""])


def _invitation(standings: Standings, names: Mapping[int, str]) -> str:
    race, entries = standings
    if race.format is Format.DUEL:
        first, second = (_name(entry, names) for entry in entries)
        return msg("{player} challenges {opponent}.", player=first, opponent=second)
    if race.format is Format.CHALLENGE:
        return plural(
            "{player} won this deal in {n} move, with a score of {score}. Can you beat it?",
            "{player} won this deal in {n} moves, with a score of {score}. Can you beat it?",
            entries[0].moves,
            player=_name(entries[0], names),
            score=entries[0].score,
        )
    return ""


def _cautions(standings: Standings) -> list[str]:
    race, entries = standings
    hinted = race.format is Format.CHALLENGE and entries[0].outcome is Outcome.HINTED
    return [
        msg("The challenger's board was public, so some may have seen the cards.") if race.exposed else "",
        msg("The challenger had a hint.") if hinted else "",
    ]


def _verdict(standings: Standings, names: Mapping[int, str]) -> str:
    first = [e for e in standings.ranked if e.place == 1 and e.outcome is not Outcome.UNTRIED]
    if not first:
        return msg("Closed. Nobody played.")
    if len(first) > 1:
        return msg("Closed, with a tie for first place.")
    if first[0].won:
        return msg("Closed. The winner is **{player}**!", player=_name(first[0], names))
    return msg("Closed. Nobody won the deal, and **{player}** got furthest.", player=_name(first[0], names))


def _result(race: Race, entry: Entry) -> str:
    if entry.won:
        return joined(" · ", [_WINS[entry.outcome], brief(race, entry)])
    if entry.outcome is Outcome.UNTRIED:
        return msg("made no move")
    at = {"done": entry.done, "needed": entry.needed}
    if entry.is_open:
        moves = plural("{n} move", "{n} moves", entry.moves)
        return joined(" · ", [msg("playing, {done}/{needed}", **at), moves])
    lost = entry.outcome is Outcome.LOST
    how = msg("lost at {done}/{needed}", **at) if lost else msg("got to {done}/{needed}", **at)
    return joined(" · ", [how, msg("score {score}", score=entry.score)])


def _name(entry: Entry, names: Mapping[int, str]) -> str:
    return names[entry.player_id] if entry.player_id else _FORMER


def _time(ms: int) -> str:
    minutes, tenths = divmod(ms // 100, 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths // 10:02}" if hours else f"{minutes}:{tenths / 10:04.1f}"
