import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageStat

from patience.cards import card_name, full_suits, make_card
from patience.families.runs import follows_in_suit
from patience.games import GAMES
from patience.marks import Marks
from patience.places import Kind
from patience.session import Session
from patience.state import DEAL, Move, Pile, Status, View
from render import sprites
from render.arrangement import arrange
from render.art.cards import GLYPH_HEIGHTS, HEIGHT, INDEX_TOP, INSET, WIDTH
from render.board import draw_board, labels, render_board, theme_for, warm_up
from render.frame import BAR_HEIGHT, DESKTOP_BOX, LABEL_HEIGHT, PHONE_BOX, frame_of
from render.layouts import LAYOUTS, Layout, layout_of, row
from render.palette import FELT_SHADES, UNUSED, palette_of
from render.scene import Deck, Scene
from render.text import MAX_ALT_TEXT, board_text
from render.themes import BRONZE, CHOICE, THEMES, Tone
from tests.support.scenes import hinted_game, scene_of, tall_column, unhinted, won_game

PHONE_WIDTH, PHONE_CORNER = 284, 16
RING_CORNERS = 4  # pixels of an index's margin that a ring may round off
SPIDER = GAMES["spider4"]
every_game = pytest.mark.parametrize("key", GAMES)
every_deck = pytest.mark.parametrize("deck", Deck)


@cache
def random_game(key):
    """Scenes of random play, each with a random hint and mistake."""
    game, chance = GAMES[key], random.Random(key)
    session, scenes = Session.begin(game, game.numbered(7)), []
    while len(scenes) < 90 and (moves := game.moves(session.view)):
        scenes.append(replace(scene_of(session), hint=chance.choice(moves), mistake=chance.choice(moves)))
        session.play(chance.choice(moves))
    return [*scenes, scene_of(session)]


def spider_with(*columns, **fields):
    piles = SPIDER.numbered(1).view.piles
    return Scene(SPIDER, View(columns + piles[len(columns) :]), **fields)


def run_of(suit, high, low):
    return tuple(make_card(rank, suit) for rank in range(high, low - 1, -1))


def opened(scene, deck=Deck.FOUR_COLOUR):
    return Image.open(BytesIO(render_board(scene, deck)))


def top_box(spread):
    x, y = spread.top
    return x, y, x + WIDTH, y + spread.shows


def scale_in(box, size):
    return min(box[0] / size[0], box[1] / size[1])


def choosing(scene, source):
    return replace(scene, chosen=tuple(m for m in scene.game.moves(scene.view) if m.source == source))


def changed_piles(before, after):
    """The piles whose last card, or empty place, looks different."""
    difference = ImageChops.difference(draw_board(before, Deck.CLASSIC), draw_board(after, Deck.CLASSIC))
    return {i for i, spread in enumerate(arrange(after).piles) if difference.crop(top_box(spread)).getbbox()}


def assert_indexes_show(scene, deck):
    """Each rank and pip is in the picture, pixel for pixel. Returns how many cards were folded away."""
    picture, theme, folded = draw_board(scene, deck), theme_for(scene, deck), 0
    for place, pile, spread in zip(scene.game.places, scene.view.piles, arrange(scene).piles, strict=True):
        for at, card in list(enumerate(pile.cards))[0 if place.kind is Kind.COLUMN else -1 :]:
            x, y, look = spread.cards[at - len(pile.cards)]
            if look.card is None:
                assert follows_in_suit(pile.cards[at - 1], card) and follows_in_suit(card, pile.cards[at + 1])
                folded += 1
                continue
            index = sprites.index(theme, card, look.tone, look.step).pixels
            x, y = x + INSET, y + INDEX_TOP
            # A ring on the next card may touch the last two rows, which hold at most a pip's tip.
            box = (0, 0, index.width, index.height - 2)
            shown = picture.crop((x, y, x + box[2], y + box[3]))
            altered = sum(ImageChops.difference(shown, index.crop(box)).histogram()[1:])
            assert altered <= RING_CORNERS, f"{place}, card {at}"
    return folded


