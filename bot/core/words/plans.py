"""What a line of Spider moves gains, in a player's terms."""

from collections.abc import Sequence

from patience.advice.gains import gains
from patience.cards import suit
from patience.messages import joined, msg, plural
from patience.rules import Game
from patience.state import DEAL, Move, View


def outcome(game: Game, view: View, line: Sequence[Move]) -> str:
    """Its gains and their price, as the items of a row. Empty if it only shuffles."""
    runs, spaces, links, mixed, turns, deals, wins = gains(game, view, line)
    if wins:
        return msg("wins the game")
    items = [plural("completes {n} run", "completes {n} runs", runs) if runs else ""]
    if spaces > 0:
        items.append(plural("wins {n} space", "wins {n} spaces", spaces))
    if links > 0 and len(set(map(suit, game.deck))) == 1:
        items.append(plural("makes {n} link in a run", "makes {n} links in runs", links))
    elif links > 0:
        items.append(plural("makes {n} link in suit", "makes {n} links in suit", links))
    if mixed < 0:
        items.append(plural("clears {n} change of suit", "clears {n} changes of suit", -mixed))
    if turns is not None:
        items.append(msg("turns a card in column {name}", name=game.places[turns].name))
    if mixed > 0:
        items.append(plural("builds {n} time out of suit", "builds {n} times out of suit", mixed))
    if links < 0:
        items.append(plural("breaks {n} link", "breaks {n} links", -links))
    if spaces < 0:
        items.append(plural("fills {n} space", "fills {n} spaces", -spaces))
    return joined(" · ", [*items, msg("then deals") if deals and len(line) > 1 else ""])


def plan_line(game: Game, view: View, line: Sequence[Move]) -> str:
    """A single move's reason says it all."""
    if len(line) < 2:
        return ""
    gained = outcome(game, view, line) or msg("puts the columns in better order")
    count = sum(move != DEAL for move in line)
    return plural("**Plan** of {n} move: {gains}.", "**Plan** of {n} moves: {gains}.", count, gains=gained)


def typed_steps(game: Game, line: Sequence[Move]) -> str:
    """For where there is no picture: the moves as they are typed."""
    return msg("In order: `{moves}`", moves=", ".join(map(game.move_text, line))) if len(line) > 1 else ""
