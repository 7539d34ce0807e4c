"""Numbers in sentences."""

from data.queries.stats import Tally
from patience import messages
from patience.messages import msg, number, wordless


def won_of(tally: Tally) -> str:
    return msg("won {won} of {played}", won=number(tally.won), played=number(tally.played))


def with_rate(tally: Tally) -> str:
    if not tally.played:
        return won_of(tally)
    return wordless("{won} ({rate})", won=won_of(tally), rate=messages.percent(tally.rate))
