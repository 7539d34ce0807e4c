"""The fault run's races and shared games. Their deals are secret, so the stock is filled with known ones."""

import asyncio
import itertools
import re
from random import Random

from sqlalchemy import select

from bot.preview.standin.protocol import components_in
from data import schema
from data.admin.migrate import open_database
from data.queries import deals
from data.records import Deal
from patience.games import GAMES
from tests.faults import actions
from tests.faults.actions import BOARD, REDO, UNDO, board_on, button
from tests.faults.ledger import REFUSED, Ledger, Unaccounted
from tests.faults.model import Game

KEY = "spider2"
PLACEHOLDER = "…"
"""Shown privately for a moment when a slow command's answer is the whole channel's."""
_PLACE = re.compile(r"^` ?\d+` (?:user|<@)(\d+)>? · got to (\d+)%$", re.MULTILINE)


class Groups:
    """A new race follows each that closes. A shared game lasts the whole run."""

    def __init__(self, fleet, report, seed, seat):
        """`seat(user_id)` makes a player of the run."""
        self._fleet, self._counts, self._seed, self._seat = fleet, report.counts, seed, seat
        self._openings, self._ids = {}, itertools.count(100_000)
        self._closed, self._shared = {}, {}

    async def stock(self, url, count):
        database = await open_database(url)
        async with database.write() as connection:
            for number in range(1, count + 1):
                await deals.add_to_stock(connection, GAMES[KEY], Deal(GAMES[KEY].numbered(number), 99))
                self._openings[Game.numbered(KEY, number).text()] = number
        await database.close()

    async def race(self, done, guild, duel):
        """Duels and open races by turns."""
        while not done.is_set():
            await self._one_race(guild, duel)
            duel = not duel

    async def share(self, done, guild):
        channel, *crew = itertools.islice(self._ids, 4)
        random = Random(f"{self._seed}/{channel}")
        for user in crew:
            board = await self._slash("together", {"game": KEY}, user, guild, channel)
        ledger = self._ledger(board)
        while not done.is_set() or ledger.game.actions < 5:
            tappable = board and not ledger.in_doubt and actions.one_tap(ledger.game, random)
            if ledger.in_doubt:
                batch = [(crew[0], BOARD)]
            elif tappable and tappable.name != "undo" and random.random() < 0.3:
                batch = [(random.choice(crew), tappable)]
            else:  # only its starter may go back without limit, and anyone by one step at a time
                batch = [(user, actions.onward(ledger.game, random)) for user in random.sample(crew, 2)]
                batch = [
                    (crew[0], UNDO) if action.name == "undo" else (user, action) for user, action in batch
                ]
                batch += [(crew[0], random.choice([UNDO, REDO]))] * (random.random() < 0.3)
            replies = await asyncio.gather(*(self._act(*each, guild, channel, board) for each in batch))
            answers = [reply and (board_on(reply) or REFUSED) for reply in replies]
            ledger.record(*zip((action for _, action in batch), answers, strict=True))
            board = next(
                (reply for reply in replies if reply and board_on(reply) == ledger.game.text()), None
            )
            self._counts["shared boards"] += sum(answer not in (None, REFUSED) for answer in answers)
        ledger.record((BOARD, board_on(await self._slash("board", {}, crew[0], guild, channel))))
        self._shared[channel] = len(ledger.game.line) - 1

    async def audit(self, url):
        """What no message shows: each race's closings and scores, and the credit for each shared step."""
        database = await open_database(url)
        async with database.read() as connection:
            changes = dict((await connection.execute(select(schema.races.c["id", "changes"]))).all())
            entries = schema.race_entries.c["race_id", "player_id", "score", "moves"]
            results = {
                (race, user): tuple(rest) for race, user, *rest in await connection.execute(select(entries))
            }
            tables = (await connection.execute(select(schema.shared_games.c["game_id", "channel_id"]))).all()
            credits = list(await connection.scalars(select(schema.shared_steps.c.game_id)))
        await database.close()
        for race, played in self._closed.items():
            if changes[race] != len(played) + 1:
                raise Unaccounted(f"A race of {len(played)} was joined and closed {changes[race]} times")
            for user, game in played.items():
                if results[race, user] != (500 + 100 * game.here.runs - game.cost, game.here.moves):
                    raise Unaccounted(
                        f"A race kept the score and moves {results[race, user]} for:\n{game.text()}"
                    )
        found = sorted((channel, credits.count(game)) for game, channel in tables)
        if found != sorted(self._shared.items()):
            raise Unaccounted(f"Steps credited, by channel: {found}; played: {self._shared}")

    async def _one_race(self, guild, duel):
        channel, *users = itertools.islice(self._ids, 3 if duel else 4)
        options = {"game": KEY} | ({"opponent": users[1]} if duel else {})
        post = await self._slash("race", options, users[0], guild, channel)
        games = await asyncio.gather(*(self._racer(user, post) for user in users))
        if len({game.line[0] for game in games}) != 1:
            raise Unaccounted("The players of one race had different deals")
        if not duel:
            await asyncio.gather(*(self._tap(post, "Close", users[0]) for _ in range(2)))
        final = await self._tap(post, "Standings", users[0])
        shown = {int(user): int(far) for user, far in _PLACE.findall(final["content"])}
        if "Rematch" not in (part.get("label") for part in components_in(final)):
            raise Unaccounted(f"A race didn't close:\n{final['content']}")
        played = dict(zip(users, games, strict=True))
        # The best position may be one that was undone and then played over, which the model doesn't keep.
        if shown.keys() != played.keys() or any(shown[user] < _how_far(played[user]) for user in users):
            raise Unaccounted(f"{final['content']}\nThe games were:\n{[game.text() for game in games]}")
        self._closed[int(button(post, "Join").split(":")[3])] = played
        self._counts["races"] += 1

    async def _racer(self, user, post):
        player = self._seat(user)
        player.board = await self._tap(post, "Join", user, wanted=board_on)
        player.ledger = self._ledger(player.board)
        for _ in range(player.random.randint(1, 6)):
            await player.turn()
        player.ledger.record((BOARD, board_on(await self._tap(post, "Join", user, wanted=board_on))))
        asked = await self._slash("resign", {}, user, int(post["guild_id"]), int(post["channel_id"]))
        await self._tap(asked, "Yes,", user, wanted=board_on)
        return player.ledger.game

    def _ledger(self, message):
        if board_on(message) not in self._openings:
            raise Unaccounted(f"This is no first board:\n{message['content']}\n{board_on(message)}")
        return Ledger(Game.numbered(KEY, self._openings[board_on(message)]))

    async def _act(self, user, action, guild, channel, message):
        death = await self._fleet.life_of(guild)
        sent = await actions.send(self._fleet.fake, action, user, guild, message, channel)
        reply = await self._fleet.answer(sent, death)
        if reply and reply["content"] == PLACEHOLDER:
            self._counts["late shared boards"] += 1
            return sent.shown[1] if await self._fleet.second_answer(sent, death) else None
        return reply

    async def _slash(self, name, options, user, guild, channel):
        who = {"user_id": user, "guild_id": guild, "channel_id": channel}
        return await self._insist(guild, lambda: self._fleet.fake.slash(name, options, **who))

    async def _tap(self, message, label, user, wanted=None):
        fake, custom_id = self._fleet.fake, button(message, label)
        return await self._insist(
            int(message["guild_id"]), lambda: fake.click(message, custom_id, user_id=user), wanted
        )

    async def _insist(self, guild, send, wanted=None):
        """Again after each kill that cuts it off, as a person would. Join may edit its post first."""
        wanted = wanted or (lambda message: message["content"] != PLACEHOLDER)
        while True:
            death = await self._fleet.life_of(guild)
            interaction = await send()
            if (message := await self._fleet.answer(interaction, death)) and wanted(message):
                return message
            if message and await self._fleet.second_answer(interaction, death):
                return interaction.shown[1]
            self._counts["cut off"] += 1


def _how_far(game):
    """In percent, for the best position of the game's line."""

    def to_do(position):
        links = sum(b == (a[0] - 1, a[1]) for cards in position.up for a, b in itertools.pairwise(cards))
        return sum(map(len, position.down)) + 12 * (8 - position.runs) - links

    return 100 * (to_do(game.line[0]) - min(map(to_do, game.line))) // to_do(game.line[0])