@every_game
def test_the_picture_and_its_text_show_no_card_that_the_rules_hold_face_down(key):
    game, chance = GAMES[key], random.Random(key)
    state = game.numbered(3)
    for _ in range(40):
        may_show = Counter(map(card_name, game.deck))
        may_show.subtract(card_name(card) for pile in state.face_down for card in pile)
        scene = Scene(game, state.view)
        faces = (laid.look.card for pile in arrange(scene).piles for laid in pile.cards)
        drawn = Counter(card_name(card) for card in faces if card is not None)
        assert drawn and drawn <= may_show
        assert set(re.findall(r"\w+[♠♥♦♣]", board_text(scene))) <= set(+may_show)
        if not (moves := game.moves(state.view)):
            break
        state = game.apply(state, chance.choice(moves))


@every_game
def test_two_deals_look_the_same_but_for_their_face_up_cards(key):
    def without_faces(deal):
        scene = Scene(GAMES[key], GAMES[key].numbered(deal).view)
        picture = draw_board(scene, Deck.CLASSIC)
        assert picture.tobytes() not in seen
        seen.add(picture.tobytes())
        for x, y, look in (laid for pile in arrange(scene).piles for laid in pile.cards):
            if look.card is not None:
                picture.paste(0, (x, y, x + WIDTH, y + look.shows + 2))
        return picture.tobytes()

    seen = set()
    assert without_faces(3) == without_faces(4)


@every_game
@every_deck
@pytest.mark.slow
def test_no_card_mark_hint_choice_or_banner_hides_an_index(key, deck):
    for scene in random_game(key)[list(Deck).index(deck) :: 3]:
        assert_indexes_show(scene, deck)
    for scene in random_game(key)[::15]:
        assert_indexes_show(replace(scene, status=Status.LOST), deck)
        if scene.hint not in (None, DEAL):
            assert_indexes_show(choosing(replace(scene, hint=None, mistake=None), scene.hint.source), deck)


@every_game
def test_the_opening_fills_a_desktops_width(key):
    size = opened(Scene(GAMES[key], GAMES[key].numbered(1).view)).size
    assert round(size[0] * scale_in(DESKTOP_BOX, size)) == 550


