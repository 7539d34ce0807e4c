"""Which game a request is about. A player's current game is the one that they were last shown."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.board import Actor, Board, Ref, as_anyone
from data.queries import games, players, skips, zones
from data.records import Ending, Player, SavedGame
from patience.errors import Refusal
from patience.messages import msg


async def look(core: Core, actor: Actor, ref: Ref | None = None) -> Board:
    """The named game or the current one, even if it is over. Nothing is changed."""
    async with core.database.read() as connection:
        player, saved = await games.load(connection, actor.player, ref.game if ref else None)
        return await _as_requested(core, connection, actor, player, saved, ref)


async def show(core: Core, actor: Actor, ref: Ref | None = None) -> Board:
    """The board to show the player, which becomes their current game."""
    async with core.database.read() as connection:
        board = await find_board(core, connection, actor, ref)
    if _changes(actor, board):
        async with core.database.write(actor.player) as connection:
            await make_current(connection, actor, board)
    return board


async def find_board(
    core: Core, connection: AsyncConnection, actor: Actor, ref: Ref | None, lock: bool = False
) -> Board:
    """The named game or the current one.

    If the current one is over, the player's own game comes instead. That board is marked outdated, so
    that a command is never played in a game that its player wasn't looking at.
    """
    player, saved = await games.load(connection, actor.player, ref.game if ref else None, lock)
    if not ref and player.free_game not in (None, player.current_game) and _is_over(core, saved):
        _, own = await games.load(connection, actor.player, player.free_game)
        if own and not own.ending:
            board = await _board_of(core, connection, actor, player, own)
            board.outdated = True
            board.note = msg("That game is over, so nothing was played. Here is your own.")
            return board
    return await _as_requested(core, connection, actor, player, saved, ref)


async def enter_game(core: Core, connection: AsyncConnection, actor: Actor, saved: SavedGame) -> Board:
    """Make a game the player's current one, and return its board."""
    board = await _board_of(core, connection, actor, await players.load(connection, actor.player), saved)
    await make_current(connection, actor, board)
    return board


async def make_current(connection: AsyncConnection, actor: Actor, board: Board) -> None:
    if changes := _changes(actor, board):
        await players.change(connection, actor.player, **changes)
        vars(board.player).update(changes)


def _changes(actor: Actor, board: Board) -> dict[str, object]:
    seen = {"current_game": board.saved.id, "name": actor.name or board.player.name}
    return {name: value for name, value in seen.items() if value != getattr(board.player, name)}


async def _as_requested(
    core: Core,
    connection: AsyncConnection,
    actor: Actor,
    player: Player,
    saved: SavedGame | None,
    ref: Ref | None,
) -> Board:
    if saved is None:
        if ref is None:
            raise Refusal(msg("You have no game in progress. Start one with /new, or try today's /daily."))
        if player.current_game in (None, ref.game):
            raise Refusal(msg("That game is gone. Start one with /new, or try today's /daily."))
        raise Refusal(msg("That game is gone. /board shows your current one."))
    board = await _board_of(core, connection, actor, player, saved)
    if ref and ref.revision is not None and (ref.revision != saved.revision or saved.ending):
        board.outdated = True
        if saved.ending is not Ending.EXPIRED:  # whose board says itself why nothing was played
            board.note = msg("That tap was for an earlier position, so it played nothing.")
    return board


async def _board_of(
    core: Core, connection: AsyncConnection, actor: Actor, player: Player, saved: SavedGame
) -> Board:
    mode = core.modes[saved.origin]
    saved.private = mode.is_private(saved, core.clock())
    if saved.day:
        saved.zone = await zones.where_asked(connection, actor.player, actor.guild)
    if not saved.ending and _is_over(core, saved):
        saved.ending = Ending.EXPIRED  # only shown so; `expire_games` stores it
    board = Board(saved, as_anyone(player) if saved.kind.anyone_plays else player, mode)
    board.skip_counts = await skip_would_count(connection, saved)
    return board


def _is_over(core: Core, saved: SavedGame | None) -> bool:
    return not saved or bool(saved.ending) or bool(saved.expires_at and core.clock() >= saved.expires_at)


async def skip_would_count(connection: AsyncConnection, saved: SavedGame) -> bool:
    skippable = saved.kind.counts_skips and saved.guild_id is not None and not saved.session.started
    return skippable and await skips.would_count(connection, saved)
