"""Which steps are worth trying.

A built card can go home and come back, so those steps only rearrange a position. The search counts the
others, which can't be taken back: a card leaves the talon, or the place where it was dealt.
"""

import numpy as np

from patience.solver.klondike.position import (
    ALL,
    SLOTS,
    SPACE,
    Position,
    free,
    in_sight,
    never_needed,
    next_up,
    offered,
    other_colour,
    play,
    with_twins,
)
from patience.solver.machinery.compiling import Record, inner, wide

MAX_ARRANGEMENTS = 256
ARRANGEMENT = np.dtype(
    [("home", "i8"), ("origin", "i8"), ("step", "i8"), ("ups", "i8"), ("builds", "i8"), ("wanted", "i8")]
)
"""A position's built cards, some home and some not: how it is reached, and the lasting steps it allows."""


@inner
def sure_step(dealt: Record, p: Position) -> int:
    """A card that loses nothing by going home, or 0."""
    due, safe = next_up(p.home), never_needed(p.home)
    ready = due & in_sight(p) & free(p)
    sure = ready & safe or ready & ~p.unmoved
    if not sure and dealt.draw == 1:
        sure = due & p.talon & safe
    elif not sure and not p.waste:
        # The talon's last card can leave without changing the turns of the others.
        waiting = due & p.talon & safe
        while waiting:
            card = waiting & -waiting
            waiting ^= card
            if p.talon & ~dealt.before[card % SLOTS] == card:
                return card
    return sure & -sure


@inner
def arrange(dealt: Record, p: Position, found: Record) -> int:
    """Fill `found` with the useful arrangements of a position, itself first, and count them."""
    on_offer, count, at = offered(dealt, p), 1, 0
    found[0].home, found[0].origin = p.home, 0
    while at < count:
        here = Position(found[at].home, p.talon, p.covered, p.unmoved, p.waste)
        open_cards, due, seen = free(here), next_up(here.home), in_sight(here)
        wanted, movers = _wants(dealt, here, on_offer, open_cards)
        ups = due & (seen & open_cards | _worth_sending(dealt, here, on_offer))
        builds = movers & open_cards >> 4
        found[at].ups, found[at].wanted = ups & (p.unmoved | p.talon), wanted
        found[at].builds = builds & (p.unmoved | p.talon) & ~ups
        tops = here.home & ~(other_colour(here.home) >> 4)
        changes = ups & seen & ~p.unmoved | builds & tops
        while changes and count < MAX_ARRANGEMENTS:
            card = changes & -changes
            changes ^= card
            if find(found, count, here.home ^ card) == count:
                found[count].home, found[count].origin = here.home ^ card, at
                found[count].step = -card if card & here.home else card
                count += 1
        at += 1
    return count


@inner
def find(found: Record, count: int, home: int) -> int:
    at = 0
    while at < count and found[at].home != home:
        at += 1
    return at


@inner
def _wants(dealt: Record, p: Position, on_offer: int, open_cards: int) -> tuple[int, int]:
    """The cards that would be built on at once if they were free, and those worth building.

    A card that only serves to be built on can wait until it is wanted: one from a foundation, one from a
    talon that is turned singly, or the foot of a column, which leaves a space.
    """
    movers = p.unmoved & ~dealt.feet
    spare = p.talon if dealt.draw == 1 else 0
    returnable = p.home & ~never_needed(p.home)
    wanted, before = ~open_cards & with_twins(next_up(p.home) & in_sight(p)), wide(-1)
    first = wanted | ~open_cards & with_twins(movers) << 4
    movers |= on_offer & ~spare
    while wanted != before:
        before = wanted
        wanted |= ~open_cards & with_twins(movers) << 4
        movers |= wanted & spare | (p.unmoved if wanted & SPACE else 0)
        lowered = wanted & returnable
        while lowered:
            movers |= lowered
            lowered = other_colour(lowered) << 4 & p.home
        wanted |= ~open_cards & with_twins(movers) << 4
    return (wanted if spare else first), movers


@inner
def _worth_sending(dealt: Record, p: Position, on_offer: int) -> int:
    """Turned singly, a talon's card can wait until a card in sight needs it home."""
    if dealt.draw > 1:
        return on_offer
    worth, below = 0, other_colour(in_sight(p)) >> 4 & p.talon
    while below:
        worth |= below
        below = other_colour(below) >> 4 & p.talon
    return worth


@inner
def is_deadlocked(dealt: Record, p: Position) -> bool:
    """Whether some card would stay where it was dealt even if no step got in another's way."""
    while p.unmoved:
        reached = ALL & ~p.covered
        leaving = p.unmoved & (p.home | (with_twins(reached) | SPACE) >> 4)
        rising = next_up(p.home) & reached
        if not leaving | rising:
            return True
        p = play(dealt, p, -(leaving & -leaving) if leaving else rising & -rising)
    return False