def test_the_median_board_of_a_4_suit_win_is_420_pixels_wide_on_a_desktop():
    heights = sorted(arrange(scene).height for scene in won_game("spider4"))
    width = LAYOUTS["spider4"].width
    assert width * scale_in(DESKTOP_BOX, (width, heights[len(heights) // 2])) >= 420
    assert 3 <= len(set(heights)) <= 6


@every_game
def test_a_game_takes_a_few_heights_and_always_fills_a_phones_width(key):
    game = GAMES[key]
    heights = {arrange(scene).height for scene in random_game(key) + hinted_game(key, 1, 20)}
    assert heights <= set(frame_of(game).heights)
    width = layout_of(game).width
    assert scale_in(PHONE_BOX, (width, max(heights))) == PHONE_WIDTH / width


@pytest.mark.parametrize("key", ["spider4", "spider1", "scorpion"])
@pytest.mark.parametrize("in_runs", [False, True])
def test_every_rank_in_a_column_of_25_is_8_dp_high_on_a_phone(key, in_runs):
    game = GAMES[key]
    cards = run_of(1, 13, 2) + run_of(1, 13, 1) if in_runs else full_suits([0, 1])[:25]
    scene = Scene(game, View((Pile(5, cards), *game.numbered(1).view.piles[1:])))
    assert assert_indexes_show(scene, Deck.CLASSIC) == 0
    scale = scale_in(PHONE_BOX, opened(scene).size)
    assert min(GLYPH_HEIGHTS[laid.look.step] for laid in arrange(scene).piles[0].cards) * scale >= 8


@every_game
def test_a_phones_round_corners_cut_nothing_but_ground(key):
    for scene in random_game(key)[::30]:
        picture, theme = draw_board(scene, Deck.CLASSIC), theme_for(scene, Deck.CLASSIC)
        corners = Image.new("1", picture.size, 1)
        radius = PHONE_CORNER / scale_in(PHONE_BOX, picture.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, picture.width - 1, picture.height - 1), radius, 0)
        ground = {*range(FELT_SHADES), *(sprites.solid(theme, c) for c in (theme.shade, theme.tray, BRONZE))}
        assert {index for index, count in enumerate(picture.histogram(corners)) if count} <= ground


@every_game
def test_nothing_lies_above_a_columns_number(key):
    game = GAMES[key]
    for scene in random_game(key)[::10]:
        table = arrange(scene)
        for pile in game.piles_of(Kind.COLUMN):
            assert table.piles[pile].y == LABEL_HEIGHT
            assert table.piles[pile].top[1] + HEIGHT < table.floor
        if game.piles_of(Kind.COLUMN):
            assert all(table.piles[pile].y > table.floor for pile in game.piles_of(Kind.FOUNDATION))


def test_piles_that_a_layout_puts_beside_its_columns_stay_on_the_felt(monkeypatch):
    class Sideways(type(GAMES["scorpion"])):
        key = "sideways"

    beside = tuple((8.4, 38 + 112 * i) for i in range(4))
    spots = {Kind.STOCK: row(1, 0, 38), Kind.COLUMN: row(7, 1.2, 38), Kind.FOUNDATION: beside}
    monkeypatch.setitem(LAYOUTS, "sideways", Layout(9.4, 300, spots))
    scene = Scene(game := Sideways(), game.numbered(1).view)
    table = arrange(scene)
    assert not any(pile.in_tray for pile in table.piles)
    assert table.piles[-1].y + HEIGHT < table.floor == opened(scene).height - BAR_HEIGHT


@every_deck
def test_a_column_of_36_cards_shows_them_all_at_a_phones_full_width(deck):
    assert assert_indexes_show(tall_column(), deck) == 0
    size = opened(tall_column(), deck).size
    assert scale_in(PHONE_BOX, size) == PHONE_WIDTH / size[0]


@pytest.mark.parametrize("count", [*range(1, 40), 60, 99])
def test_a_column_of_any_height_shows_every_index(count):
    cards = full_suits([0, 1, 2, 3] * 2)[:count]
    scene = spider_with(Pile(5, cards), Pile(), hint=Move(0, 1), mistake=Move(2, 0))
    assert assert_indexes_show(scene, Deck.CLASSIC) == 0


FOUR_RUNS = Pile(5, run_of(0, 13, 2) + run_of(3, 13, 2) + run_of(2, 12, 3) + run_of(1, 12, 1))


def test_long_runs_fold_before_the_picture_outgrows_a_phone():
    scene = spider_with(FOUR_RUNS)
    assert assert_indexes_show(scene, Deck.CLASSIC) > 0
    assert opened(scene).height == frame_of(SPIDER).heights[-1]


@pytest.mark.parametrize("split", [{"hint": Move(0, 1, 40)}, {"chosen": (Move(0, 1, 40),)}])
def test_a_move_that_splits_a_folded_run_shows_the_card_where_it_splits(split):
    assert arrange(spider_with(FOUR_RUNS)).piles[0].cards[-40].look.card is None
    assert arrange(spider_with(FOUR_RUNS, **split)).piles[0].cards[-40].look.card == FOUR_RUNS.cards[-40]


@every_deck
@pytest.mark.parametrize("step", GLYPH_HEIGHTS)
@pytest.mark.parametrize("tone", [Tone.PLAIN, Tone.DIMMED])
def test_all_suits_and_ranks_differ_in_greyscale_on_a_phone(deck, step, tone):
    def on_a_phone(card):
        index = sprites.index(THEMES[deck], card, tone, step).pixels.copy()
        index.putpalette(palette_of(THEMES[deck]).playing)
        size = [round(side * PHONE_WIDTH / LAYOUTS["spider4"].width) for side in index.size]
        return index.convert("L").resize(size, Image.Resampling.LANCZOS)

    def clearly_different_pixels(one, other):
        return sum(ImageChops.difference(one, other).histogram()[48:])

    for cards in ([make_card(7, suit) for suit in range(4)], run_of(1, 13, 1)):
        fewest = min(clearly_different_pixels(*pair) for pair in combinations(map(on_a_phone, cards), 2))
        assert fewest >= (6 if step > min(GLYPH_HEIGHTS) else 5)  # the tightest is for 37 cards or more


def test_cards_above_the_movable_run_are_dimmed():
    scene = spider_with(Pile(0, run_of(1, 9, 9) + run_of(0, 8, 7)))
    picture = opened(scene).convert("L")
    stuck, *free = (picture.getpixel((laid.x + 36, laid.y + 18)) for laid in arrange(scene).piles[0].cards)
    assert 190 < stuck < 230 < min(free)


def test_a_moved_card_and_a_turned_one_are_marked_differently():
    plain = spider_with()
    moved, turned = (
        replace(plain, marks=Marks(moved=((4, 0),))),
        replace(plain, marks=Marks(turned=((4, 0),))),
    )
    assert changed_piles(plain, moved) == changed_piles(plain, turned) == changed_piles(moved, turned) == {4}


@every_game
def test_a_hint_shows_its_source_and_its_target(key):
    game = GAMES[key]
    for scene in random_game(key)[:-1:4]:
        plain = replace(scene, hint=None, mistake=None)
        changed = changed_piles(plain, replace(plain, hint=scene.hint))
        if scene.hint == DEAL:
            assert {*game.piles_of(Kind.STOCK), *(game.piles_of(Kind.WASTE) or [0, 1, 2])} <= changed
        else:
            assert {scene.hint.source, scene.hint.target} <= changed


@every_game
def test_a_choice_marks_its_pile_and_its_targets_and_no_other(key):
    scenes = [scene for scene in random_game(key) if scene.hint not in (None, DEAL)][::4]
    assert scenes
    for hinted in scenes:
        scene = choosing(hinted, hinted.hint.source)
        picture, ink = draw_board(scene, Deck.CLASSIC), sprites.solid(THEMES[Deck.CLASSIC], CHOICE)
        marked, wanted = set(), {hinted.hint.source, *(move.target for move in scene.chosen)}
        for pile, spread in enumerate(arrange(scene).piles):
            x, y, right, bottom = top_box(spread)
            above = 40 if spread.in_tray and spread.cards and pile in wanted else 0
            if picture.crop((x, y - above, right, bottom)).histogram()[ink] > 200:
                marked.add(pile)
        assert wanted <= marked
        # Slots overlap, and an arrow above the tray may touch the foot of a column.
        assert marked == wanted or not key.startswith(("spider", "scorpion"))


def test_the_text_names_a_choice_on_its_first_line():
    plain = spider_with(Pile(0, run_of(1, 8, 7)))
    first, *rest = board_text(replace(plain, chosen=(Move(0, 2, 2), Move(0, 9, 2), Move(0, 4)))).splitlines()
    assert [first.removesuffix(" · chosen 8♠→3/10 7♠→5"), *rest] == board_text(plain).splitlines()
    assert "chosen" in first


def test_a_hint_shows_an_empty_target():
    plain = spider_with(Pile())
    assert {0, 6} <= changed_piles(plain, replace(plain, hint=Move(6, 0)))


def test_a_review_tells_the_mistake_from_the_better_move_without_colour():
    one, other = Move(7, 0), Move(1, 2)
    pictures = [opened(spider_with(hint=a, mistake=b)).convert("L") for a, b in ((one, other), (other, one))]
    assert sum(ImageChops.difference(*pictures).histogram()[100:]) > 1000


@every_game
def test_a_win_and_a_loss_each_have_their_own_picture(key):
    game = GAMES[key]
    cleared = Scene(game, View((Pile(),) * len(game.places)))
    pictures = [
        draw_board(replace(cleared, status=status), Deck.CLASSIC, 600).convert("RGB") for status in Status
    ]
    for pair in combinations(pictures, 2):
        assert sum(ImageStat.Stat(ImageChops.difference(*pair)).mean) > 10


@every_game
def test_every_pile_has_a_place_on_the_table_and_a_label_that_can_be_typed(key):
    game, layout = GAMES[key], layout_of(GAMES[key])
    assert {kind: len(spots) for kind, spots in layout.piles.items()} == {
        place.kind: len(game.piles_of(place.kind)) for place in game.places
    }
    table = arrange(random_game(key)[0])
    for pile, (x, y, _, shows) in enumerate(table.piles):
        assert 0 <= x <= layout.width - WIDTH and 0 <= y <= table.height - BAR_HEIGHT - shows
        assert pile in game.names[labels(game)[pile].lower()] or game.places[pile].kind not in layout.labelled
    sources = {move.source for scene in random_game(key) for move in game.moves(scene.view) if move != DEAL}
    assert {game.places[pile].kind for pile in sources} <= {*layout.labelled, Kind.SLOT}


@pytest.mark.parametrize("change", [{"score": -12}, {"score": 499}, {"moves": 10_000}])
def test_the_score_and_the_moves_are_drawn(change):
    assert render_board(spider_with(**change), Deck.CLASSIC) != render_board(spider_with(), Deck.CLASSIC)


@every_deck
def test_no_board_of_a_won_game_is_over_70_kilobytes(deck):
    assert max(len(render_board(scene, deck)) for scene in won_game("spider4")[::-4]) <= 70_000


def test_a_mid_game_board_is_at_most_48_kilobytes():
    game = won_game("spider4")
    assert len(render_board(unhinted(game[len(game) // 2]), Deck.FOUR_COLOUR)) <= 48_000


@every_deck
def test_the_palette_leaves_an_index_for_animations(deck):
    palette = palette_of(THEMES[deck])
    assert len(palette.playing) == len(palette.lost) == 768
    assert palette.indexed(Image.new("RGB", (1, 1))).getpalette()[3 * UNUSED :] == []


def test_threads_that_start_cold_draw_the_same_pictures_as_one_warm_thread():
    jobs = [(scene, deck) for scene in random_game("spider4")[::10] for deck in Deck]
    warm_up(Deck.CLASSIC)
    expected = [render_board(*job) for job in jobs]
    for cached in (sprites.index, sprites.figure, sprites.card, sprites.strip, sprites.words, palette_of):
        cached.cache_clear()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda job: render_board(*job), jobs)) == expected


@every_game
def test_the_board_as_text_fits_discords_alt_text(key):
    game = GAMES[key]
    columns = game.piles_of(Kind.COLUMN)
    all_face_up = list(game.numbered(1).view.piles)
    for i, column in enumerate(columns):
        all_face_up[column] = Pile(5, game.deck[i :: len(columns)])
    worst = Scene(game, View(tuple(all_face_up)), score=-99_999, moves=10_000)
    if columns:
        sizes = range(1, len(all_face_up[columns[0]].cards))
        worst = replace(worst, chosen=tuple(Move(columns[0], to, n) for to in columns[1:] for n in sizes))
    assert max(len(board_text(scene)) for scene in (worst, *random_game(key))) <= MAX_ALT_TEXT


def test_forty_thieves_shows_its_whole_waste_clear_of_the_columns_and_the_foundations():
    game = GAMES["fortythieves"]
    (stock,), (waste,), state = game.piles_of(Kind.STOCK), game.piles_of(Kind.WASTE), game.numbered(4)
    while state.view.piles[stock].hidden:
        state = game.apply(state, DEAL)
        piles = arrange(Scene(game, state.view)).piles
        laid = piles[waste].cards
        assert tuple(card.look.card for card in laid) == state.view.piles[waste].cards
        assert len({card[:2] for card in laid}) == len(laid)
        others = [top_box(pile)[3] for at, pile in enumerate(piles) if at not in (stock, waste)]
        assert all(card.y > max(others) and card.x > piles[stock].x + WIDTH for card in laid)
