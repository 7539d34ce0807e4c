"""Plans and their steps, in a player's terms."""

from collections.abc import Sequence

from patience.advice.stages import Stage, outline
from patience.advice.steps import Step
from patience.cards import card_name
from patience.messages import joined, msg, plural, wordless
from patience.rules import Game
from patience.state import DEAL, Move, Swap, View

_NUMBERS = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫"
MOST_LISTED = len(_NUMBERS)


def step_text(game: Game, step: Step) -> str:
    if isinstance(step.action, Swap):
        return _with_length(step, _swap_text(game, step.view, step.action))
    return _with_length(step, game.describe(step.view, step.action))


def steps_text(game: Game, line: Sequence[Step], most: int) -> str:
    """Spider's steps, numbered as their arrows are. The later ones name the card that they land on."""
    texts = [step_text(game, line[0]), *(_brief_text(game, step) for step in line[1:most])]
    if len(line) == 1:
        return texts[0]
    numbered = [joined(" ", pair) for pair in zip(_NUMBERS, texts, strict=False)]
    more = len(line) - len(texts)
    return joined(", ", [*numbered, plural("and {n} more step", "and {n} more steps", more) if more else ""])


def _brief_text(game: Game, step: Step) -> str:
    if step.action == DEAL or isinstance(step.action, Swap):
        return step_text(game, step)
    source, target, size = step.action
    card, onto = card_name(step.view.piles[source].cards[-size]), step.view.piles[target].cards
    if onto:
        return _with_length(step, msg("{card} on {below}", card=card, below=card_name(onto[-1])))
    return _with_length(step, msg("{card} to empty column {name}", card=card, name=game.places[target].name))


def _swap_text(game: Game, view: View, swap: Swap) -> str:
    source, target, size, back = swap
    return msg(
        "swap {card} in column {name} with {other} in column {other_name}",
        card=card_name(view.piles[source].cards[-size]),
        name=game.places[source].name,
        other=card_name(view.piles[target].cards[-back]),
        other_name=game.places[target].name,
    )


def _with_length(step: Step, text: str) -> str:
    """Without it, a carry would look like a move against the rules."""
    if step.action == DEAL or len(step.moves) == 1:
        return text
    return plural("{step} in {n} move", "{step} in {n} moves", len(step.moves), step=text)


def plan_text(game: Game, plan: Sequence[Stage], reason: str = "") -> str:
    """The first step, and what the plan is for. `reason` is used if the plan is that one move."""
    is_one_move = len(plan) == len(plan[0].moves) == 1
    purpose = reason if reason and is_one_move else outline(plan)
    return wordless("{step} ({purpose})", step=step_text(game, plan[0].steps[0]), purpose=purpose)


def stage_text(plan: Sequence[Stage], number: int) -> str:
    """Counted from 1."""
    purpose = plan[number - 1].purpose
    return msg("**Stage {number} of {count}** {purpose}.", number=number, count=len(plan), purpose=purpose)


def typed_steps(game: Game, line: Sequence[Move]) -> str:
    """For where there is no picture: the moves as they are typed."""
    return msg("In order: `{moves}`", moves=_typed(game, line)) if len(line) > 1 else ""


def typed_stages(game: Game, plan: Sequence[Stage]) -> str:
    """For a terminal: a line for each stage, with its moves as they are typed."""
    if len(plan) < 2:
        return typed_steps(game, plan[0].moves) if plan else ""
    lines = (
        wordless("{stage} `{moves}`", stage=stage_text(plan, number), moves=_typed(game, stage.moves))
        for number, stage in enumerate(plan, 1)
    )
    return joined("\n", lines)


def _typed(game: Game, line: Sequence[Move]) -> str:
    return ", ".join(map(game.move_text, line))
