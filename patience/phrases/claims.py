"""Claims as sentences, with their figures."""

from collections.abc import Callable, Iterable, Sequence

from patience.advice import measures
from patience.advice.claims import Claim, Measure
from patience.advice.ways import Ways
from patience.cards import RANK_NAMES, SUIT_SYMBOLS, Card, card_name, rank
from patience.families.runs import follows_in_suit
from patience.messages import joined, listed, msg, percent, plural, wordless
from patience.rules import Game
from patience.state import View

_MOST_RANKS, _MOST_EXAMPLES = 5, 3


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
            return msg(
                "That outweighs your lead in cards on their own suit ({yours} to {better}).", **figures
            )
    return msg("That outweighs the card that you turned.")


def _clause(claim: Claim, ways: Ways) -> str:
    game, end, count = ways.game, ways.better.end, int(claim.better)
    fact: str
    match claim.measure:
        case Measure.WIN:
            return msg("wins the game")
        case Measure.TURN:
            return _missed_turn(ways)
        case Measure.WELCOME:
            return _welcome(claim, ways)
        case Measure.READY:
            return _ready(ways)
        case Measure.RUNS:
            suits = measures.finished_suits(game, end) - measures.finished_suits(game, ways.played.end)
            fact = plural(
                "gathers K to A in {suits}, and has {n} run complete",
                "gathers K to A in {suits}, and has {n} runs complete",
                count,
                suits=listed(SUIT_SYMBOLS[each] for each in suits),
            )
        case Measure.SPACES:
            fact = plural("leaves {n} space", "leaves {n} spaces", count)
        case Measure.LINKS:
            fact = plural("has {n} card on its own suit", "has {n} cards on their own suit", count)
            fact = _such_as(fact, ways.game, ways.better.end, ways.played.end, follows_in_suit)
        case Measure.BREAKS:
            fact = plural("leaves {n} card on a wrong rank", "leaves {n} cards on a wrong rank", count)
            yours = _such_as(str(int(claim.played)), game, ways.played.end, end, _is_a_break)
            return msg("{fact}, against your {figure}", fact=fact, figure=yours)
        case Measure.SORTED:
            fact = plural("has {n} column wholly in order", "has {n} columns wholly in order", count)
        case Measure.NEAREST:
            fact = plural(
                "leaves a column ({name}) just {n} move from empty",
                "leaves a column ({name}) just {n} moves from empty",
                count,
                name=game.places[measures.nearest_to_empty(game, end)].name,
            )
        case _:
            return _prospect(claim, ways)
    return msg("{fact}, against your {figure}", fact=fact, figure=int(claim.played))


def _such_as(fact: str, game: Game, end: View, other: View, is_meant: Callable[[Card, Card], bool]) -> str:
    """With examples that lie so at one end and not at the other."""
    only_here = [pair for pair in measures.pairs(game, end) - measures.pairs(game, other) if is_meant(*pair)]
    examples = [
        msg("{card} on {below}", card=card_name(card), below=card_name(below)) for below, card in only_here
    ]
    return (
        wordless("{fact} ({examples})", fact=fact, examples=joined(", ", examples[:_MOST_EXAMPLES]))
        if examples
        else fact
    )


def _is_a_break(below: Card, card: Card) -> bool:
    return rank(below) != rank(card) + 1


def _missed_turn(ways: Ways) -> str:
    column = ways.better.turns
    assert column is not None
    name = ways.game.places[column].name
    if not ways.played.deals:
        return msg("turns a card in column {name}, and yours turns none", name=name)
    return plural(
        "turns the card under {card} in column {name}, which your deal buries {n} card deep",
        "turns the card under {card} in column {name}, which your deal buries {n} cards deep",
        len(ways.played.end.piles[column].cards) + 1,
        card=card_name(ways.start.piles[column].cards[0]),
        name=name,
    )


def _ready(ways: Ways) -> str:
    game, end = ways.game, ways.better.end
    column = measures.ready_to_turn(game, end)[0]
    card = end.piles[column].cards[0]
    return msg(
        "ends with {card} free to go on {below}, which turns a second card in column {name}; "
        "yours has no such move",
        card=card_name(card),
        below=card_name(measures.uncovered(game, end, rank(card) + 1)),
        name=game.places[column].name,
    )


def _welcome(claim: Claim, ways: Ways) -> str:
    better, played = (measures.welcome_ranks(ways.game, way.end) for way in (ways.better, ways.played))
    ranks = [value for value in better if value not in played]
    return msg(
        "ends with {cards} uncovered, so a turned {ranks} has somewhere to go: "
        "{share} of the unseen cards would fit, against your {yours}",
        cards=listed(card_name(measures.uncovered(ways.game, ways.better.end, value + 1)) for value in ranks),
        ranks=_ranks(ranks),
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
                "leads to about {n} card on its own suit {when}",
                "leads to about {n} cards on their own suit {when}",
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
