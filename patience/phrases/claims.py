"""Claims as sentences, with their figures."""

from collections.abc import Iterable, Sequence

from patience.advice import measures
from patience.advice.claims import Claim, Measure
from patience.advice.ways import Ways
from patience.cards import RANK_NAMES, card_name
from patience.messages import joined, listed, msg, percent, plural

_MOST_RANKS = 5


def reasons_text(claims: Sequence[Claim], ways: Ways) -> str:
    first, *others = (_clause(claim, ways) for claim in claims)
    # Translators: "It" is the better way. Each {claim} starts with a verb: "leaves 1 space, against your 0".
    return joined(
        " ",
        [msg("The better way {claim}.", claim=first), *(msg("It {claim}.", claim=each) for each in others)],
    )


def objection_text(claim: Claim) -> str:
    """It follows the reasons that outweigh it."""
    figures = {"yours": int(claim.played), "better": int(claim.better)}
    match claim.measure:
        case Measure.RUNS:
            return msg("That outweighs your lead in runs ({yours} to {better}).", **figures)
        case Measure.SPACES:
            return msg("That outweighs your lead in spaces ({yours} to {better}).", **figures)
        case Measure.LINKS:
            return msg("That outweighs your lead in links in suit ({yours} to {better}).", **figures)
    return msg("That outweighs the card that you turned.")


def _clause(claim: Claim, ways: Ways) -> str:
    game, end, count = ways.game, ways.better.end, int(claim.better)
    match claim.measure:
        case Measure.WIN:
            return msg("wins the game")
        case Measure.TURN:
            return _missed_turn(ways)
        case Measure.WELCOME:
            return _welcome(claim, ways)
        case Measure.READY:
            column = min(
                {*measures.ready_to_turn(game, end)} - {*measures.ready_to_turn(game, ways.played.end)}
            )
            return msg(
                "keeps another card one move from turning, in column {name}, which yours doesn't",
                name=game.places[column].name,
            )
        case Measure.RUNS:
            fact = plural("has {n} run complete", "has {n} runs complete", count)
        case Measure.SPACES:
            fact = plural("leaves {n} space", "leaves {n} spaces", count)
        case Measure.LINKS:
            fact = plural("has {n} link in suit", "has {n} links in suit", count)
        case Measure.BREAKS:
            fact = plural("leaves {n} card out of order", "leaves {n} cards out of order", count)
        case Measure.SORTED:
            fact = plural("has {n} column wholly in order", "has {n} columns wholly in order", count)
        case Measure.NEAREST:
            name = game.places[measures.nearest_to_empty(game, end)].name
            fact = plural(
                "leaves a column ({name}) just {n} move from empty",
                "leaves a column ({name}) just {n} moves from empty",
                count,
                name=name,
            )
        case _:
            return _prospect(claim, ways)
    return msg("{fact}, against your {figure}", fact=fact, figure=int(claim.played))


def _missed_turn(ways: Ways) -> str:
    assert ways.better.turns is not None
    name = ways.game.places[ways.better.turns].name
    if not ways.played.deals:
        return msg("turns a card in column {name}, and yours turns none", name=name)
    buried = card_name(ways.played.end.piles[ways.better.turns].cards[-1])
    return msg("turns a card in column {name} first, where your deal buries {card}", name=name, card=buried)


def _welcome(claim: Claim, ways: Ways) -> str:
    better, played = (measures.welcome_ranks(ways.game, way.end) for way in (ways.better, ways.played))
    return msg(
        "gives a turned {ranks} somewhere to go: {share} of the unseen cards would fit, against your {yours}",
        ranks=_ranks(value for value in better if value not in played),
        share=percent(claim.better, 0),
        yours=percent(claim.played, 0),
    )


def _prospect(claim: Claim, ways: Ways) -> str:
    when = msg("after the deal") if ways.better.deals else msg("after the next card")
    blanks = {"when": when, "share": percent(claim.better, 0)}
    figure: object = percent(claim.played, 0)
    match claim.measure:
        case Measure.KEPT_RUN:
            return msg("keeps a run on the table, and can complete it {when} {share} of the time", **blanks)
        case Measure.LATER_TURNS:
            count, figure = round(claim.better), round(claim.played)
            fact = plural(
                "turns about {n} card before the coach must deal or stop",
                "turns about {n} cards before the coach must deal or stop",
                count,
            )
        case Measure.NEXT_LINKS:
            count, figure = round(claim.better), round(claim.played)
            fact = plural(
                "leads to about {n} link in suit {when}",
                "leads to about {n} links in suit {when}",
                count,
                when=when,
            )
        case Measure.NEXT_SPACE:
            fact = msg("gives you a space {when} {share} of the time", **blanks)
        case Measure.NEXT_RUN:
            fact = msg("lets you complete a run {when} {share} of the time", **blanks)
        case Measure.NEXT_TURN if _leaves_no_card_hidden(ways):
            fact = msg("lets you win {when} {share} of the time", **blanks)
        case Measure.NEXT_TURN if ways.better.deals:
            fact = msg("lets you turn a card after the deal {share} of the time", share=blanks["share"])
        case _:
            fact = msg("lets you turn a second card {share} of the time", share=blanks["share"])
    clause = msg("{fact}, against your {figure}", fact=fact, figure=figure)
    if 0 < len(claim.ranks) <= _MOST_RANKS:
        return msg("{claim} (a turned {ranks} makes the difference)", claim=clause, ranks=_ranks(claim.ranks))
    return clause


def _leaves_no_card_hidden(ways: Ways) -> bool:
    hidden = sum(pile.hidden for pile in measures.columns(ways.game, ways.better.end))
    return hidden == (ways.better.turns is not None)


def _ranks(values: Iterable[int]) -> str:
    return listed((RANK_NAMES[value] for value in values), "or")
