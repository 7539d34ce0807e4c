"""Starting a free-play game, and going back to it."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Board, NeedsConfirmation, leaves_freely
from bot.core.dealer import Dealer
from bot.core.endings import end_game
from bot.core.turns import Turns, skip_would_count
from data.errors import UnreadableGame
from data.kinds import Figures
from data.queries import deals, games, players
from data.records import Ending, Origin, Player, SavedGame
from patience.advice.difficulty import Difficulty, has_grades
from patience.cards import MAX_DEAL_NUMBER
from patience.errors import Refusal
from patience.games import DEFAULT_GAME, GAMES
from patience.messages import joined, msg, number
from patience.rules import Game
from patience.session import Session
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
    """The game whose board offered this one. What is chosen on a first board is still a first game."""
    difficulty: Difficulty | None = None
    """Such a deal is winnable too."""

    @property
    def is_proven(self) -> bool:
        return self.winnable or self.difficulty is not None


class _NoneInStock(Exception):
    def __init__(self, game: Game) -> None:
        self.game = game


def game_for(key: str) -> Game:
    if key not in GAMES:
        raise Refusal(msg("There is no such game. Choose one of {keys}.", keys=", ".join(GAMES)))
    return GAMES[key]


class Lobby:
    def __init__(self, turns: Turns, dealer: Dealer) -> None:
        self._database, self._clock, self._dealer = turns.database, turns.clock, dealer

    async def new(
        self, actor: Actor, wanted: NewGame, before_waiting: Callable[[], Awaitable[None]] | None = None
    ) -> Board:
        """Replace the free-play game. `before_waiting` is called if a deal has to be proven first."""
        if wanted.deal is not None and not 1 <= wanted.deal <= MAX_DEAL_NUMBER:
            raise Refusal(msg("Deals are numbered from 1 to {last}.", last=number(MAX_DEAL_NUMBER)))
        if wanted.deal is not None and wanted.is_proven:
            raise Refusal(msg("Choose either a numbered deal or a winnable one, not both."))
        while True:
            try:
                return await self._replace(actor, wanted)
            except _NoneInStock as empty:
                if before_waiting:
                    await before_waiting()
                await self._dealer.stock_one(empty.game, actor.player, wanted.difficulty)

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
            wanted = NewGame(last.game.key, winnable=last.kind.is_proven, difficulty=last.difficulty)
        if current and current.id == player.free_game and current.id > game_id:
            untouched = not current.session.started and self._clock() - current.created_at < DOUBLE_TAP
            if untouched and wanted.key in (None, current.game.key):
                return Board(current, player)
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
            return await make_current(connection, player, saved)

    async def _replace(self, actor: Actor, wanted: NewGame) -> Board:
        async with self._database.write(actor.player) as connection:
            player = await players.load(connection, actor.player)
            game = game_for(wanted.key or player.last_key or DEFAULT_GAME)
            if wanted.difficulty and not has_grades(game):
                if wanted.key:
                    raise Refusal(
                        msg("Only Spider's deals have a difficulty. Choose a Spider, or leave it out.")
                    )
                game = GAMES[DEFAULT_GAME]
            if wanted.replaces is not None and wanted.replaces != player.free_game:
                raise Refusal(msg("That game has already been replaced. /board shows the current one."))
            left_freely = await self._clear_away(connection, player, wanted)
            saved = await self._deal(connection, actor, game, wanted)
            await games.add(connection, saved)
            newcomer = player.last_key is None
            chosen = left_freely and wanted.offered_by == player.first_game
            if newcomer or chosen:
                player.first_game = saved.id
            player.free_game, player.last_key = saved.id, game.key
            board = await make_current(connection, player, saved)
            # A daily or a lesson may have come first, but nothing has said yet that there are easier games.
            board.first_game |= (newcomer and wanted.key is None) or chosen
            return board

    async def _clear_away(self, connection: AsyncConnection, player: Player, wanted: NewGame) -> bool:
        """End the free-play game, and tell whether it was a first game that leaves no trace."""
        if player.free_game is None:
            return False
        old = await games.load_or_void(connection, player.id, player.free_game, lock=True)
        if old is None or old.ending:
            return False
        free = leaves_freely(player, old)
        agreed = wanted.without_asking or wanted.replaces == old.id
        if old.session.started and old.status is Status.PLAYING and not agreed:
            raise NeedsConfirmation(_cost_of_replacing(old, free), old.id)
        if free:
            await games.drop(connection, old.id)
        else:
            await end_game(connection, old, Ending.REPLACED, self._clock())
        return free

    async def _deal(
        self, connection: AsyncConnection, actor: Actor, game: Game, wanted: NewGame
    ) -> SavedGame:
        par = None
        if wanted.position:
            origin, state = Origin.PRACTICE, wanted.position
        elif wanted.deal:
            origin, state = Origin.PRACTICE, game.numbered(wanted.deal)
        elif wanted.is_proven:
            if not (proven := await deals.take_from_stock(connection, game, wanted.difficulty)):
                raise _NoneInStock(game)
            origin, (state, par) = Origin.WINNABLE, proven
            self._dealer.wake()
        else:
            origin, state = Origin.RANDOM, game.shuffled(secrets.token_bytes(32))
        now, session = self._clock(), Session.begin(game, state)
        saved = SavedGame(games.new_id(now), actor.player, actor.guild, origin, session, now)
        saved.deal_number, saved.par, saved.private = wanted.deal, par, wanted.private
        saved.difficulty = wanted.difficulty
        return saved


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


async def make_current(connection: AsyncConnection, player: Player, saved: SavedGame) -> Board:
    first_game = not player.welcomed
    player.current_game, player.welcomed = saved.id, True
    await players.save(connection, player)
    return Board(saved, player, first_game=first_game, skip_counts=await skip_would_count(connection, saved))
