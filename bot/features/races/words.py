"""A race, in words. None of them names a card."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.core.markup import plain, time_left
from bot.core.words.counts import won_of
from bot.features.races.service import RaceRecord
from bot.features.races.standings import Racer, Standings
from bot.features.races.starts import LONGEST_TITLE
from data.queries.race_entries import Entry, EntryStatus, Rivalry
from data.queries.races import ClosedBy, Format, Race, RankedBy
from data.records import SavedGame
from patience.advice.how_far import MOST_FOR_PLACE, points, worth
from patience.games import GAMES
from patience.messages import joined, msg, percent, plural, wordless

MOST_RIVALS = 10

_VOID = msg("**This race is void**, as not everyone had finished.")
_FORMATS = {Format.OPEN: msg("Race"), Format.DUEL: msg("Duel"), Format.CHALLENGE: msg("Challenge")}
_WINS = {
    EntryStatus.CLEAN: msg("clean win"),
    EntryStatus.WON: msg("won"),
    EntryStatus.HINTED: msg("won with a hint"),
}


def kind_and_game(race: Race) -> str:
    kind = msg("Event") if race.is_event and race.format is Format.OPEN else _FORMATS[race.format]
    return joined(" · ", [kind, GAMES[race.game_key].title])


def title_line(race: Race) -> str:
    deals = plural("{n} deal", "{n} deals", race.deals) if race.is_event else ""
    if not race.title:
        return joined(" · ", [wordless("🏁 **{title}**", title=kind_and_game(race)), deals])
    about = joined(" · ", [GAMES[race.game_key].title, deals])
    return wordless("🏁 **{title}**\n{about}", title=plain(race.title, LONGEST_TITLE), about=about)


def heading(standings: Standings, names: Mapping[int, str], now: datetime) -> list[str]:
    race = standings.race
    if race.closed_at:
        middle = [_verdict(standings, names), why_closed(race)]
    else:
        middle = [_invitation(standings, names), schedule(race, now)]
    return [title_line(race), *middle, *_cautions(standings)]


def schedule(race: Race, now: datetime) -> str:
    if now < race.opens_at:
        starts = msg("Starts {date} ({when}).", date=_date(race.opens_at), when=time_left(race.opens_at))
        return joined("\n", [starts, msg("Closes {when}.", when=_date(race.closes_at))])
    return msg("Closes {when}.", when=time_left(race.closes_at))


def why_closed(race: Race) -> str:
    assert race.closed_at
    when = time_left(race.closed_at)
    match race.closed_by:
        case ClosedBy.FINISH:
            return msg("The race closed {when}, as both players had finished.", when=when)
        case ClosedBy.STARTER:
            return msg("The starter closed the race {when}.", when=when)
        case ClosedBy.MODERATOR:
            return msg("A moderator closed the race {when}.", when=when)
    return msg("The race closed {when}, as its time was up.", when=when)


def ranking(race: Race, racers: Sequence[Racer], names: Mapping[int, str]) -> list[str]:
    return [
        wordless(
            "`{place:>2}` {name} · {how}",
            place=racer.place,
            name=_name(racer.best, names),
            how=_event_result(race, racer) if race.is_event else _result(race, racer.best),
        )
        for racer in racers
    ]


def absences(standings: Standings, names: Mapping[int, str]) -> list[str]:
    absent = msg("didn't join") if standings.race.closed_at else msg("hasn't joined")
    return [joined(" · ", [_name(entry, names), absent]) for entry in standings.absent if standings.ranked]


def rule(race: Race) -> str:
    """The rule by which the race is ranked. It must say what `Standings` does."""
    if race.ranked_by is RankedBy.POINTS:
        return msg(
            "Most points wins. A deal earns {won} if won, {clean} with no undo, or else a share of {half} by "
            "how far it got. Each player below you adds 1 to those, up to {most}.",
            won=worth(race.game_key),
            clean=points(race.game_key, 100, clean=True, hinted=False),
            half=worth(race.game_key) // 2,
            most=MOST_FOR_PLACE,
        )
    if race.ranked_by is RankedBy.TIME:
        wins = msg("The fastest win ranks first, breaks included.")
    else:
        wins = msg("Clean wins, with no undo, rank above other wins, and each by score.")
    return joined(" ", [wins, msg("The rest rank by how far they got.")])


def conditions(race: Race) -> str:
    if race.format is Format.CHALLENGE:
        deal = msg("Everyone gets that same deal.")
    elif race.is_event and race.winnable:
        deal = msg("Everyone gets the same winnable deals, to play in any order.")
    elif race.is_event:
        deal = msg("Everyone gets the same deals, to play in any order. They may not be winnable.")
    elif race.winnable:
        deal = msg("Everyone gets the same winnable deal.")
    else:
        deal = msg("Everyone gets the same deal, which may not be winnable.")
    stale = "" if race.editable else msg("**Standings** brings this up to date.")
    return joined(" ", [deal, msg("One attempt each, in private, with no hints."), stale])


def brief(race: Race, racer: Racer) -> str:
    """A result in a word or two, for the podium."""
    if race.is_event:
        return _points(racer.total)
    if not racer.best.won:
        return _how_far(racer.best)
    if race.ranked_by is RankedBy.TIME:
        return _time(racer.best.ms, tenths=True)
    return msg("score {score}", score=racer.best.score)


def deal_name(deal: int) -> str:
    return msg("Deal {n}", n=deal + 1)


def own_deals(standings: Standings, player: int) -> list[str]:
    """A line for each of an event's deals that the player has opened."""
    racer = standings.racer(player)
    earned = racer.points if racer else {}
    return [
        joined(
            " · ",
            [
                deal_name(entry.deal),
                _result(standings.race, entry),
                _points(earned[entry.deal]) if entry.deal in earned else "",
            ],
        )
        for entry in standings.entries_of(player)
        if entry.game_id
    ]


