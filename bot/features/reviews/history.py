"""Looking back at finished games: the review, the replay, and practice from a reviewed position."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.endings import end_game, expire_games
from bot.core.lobby import GameInTheWay, Lobby, NewGame
from bot.core.taps import Action, Tap
from bot.core.turns import Turn, take_turn
from bot.workers import review_jobs
from bot.workers.errands import Priority
from data.queries import games, races, reviews
from data.records import Ending, GameSummary, SavedGame
from patience.advice.review import Finding, Hindsight
from patience.errors import Refusal
from patience.marks import Marks
from patience.messages import dated, msg
from patience.session import Session, replay
from patience.state import Move, Status
from render.scene import Scene

RECENT_GAMES = 10
REVIEW_SECONDS, SHORTENING_SECONDS = 45, 8
_NONE_FINISHED = msg("There is no finished game to look back at. Win one, or /resign it, first.")


@dataclass(frozen=True)
class PastGame:
    board: Board
    """Its last position."""
    moves: tuple[Move, ...]
    recent: Sequence[GameSummary]
    spoils: bool
    """Someone may still be playing its cards."""
    sealed_until: datetime | None = None
    """Until then, nothing may show or play the cards that its player hasn't seen."""

    def tap(self, action: Action, *arguments: object) -> Tap:
        """The id of a button that looks back at this game."""
        return Tap(action, self.board.player.id, self.board.saved.id).with_arguments(*arguments)


@dataclass(frozen=True)
class Review:
    past: PastGame
    finding: Finding | None
    scene: Scene
    line: tuple[Move, ...] = ()
    """Wins from that position."""


