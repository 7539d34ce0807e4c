"""How to play."""

from patience.lessons import lessons
from patience.messages import joined, msg, wordless
from patience.rules import Game

COMMANDS = msg(
    "- Start: /new · /daily for today's challenge · /resume to go back from it\n"
    "- Play: /move · /deal · /undo · /redo · /hint · /board\n"
    "- End: /finish · /restart · /resign\n"
    "- Look back: /review · /stats"
)
"""Those that both front ends have. Each adds its own."""


def how_to_play(game: Game) -> str:
    advice, scoring = section(msg("Advice"), game.advice), section(msg("Score"), game.scoring)
    return joined("\n\n", [section(game.title, game.rules), typed_moves(game), advice, scoring])


def typed_moves(game: Game) -> str:
    examples = (joined(": ", [f"- `/move {typed}`", meaning]) for typed, meaning in game.examples)
    return section(msg("Moves"), joined("\n", examples))


def section(title: str, text: str) -> str:
    return wordless("**{title}**\n{text}", title=title, text=text)


def rule_in_brief(game: Game) -> str:
    """For a newcomer's first board."""
    return joined(" ", [game.goal, lessons()[game.key].rule if game.key in lessons() else ""])
