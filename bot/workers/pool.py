"""Who gets a worker, and when: hints first, then searches by their `Priority`, each in its turn."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from bot.workers.errands import Errand, FairShare, Priority, Request
from bot.workers.process import WorkerFailed, WorkerProcess
from bot.workers.protocol import Job, Lane, Progress, T
from bot.workers.seat import Seat
from bot.workers.solver_jobs import why_no_solver
from patience.errors import Refusal
from patience.messages import msg

log = structlog.get_logger(__name__)

QUEUE_PER_WORKER = 8
"""For each priority, so that a queue of reviews turns away no deal."""
COMPILE_SECONDS = 240
"""Allowed beyond a job's own time, for a first run that has to compile the solver."""
KILL_ABOVE_BYTES = 900 * 2**20
RENEW_ABOVE_BYTES = 280 * 2**20
"""Compiling leaves a process large. A fresh one loads the compiled code from disk."""
_WATCH_SECONDS = 0.25

_TURNED_OFF = msg("That needs the solver, which this bot's host has turned off.")
_RESTARTING = msg("The bot is restarting. Try again in a minute.")


class SolverUnavailable(Refusal):
    pass


class SolverPool:
    def __init__(self, workers: int, compile_seconds: float = COMPILE_SECONDS) -> None:
        self._seats = [Seat() for _ in range(workers)]
        self._compile_seconds = compile_seconds
        self._errands: list[Errand] = []
        self._queue: list[Request] = []
        self._numbers = itertools.count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._hinting = FairShare()
        self._warm_up: Job[object] | None = None
        self._closed = self._no_solver = False

    @property
    def enabled(self) -> bool:
        """It turns False if a worker finds that numba won't load."""
        return bool(self._seats) and not self._no_solver

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def pids(self) -> list[int]:
        return [seat.process.pid for seat in self._seats if seat.process and seat.process.alive]

    async def run(
        self,
        job: Job[T],
        seconds: float,
        *,
        player: int | None = None,
        priority: Priority = Priority.ANSWER,
        progress: Progress | None = None,
    ) -> T:
        """Raises SolverUnavailable, in words for the player. `progress` hears what the job `report`s."""
        with self.errand(priority, player) as errand:
            return await self.run_for(errand, job, seconds, progress)

    async def run_in_background(self, job: Job[T], seconds: float) -> T:
        return await self.run(job, seconds, priority=Priority.BACKGROUND)

    @contextmanager
    def errand(self, priority: Priority, player: int | None = None) -> Iterator[Errand]:
        """Hold a place, or refuse at once. A player has one at each priority; the bot's own always fit."""
        self._require_open()
        if player is not None:
            players = [errand.player for errand in self._errands if errand.priority is priority]
            if player in players:
                raise SolverUnavailable(
                    msg("I'm still working on your last request. Try again when it's answered.")
                )
            if len(players) - players.count(None) >= (QUEUE_PER_WORKER + 1) * len(self._seats):
                raise SolverUnavailable(msg("The solver is busy with other players. Try again in a minute."))
        self._errands.append(errand := Errand(priority, player))
        try:
            yield errand
        finally:
            self._errands.remove(errand)

    async def run_for(
        self, errand: Errand, job: Job[T], seconds: float, progress: Progress | None = None
    ) -> T:
        self._require_open()
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.append(Request(errand, next(self._numbers), job, seconds, progress, answer))
        self._fill_seats()
        return await answer

    def hurry(self, errand: Errand, priority: Priority = Priority.DEAL) -> None:
        """Somebody has come to wait for it."""
        errand.priority = min(errand.priority, priority)
        self._fill_seats()

    async def hint(self, job: Job[T], seconds: float, player: int | None = None) -> T | None:
        """Run a short job ahead of any search, even a running one. None if it fails, or takes too long."""
        async with self._hinting.turn(player):
            if self._closed or not self.enabled:
                return None
            seat = min(self._seats, key=lambda seat: seat.process.load if seat.process else 0)
            return await self._at_once(seat, job, seconds, "hint failed in the solver")

    async def warm_up(self, job: Job[object]) -> None:
        """Have every worker load what hints need, before the first player asks."""
        self._warm_up = job
        await asyncio.gather(*map(self._warm, self._seats))

    async def close(self) -> None:
        self._closed = True
        for request in itertools.chain(self._queue, *(seat.requests for seat in self._seats)):
            _refuse(request, _RESTARTING)
        self._queue.clear()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(seat.vacate() for seat in self._seats))

    def _require_open(self) -> None:
        if not self.enabled:
            raise SolverUnavailable(_TURNED_OFF)
        if self._closed:
            raise SolverUnavailable(_RESTARTING)

    def _fill_seats(self) -> None:
        while self._queue:
            request = min(self._queue, key=lambda request: (request.errand.priority, request.number))
            seat = max(self._seats, key=lambda seat: seat.priority)
            if seat.priority <= request.errand.priority:
                return
            self._queue.remove(request)
            if not request.answer.done():
                seat.take(request)
                self._tasks.add(task := asyncio.create_task(self._serve(seat, request)))
                task.add_done_callback(self._tasks.discard)

    async def _serve(self, seat: Seat, request: Request) -> None:
        try:
            worker = await seat.worker()
            value = None if request.interrupted else await self._watch(seat, worker, request)
            if request.interrupted:
                self._queue.append(request)
            elif not request.answer.done():
                request.answer.set_result(value)
            if seat.requests == [request] and not worker.load and worker.memory() > RENEW_ABOVE_BYTES:
                await seat.vacate()
                await self._warm(seat)
        except (WorkerFailed, OSError) as error:
            if await self._lacks_solver(seat):
                _refuse(request, _TURNED_OFF)
            else:
                log.error("search failed", error=str(error))
                _refuse(request, msg("The solver stopped unexpectedly. Nothing is lost: try again."))
        seat.requests.remove(request)
        self._fill_seats()

    async def _watch(self, seat: Seat, worker: WorkerProcess, request: Request) -> object:
        answer = worker.send(Lane.SEARCH, request.job, request.seconds, request.progress)
        seconds_left = request.seconds + self._compile_seconds
        try:
            while not (await asyncio.wait([answer], timeout=_WATCH_SECONDS))[0]:
                if request is seat.requests[-1]:
                    seconds_left -= _WATCH_SECONDS
                if seconds_left < 0 or worker.memory() > KILL_ABOVE_BYTES:
                    log.error("killing a worker that passed its limit of time or memory", pid=worker.pid)
                    await worker.kill()
            return answer.result()
        finally:
            answer.cancel()

    async def _warm(self, seat: Seat) -> None:
        if self._warm_up:
            await self._at_once(seat, self._warm_up, self._compile_seconds, "the coach didn't load")

    async def _at_once(self, seat: Seat, job: Job[T], seconds: float, failure: str) -> T | None:
        try:
            result: T = await asyncio.wait_for((await seat.worker()).send(Lane.HINT, job, seconds), seconds)
            return result
        except TimeoutError:
            pass
        except (WorkerFailed, OSError) as error:
            if not self._closed and not await self._lacks_solver(seat):
                log.warning(failure, error=str(error))
        return None

    async def _lacks_solver(self, seat: Seat) -> bool:
        """After a job has failed, ask whether any could succeed. If not, go on as with no workers."""
        if seat.process and self.enabled:
            with suppress(WorkerFailed, TimeoutError):
                asking = seat.process.send(Lane.HINT, why_no_solver, self._compile_seconds)
                if (cause := await asyncio.wait_for(asking, self._compile_seconds)) and self.enabled:
                    self._no_solver = True
                    log.warning("running without the solver", cause=cause)
        return self._no_solver


def _refuse(request: Request, text: str) -> None:
    if not request.answer.done():
        request.answer.set_exception(SolverUnavailable(text))
