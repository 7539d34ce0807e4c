"""A channel's shared game: starting it, and who has played."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board, Ref
from bot.core.current import show
from bot.core.dealer import random_deal
from bot.core.markup import shown_names
from bot.core.turns import take_turn
from bot.features.together import votes
from data.kinds import Origin
from data.queries import deals, games, shared_games
from data.queries.shared_games import NOBODY, SharedGame
from data.queries.stats import Tally
from data.records import SavedGame
from patience.games import DEFAULT_DAILY
from patience.messages import msg
from patience.rules import Game
from patience.state import Status

LAST_MOVES = 3


class Share(NamedTuple):
    name: str
    moves: int
    """Deals count here too."""
    gained: int


class Crew(NamedTuple):
    last: list[str]
    """Who made the last steps, the latest first."""
    shares: list[Share]
    """Of a win, the largest first."""
    ended_by: list[str]


class Together:
    def __init__(self, core: Core) -> None:
        self._core = core

    async def open(self, actor: Actor, channel: int, key: str | None = None) -> Board:
        """The channel's game, which is begun if there is none."""
        wanted = game_for(key or DEFAULT_DAILY)
        async with self._core.database.write(channel) as connection:
            going = await shared_games.going_in(connection, channel)
            saved = await games.load_or_void(connection, actor.player, going) if going else None
            saved = saved or await self._begin(connection, actor, channel, wanted)
        board = await show(self._core, actor, Ref(saved.id))
        if key is not None and saved.game is not wanted:
            board.note = msg("This channel already has a game going.")
        return board

    async def agree(self, actor: Actor, ref: Ref, proposal: int) -> Board:
        return await take_turn(self._core, actor, ref, partial(votes.play_proposal, proposal))

    async def tally(self, guild: int) -> Tally:
        async with self._core.database.read() as connection:
            return await shared_games.tally(connection, guild)

    async def _begin(self, connection: AsyncConnection, actor: Actor, channel: int, game: Game) -> SavedGame:
        state, par = await deals.take_from_stock(connection, game) or random_deal(game)
        self._core.dealer.wake()
        now = self._core.clock()
        saved = await begin_game(connection, now, Origin.SHARED, NOBODY, game, state, actor.guild, par=par)
        await shared_games.add(connection, SharedGame(saved.id, channel, actor.player, now))
        return saved


async def crew_of(core: Core, saved: SavedGame) -> Crew:
    depth, won = saved.session.here.depth, saved.status is Status.WON
    async with core.database.read() as connection:
        credits = await shared_games.credits(
            connection, saved.id, 1 if won else depth - LAST_MOVES + 1, depth
        )
        voters = (
            await shared_games.voters(connection, saved.id, votes.ENDED, saved.created_at)
            if saved.ending
            else []
        )
        names = await shown_names(
            connection, {*voters, *(each.player_id for each in credits if each.player_id)}
        )

    def name(player: int | None) -> str:
        return names[player] if player else msg("a former player")

    moves, gained = Counter[int | None](), Counter[int | None]()
    for credit in credits if won else ():
        moves[credit.player_id] += credit.moves
        gained[credit.player_id] += credit.gained
    shares = [Share(name(player), count, max(0, gained[player])) for player, count in moves.most_common()]
    return Crew(
        [name(each.player_id) for each in reversed(credits[-LAST_MOVES:])], shares, [*map(name, voters)]
    )