class History:
    def __init__(self, core: Core, lobby: Lobby) -> None:
        self._core, self._pool, self._lobby = core, core.pool, lobby

    async def past_game(self, actor: Actor, game_id: int | None = None) -> PastGame:
        """The named game, or the last one finished. One with no move left counts, though it isn't final."""
        await expire_games(self._core.database, self._core.clock(), actor.player)
        async with self._core.database.read() as connection:
            recent = await games.recent(connection, actor.player, RECENT_GAMES)
            if game_id is None:
                _, current = await games.load(connection, actor.player)
                game_id = current.id if current and _is_stuck(current) else next((g.id for g in recent), 0)
            player, saved = await games.load(connection, actor.player, game_id)
            if saved is None or saved.result is None or saved.status is Status.PLAYING:
                raise Refusal(_NONE_FINISHED)
            board = Board(saved, player, self._core.modes[saved.origin])
            race = await races.of_game(connection, saved.id)
            if race and not race.closed_at and self._core.clock() < race.closes_at:
                sealed = msg("Others are racing on that deal. You can look back at it once the race closes.")
                raise ReviewClosed(PastGame(board, (), recent, True), sealed)
            moves = await games.final_line(connection, saved)
        now, secret, sealed_until = (
            self._core.clock(),
            board.mode.secret_until(saved),
            board.mode.reviewable_from(saved),
        )
        spoils = secret is not None and now < secret
        return PastGame(
            board, moves, recent, spoils, sealed_until if sealed_until and now < sealed_until else None
        )

    async def for_review(self, actor: Actor, game_id: int | None = None) -> PastGame:
        """As `reviewable`, but only a game that is final."""
        past = await self.reviewable(actor, game_id)
        if not past.board.saved.ending:
            raise Refusal(_NONE_FINISHED)
        return past

    async def reviewable(self, actor: Actor, game_id: int | None = None) -> PastGame:
        """A game that may be reviewed. If it is only stuck, nothing may be shown before `made_final`."""
        past = await self.past_game(actor, game_id)
        if not past.board.saved.kind.in_history:
            raise Refusal(_NONE_FINISHED)
        return past

    async def made_final(self, actor: Actor, past: PastGame) -> PastGame:
        """End a stuck game for good. Refuses if the player has reopened it meanwhile."""
        if past.board.saved.ending:
            return past
        if (await take_turn(self._core, actor, past.board.ref, _end_as_stuck)).outdated:
            raise Refusal(msg("Your game changed while I was thinking, so nothing was played."))
        return await self.past_game(actor, past.board.saved.id)

    async def end_and_review(self, actor: Actor, past: PastGame) -> Review:
        """The search comes first, so that if it is refused the game is still open."""
        found = await self.review(past)
        return replace(found, past=await self.made_final(actor, past))

    async def review(self, past: PastGame) -> Review:
        """In hindsight: by searches that know the hidden cards."""
        require_unsealed(past)
        finding, line = await self._hindsight(past)
        if finding is None:
            return Review(past, None, past.board.scene)
        scene = (await asyncio.to_thread(scenes, past, finding.played))[-1]
        played = next(iter(past.moves[finding.played :]), None)
        mistake = None if played == finding.winning else played
        return Review(
            past, finding, replace(scene, marks=Marks(), hint=finding.winning, mistake=mistake), line
        )

    async def winning_line(self, review: Review) -> tuple[Move, ...]:
        """From the reviewed position, and as short as the solver can make it."""
        saved = review.past.board.saved
        if review.finding is None:
            raise Refusal(msg("No win was found, so there is none to watch."))
        states = await asyncio.to_thread(
            replay, saved.game, saved.start, review.past.moves[: review.finding.played]
        )
        job = partial(review_jobs.shorter_win, saved.game.key, states[-1], review.line)
        return await self._pool.run(job, SHORTENING_SECONDS, player=saved.player_id, priority=Priority.LONG)

    async def the_win(self, past: PastGame) -> list[Scene]:
        """Each position from the last that could be won, to that win."""
        review = await self.review(past)
        line = await self.winning_line(review)
        played = review.finding.played if review.finding else 0
        shown = await asyncio.to_thread(scenes, replace(past, moves=past.moves[:played] + line))
        return [*shown[played:-1], replace(shown[-1], status=Status.WON)]

    async def _hindsight(self, past: PastGame) -> Hindsight:
        saved, database = past.board.saved, self._core.database
        async with database.read() as connection:
            if stored := await reviews.hindsight(connection, saved):
                return stored
        job = partial(review_jobs.hindsight, saved.game.key, saved.start, past.moves)
        found, complete = await self._pool.run(
            job, REVIEW_SECONDS, player=saved.player_id, priority=Priority.LONG
        )
        if complete and saved.ending:
            async with database.write(saved.id) as connection:
                await reviews.save_hindsight(connection, saved, found)
        return found

    async def practise(
        self, actor: Actor, game_id: int, played: int, replaces: int | None = None
    ) -> Board | GameInTheWay:
        """Start a practice game from a position of a finished one. From its first, it may be only stuck."""
        past = await (self.for_review if played else self.reviewable)(actor, game_id)
        require_unsealed(past)
        saved = past.board.saved
        states = await asyncio.to_thread(replay, saved.game, saved.start, past.moves[:played])
        if played > len(past.moves) or saved.game.status(states[-1].view) is not Status.PLAYING:
            raise Refusal(msg("There is nothing to practise from that position. /review finds one."))
        number = None if played else saved.deal_number
        wanted = NewGame(saved.game.key, number, position=states[-1], private=past.spoils, replaces=replaces)
        return await self._lobby.new(actor, wanted)


class ReviewClosed(Refusal):
    def __init__(self, past: PastGame, why: str) -> None:
        super().__init__(why)
        self.past = past


def require_unsealed(past: PastGame) -> None:
    if until := past.sealed_until:
        why = msg(
            "That uses cards that you haven't seen. It waits until this date is over everywhere: {when}.",
            when=in_utc(until),
        )
        raise ReviewClosed(past, why)


def in_utc(moment: datetime) -> str:
    return msg("{day} {time} UTC", day=dated(moment, "MMMd", "%d %b"), time=f"{moment:%H:%M}")


async def _end_as_stuck(turn: Turn) -> Board:
    await end_game(turn.connection, turn.saved, Ending.STUCK, turn.now)
    return turn.board()


def _is_stuck(saved: SavedGame) -> bool:
    return saved.kind.in_history and bool(saved.result) and not saved.ending and saved.status is Status.LOST


def scenes(past: PastGame, up_to: int | None = None) -> list[Scene]:
    """A game's positions in order, each scored as if no move had been undone."""
    saved = past.board.saved
    session = Session.begin(saved.game, saved.start)
    shown = [Scene(saved.game, session.view, score=session.score)]
    for move in past.moves[:up_to]:
        session.actions = 0  # supermoves can make a line longer than the limit on actions
        session.play(move)
        moves = session.here.moves
        shown.append(Scene(saved.game, session.view, Status.PLAYING, session.score, moves, session.marks))
    return shown
