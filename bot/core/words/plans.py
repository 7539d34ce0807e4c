"""Plans and their steps, in a player's terms."""

from collections.abc import Sequence

from patience.advice.stages import Stage, outline
from patience.advice.steps import Step
from patience.cards import card_name
from patience.messages import joined, msg, wordless
from patience.rules import Game
from patience.state import Move, Swap


def step_text(game: Game, step: Step) -> str:
    if not isinstance(step.action, Swap):
        return game.describe(step.view, step.action)
    source, target, size, back = step.action
    return msg(
        "swap {card} in column {name} with {other} in column {other_name}",
        card=card_name(step.view.piles[source].cards[-size]),
        name=game.places[source].name,
        other=card_name(step.view.piles[target].cards[-back]),
        other_name=game.places[target].name,
    )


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
