"""What holds for the words and buttons of every reply."""

import re

from bot.core.controls import Button, Colour

NAMED = re.compile(r"\b(Undo|Redo|Restart|Choose|Cancel|Standings|Join|Share|Play plan|Try again)\b")
AS_A_VERB = re.compile(r"Choose (?!\*)|Try again [a-z]|Share it|\.\s+Try again\.")


def faults(reply):
    """A board has few lines and one colour, and no message names a button that it hasn't got."""
    buttons = [part for row in reply.rows for part in row if isinstance(part, Button)]
    labels, text = {button.label for button in buttons}, re.sub(r"```.*```\n?", "", reply.text, flags=re.S)
    is_a_board = reply.keeps_picture or (reply.picture and reply.picture.name == "board.png")
    found = []
    if is_a_board and labels & {"Undo", "Replay", "Ranking"}:
        if len(text.splitlines()) > (2 if "Undo" in labels else 4):
            found.append("too many lines")
        if {button.colour for button in buttons} - {Colour.GREY, Colour.GREEN}:
            found.append("another colour")
    if not labels & {"Moves", "Advice"}:  # /help is about the buttons of other messages
        found += [f"no {name}" for name in NAMED.findall(AS_A_VERB.sub("", text)) if name not in labels]
    return [f"{fault}: {text}" for fault in found]
