"""Starting a free-play game, and going back to it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board, Ref, leaves_freely
from bot.core.current import enter_game, show
from bot.core.dealer import random_deal
from bot.core.endings import end_game
from data.errors import UnreadableGame
from data.kinds import Figures
from data.queries import deals, games, players
from data.records import Deal, Ending, Origin, Player, SavedGame
from patience.advice.difficulty import Difficulty
from patience.advice.grades import is_graded
from patience.cards import MAX_DEAL_NUMBER
from patience.errors import Refusal
from patience.games import DEFAULT_GAME, GAMES
from patience.messages import joined, msg, number
from patience.rules import Game
from patience.state import State, Status

DOUBLE_TAP = timedelta(seconds=10)


@dataclass(frozen=True)
class NewGame:
    key: str | None = None
    """None is the player's last choice."""
    deal: int | None = None
    winnable: bool = False
    position: State | None = None
    private: bool = False
    replaces: int | None = None
    """The started game that the player has agreed to lose."""
    without_asking: bool = False
    offered_by: int | None = None
    """The game whose board offered this one. If that was their first, this one is free to leave too."""
    difficulty: Difficulty | None = None
    """Asking for a difficulty also asks for a winnable deal."""

    @property
    def is_proven(self) -> bool:
        return self.winnable or self.difficulty is not None

    @property
    def origin(self) -> Origin:
        if self.position or self.deal:
            return Origin.PRACTICE
        return Origin.WINNABLE if self.is_proven else Origin.RANDOM


class GameInTheWay(NamedTuple):
    """Nothing was dealt: a new game would end this started one, so the player has to agree first."""

    game: int
    text: str


class Lobby:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer

    async def new(
        self, actor: Actor, wanted: NewGame, before_waiting: Callable[[], Awaitable[None]] | None = None
    ) -> Board | GameInTheWay:
        """Replace the free-play game. `before_waiting` is called if a deal has to be proven first."""
        if wanted.deal is not None and not 1 <= wanted.deal <= MAX_DEAL_NUMBER:
            raise Refusal(msg("Deals are numbered from 1 to {last}.", last=number(MAX_DEAL_NUMBER)))
        if wanted.deal is not None and wanted.is_proven:
            raise Refusal(msg("Choose either a numbered deal or a winnable one, not both."))
        # The deal is stocked and then taken, so that one which isn't needed after all serves someone else.
        while isinstance(outcome := await self._replace(actor, wanted), Game):
            if before_waiting:
                await before_waiting()
            await self._dealer.stock_one(outcome, actor.player, wanted.difficulty)
        return outcome

    async def same_again(self, actor: Actor, game_id: int) -> NewGame | Board:
        """What a New game button should start; or, after a double tap, the game that it has just started."""
        try:
            async with self._database.read() as connection:
                _, last = await games.load(connection, actor.player, game_id)
                player, current = await games.load(connection, actor.player)
        except UnreadableGame:
            return NewGame()
        wanted = NewGame()
        if last:
            wanted = NewGame(
                last.game.key, winnable=last.origin is Origin.WINNABLE, difficulty=last.difficulty
            )
        if current and current.id == player.free_game and current.id > game_id:
            untouched = not current.session.started and self._clock() - current.created_at < DOUBLE_TAP
            if untouched and wanted.key in (None, current.game.key):
                return await show(self._core, actor, Ref(current.id))
        return wanted

    async def game_at_hand(self, actor: Actor) -> Game:
        """The current game's rules, or those of the game that /new would start."""
        try:
            async with self._database.read() as connection:
                player, saved = await games.load(connection, actor.player)
        except UnreadableGame:
            return GAMES[DEFAULT_GAME]
        return saved.game if saved else GAMES[player.last_key or DEFAULT_GAME]

    async def resume(self, actor: Actor) -> Board:
        async with self._database.write(actor.player) as connection:
            player = await players.load(connection, actor.player)
            player, saved = await games.load(connection, actor.player, player.free_game or 0)
            if saved is None:
                raise Refusal(msg("You have no free-play game to go back to. Start one with /new."))
            return await enter_game(self._core, connection, actor, saved)

    async def note_public(self, saved: SavedGame) -> None:
        """Record that a channel has seen the game's cards, so that a later challenge can warn of it."""
        if saved.kind.can_challenge and not saved.exposed:
            async with self._database.write(saved.id) as connection:
                await games.set_columns(connection, saved.id, exposed=True)

    async def _replace(self, actor: Actor, wanted: NewGame) -> Board | GameInTheWay | Game:
        """Returns the `Game` itself if a winnable deal of it is wanted, and none is in stock."""
        async with self._database.write(actor.player) as connection:
            player = await players.load(connection, actor.player)
            game = _game_wanted(player, wanted)
            if wanted.replaces not in (None, player.free_game):
                raise Refusal(msg("That game has already been replaced. /board shows the current one."))
            old = await games.load_or_void(connection, player.id, player.free_game or 0, lock=True)
            old = None if not old or old.ending else old
            is_first = bool(old and leaves_freely(player, old))
            agreed = wanted.without_asking or wanted.replaces is not None
            if old and old.session.started and old.status is Status.PLAYING and not agreed:
                return GameInTheWay(old.id, _cost_of_replacing(old, is_first))
            if not (deal := await self._deal(connection, game, wanted)):
                return game
            if old and is_first:
                await games.drop(connection, old.id)
            elif old:
                await end_game(connection, old, Ending.REPLACED, self._clock())
            saved = await begin_game(
                connection,
                self._clock(),
                wanted.origin,
                player.id,
                game,
                deal.state,
                actor.guild,
                deal_number=wanted.deal,
                par=deal.par,
                private=wanted.private,
                difficulty=wanted.difficulty,
            )
            if player.last_key is None or (is_first and wanted.offered_by == player.first_game):
                player.first_game = saved.id
            player.free_game, player.last_key = saved.id, game.key
            await players.save(connection, player)
            return await enter_game(self._core, connection, actor, saved)

    async def _deal(self, connection: AsyncConnection, game: Game, wanted: NewGame) -> Deal | None:
        if wanted.position:
            return Deal(wanted.position, None)
        if wanted.deal:
            return Deal(game.numbered(wanted.deal), None)
        if not wanted.is_proven:
            return random_deal(game)
        self._dealer.wake()
        return await deals.take_from_stock(connection, game, wanted.difficulty)


def _game_wanted(player: Player, wanted: NewGame) -> Game:
    game = game_for(wanted.key or player.last_key or DEFAULT_GAME)
    if not wanted.difficulty or is_graded(game):
        return game
    if wanted.key:
        raise Refusal(msg("Only Spider's deals have a difficulty. Choose a Spider, or leave it out."))
    return GAMES[DEFAULT_GAME]


def _cost_of_replacing(old: SavedGame, free: bool) -> str:
    title, moves = old.game.title, old.session.here.moves
    going = msg("You have a game going ({game}).", game=title)
    if moves:
        going = msg("You have a game going ({game}, moves {moves}).", game=title, moves=moves)
    if free:
        return joined(" ", [going, msg("It is your first, so leaving it costs nothing.")])
    counts = old.kind.counts_in & Figures.SERVER_RECORD
    return joined(
        " ", [going, msg("A new game counts it as a loss.") if counts else msg("A new game ends it.")]
    )
