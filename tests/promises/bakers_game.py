"""Baker's Game, written with the public names alone. Importing it registers the game, so only a process of
its own does."""

from patience.cards import card_name, card_names, full_suits, rank, suit
from patience.errors import IllegalMove, Rule
from patience.families.building import BuildingGame
from patience.games import GAMES
from patience.places import Kind, Place, columns, foundations
from patience.roles.searching import Search
from patience.state import DEAL, Move, StateBuilder
from render.layouts import LAYOUTS, Layout, row

CELLS = range(8, 12)


class Bakers(BuildingGame):
    key = "bakers"
    title = "Baker's Game"
    deck = full_suits(range(4))
    places = (*columns(8), *(Place(Kind.CELL, name) for name in "abcd"), *foundations(4))
    columns = range(8)
    sources = range(12)
    homes = ((12,), (13,), (14,), (15,))
    longest_move = 1
    hint_positions = 100
    solver = Search("any_game", 5000)
    rules = "Build the foundations.\n- Build down in {suit}."
    advice = "- Keep the cells free."
    examples = (("3 7", "from column 3 to column 7"),)

    def lay_out(self, cards):
        table = StateBuilder.empty(len(self.places))
        for column in self.columns:
            table.set(column, up=cards[column::8])
        return table.state()

    def fits(self, below, above):
        return suit(below) == suit(above) and rank(below) == rank(above) + 1

    def needs(self, card):
        return card_name(card + 1)

    def guards(self, card):
        return ()

    def moves(self, view):
        cells = [i for i in CELLS if not view.piles[i].cards]
        return super().moves(view) + [Move(i, j) for i in self.columns if view.piles[i].cards for j in cells]

    def check(self, view, move):
        if move == DEAL:
            raise IllegalMove(Rule.NO_STOCK, "There is no stock.")
        super().check(view, move)

    def check_aside(self, view, move):
        if move.source in CELLS or view.piles[move.target].cards:
            raise IllegalMove(Rule.NO_ROOM, "That cell won't take it.")

    def deals_left(self, view):
        return None

    def summary(self, view):
        return f"cell a {card_names(view.piles[8].cards)}"

    def merit(self, view):
        return self.progress(view)[0]

    def reason(self, view, move):
        return f"shifts {card_name(view.piles[move.source].cards[-1])}"


class InSuit(type(GAMES["freecell"])):
    """FreeCell's solver would break this game's rules, so it must not be inherited."""

    key = "insuit"
    title = "FreeCell in suit"
    fits, needs = Bakers.fits, Bakers.needs


for game in (Bakers(), InSuit()):
    GAMES[game.key] = game
    LAYOUTS[game.key] = Layout(
        9, 640, {Kind.CELL: row(4, 0, 38), Kind.FOUNDATION: row(4, 5, 38), Kind.COLUMN: row(8, 0, 180)}
    )
