"""The board as text: what the terminal prints, and the alt text of every picture."""

from patience.cards import Card, card_name
from patience.messages import joined, msg, msg_in
from patience.state import Status
from render.scene import Scene

MAX_ALT_TEXT = 1024
_MOST_CHOSEN = 3
"""Each card of a long run can go to each empty column, which would overflow the alt text."""
STATUSES = {
    Status.PLAYING: msg_in("a game's status", "playing"),
    Status.WON: msg_in("a game's status", "won"),
    Status.LOST: msg_in("a game's status", "lost"),
}


def headline(scene: Scene) -> str:
    figures = msg("score {score}", score=scene.score), msg("moves {moves}", moves=scene.moves)
    return joined(" · ", (scene.game.title, STATUSES[scene.status], *figures, scene.game.summary(scene.view)))


def board_text(scene: Scene) -> str:
    first_line = joined(" · ", (headline(scene), _chosen(scene)))
    return joined("\n", [first_line, *scene.game.board_lines(scene.view)])


def _chosen(scene: Scene) -> str:
    """ "chosen 7♠→3/5 6♠→4": each card that the picture marks, with its targets."""
    targets: dict[Card, list[str]] = {}
    for source, target, size in scene.chosen:
        card = scene.view.piles[source].cards[-size]
        targets.setdefault(card, []).append(scene.game.places[target].name)
    moves = [f"{card_name(card)}→{'/'.join(dict.fromkeys(names))}" for card, names in targets.items()]
    if len(moves) > _MOST_CHOSEN:
        moves[_MOST_CHOSEN - 1 : -1] = ["…"]
    return msg("chosen {moves}", moves=" ".join(moves)) if moves else ""