def own_place(standings: Standings, player: int) -> str:
    if not (racer := standings.racer(player)):
        return ""
    among = {"place": racer.place, "of": len(standings.ranked)}
    if standings.race.closed_at:
        return msg("Final place: **{place}** of {of}.", **among)
    return msg("Place so far: **{place}** of {of}.", **among)


def own_result(standings: Standings, saved: SavedGame) -> list[str]:
    """What a racer's board says once they have finished its deal, or the race has closed."""
    race, racer = standings.race, standings.racer(saved.player_id)
    if race.closed_at and race.void:
        return [_VOID, why_closed(race)]
    entry = next((each for each in standings.entries if each.game_id == saved.id), None)
    earned = ""
    if racer and entry and entry.deal in racer.points:
        earned = plural("This deal earns {n} point.", "This deal earns {n} points.", racer.points[entry.deal])
    elif entry and entry.won and race.ranked_by is RankedBy.TIME:
        earned = msg("Your time: {time}.", time=_time(entry.ms, tenths=True))
    if race.closed_at:
        ending = why_closed(race)
    else:
        ending = msg("The race closes {when}.", when=time_left(standings.closes_at))
    return [earned, own_place(standings, saved.player_id), ending]


def race_lines(record: RaceRecord, names: Mapping[int, str], reader: int) -> list[str]:
    """The reader comes first among another player's opponents, so that any two can look up their record."""
    if not record.tally.played:
        return []
    rivals = sorted(record.rivals, key=lambda player: player != reader)
    lines = [_against(names[player], record.rivals[player]) for player in rivals[:MOST_RIVALS]]
    if (others := len(rivals) - MOST_RIVALS) > 0:
        lines.append(more_players(others))
    return [msg("**Races**: {record}", record=won_of(record.tally)), *lines]


def more_players(count: int) -> str:
    return plural("And {n} more player.", "And {n} more players.", count)


def _against(name: str, met: Rivalry) -> str:
    record = msg("Against {player}: won {won}, lost {lost}", player=name, won=met.ahead, lost=met.behind)
    return joined(", ", [record, msg("tied {tied}", tied=met.level) if met.level else ""])


def _invitation(standings: Standings, names: Mapping[int, str]) -> str:
    firsts = [entries[0] for entries in standings.seats.values()]
    if standings.race.format is Format.DUEL and all(entry.counts for entry in firsts):
        first, second = (_name(entry, names) for entry in firsts)
        return msg("{player} challenges {opponent}.", player=first, opponent=second)
    if standings.race.format is Format.CHALLENGE and firsts[0].counts:
        return plural(
            "{player} won this deal in {n} move, with a score of {score}. Can you beat it?",
            "{player} won this deal in {n} moves, with a score of {score}. Can you beat it?",
            firsts[0].moves,
            player=_name(firsts[0], names),
            score=firsts[0].score,
        )
    return ""


def _cautions(standings: Standings) -> list[str]:
    race, entries = standings.race, standings.entries
    hinted = race.format is Format.CHALLENGE and entries[0].status is EntryStatus.HINTED
    return [
        msg("The challenger's board was public, so some may have seen the cards.") if race.exposed else "",
        msg("The challenger had a hint, so any other win ranks higher.") if hinted else "",
    ]


def _verdict(standings: Standings, names: Mapping[int, str]) -> str:
    leaders = standings.leaders
    if standings.race.void:
        return _VOID
    if not leaders:
        return msg("There is no winner.")
    if len(leaders) > 1:
        return plural("{n} player shares first place.", "{n} players share first place.", len(leaders))
    name = _name(leaders[0].best, names)
    if standings.race.is_event or leaders[0].best.won:
        return msg("The winner is **{player}**!", player=name)
    return msg("Nobody won the deal, and **{player}** got furthest.", player=name)


def _event_result(race: Race, racer: Racer) -> str:
    finished = sum(entry.is_finished for entry in racer.attempts)
    won = sum(entry.won for entry in racer.attempts)
    if race.closed_at:
        return joined(" · ", [_points(racer.total), plural("{n} win", "{n} wins", won) if won else ""])
    return joined(
        " · ", [_points(racer.total), msg("{done} of {deals} done", done=finished, deals=race.deals)]
    )


def _result(race: Race, entry: Entry) -> str:
    if entry.won and race.ranked_by is RankedBy.TIME:
        return joined(" · ", [msg("won"), _time(entry.ms, tenths=True)])
    if entry.won:
        played = _time(entry.played_ms or entry.ms)
        return joined(" · ", [_WINS[entry.status], msg("score {score}", score=entry.score), played])
    if entry.status is EntryStatus.PLAYING:
        return msg("playing, at {far}", far=_how_far(entry))
    if entry.status is EntryStatus.STUCK:
        return msg("no move left at {far}", far=_how_far(entry))
    return msg("got to {far}", far=_how_far(entry))


def _name(entry: Entry, names: Mapping[int, str]) -> str:
    return names[entry.player_id] if entry.player_id else msg("a former player")


def _how_far(entry: Entry) -> str:
    return percent(entry.how_far / 100, decimals=0)


def _points(count: int) -> str:
    return plural("{n} point", "{n} points", count)


def _date(moment: datetime) -> str:
    """Discord shows it with its weekday and time, in each reader's own zone."""
    return f"<t:{int(moment.timestamp())}:F>"


def _time(ms: int, tenths: bool = False) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    time = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{time}.{ms // 100 % 10}" if tenths else time
