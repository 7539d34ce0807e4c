"""Someone at a Discord app, who types commands and taps buttons by their labels."""

import re

from bot.preview.standin.protocol import EPHEMERAL, components_in
from patience.state import DEAL
from tests.loopback.fake_discord import GUILD
from tests.support.thumb import next_label

MOST_TAPS = 12


class Seen:
    """A message as it looked at one moment."""

    def __init__(self, message):
        self.message, self.id = message, message["id"]
        self.private = bool(message["flags"] & EPHEMERAL)
        self.raw = message["content"] + "".join(embed["description"] for embed in message["embeds"])
        self.text = re.sub(r"<(/\w+):\d+>", r"\1", self.raw)  # a command's link shows as its name
        self.pictures = message["attachments"]
        self.buttons = [part for part in components_in(message) if "label" in part]
        self.labels = [button["label"] for button in self.buttons]
        self.enabled = [button["label"] for button in self.buttons if not button.get("disabled")]
        self.green = [button["label"] for button in self.buttons if button["style"] == 3]
        self.moves = [label for label in self.labels if "→" in label]
        self.menus = {part["placeholder"]: part for part in components_in(message) if "placeholder" in part}

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r} {self.rows}>"

    @property
    def rows(self):
        rows = self.message["components"]
        return [[part.get("label") or part["placeholder"] for part in row["components"]] for row in rows]

    @property
    def board(self):
        """The board as text, from the alt text or from a text-only message. None if there is no board."""
        if self.pictures:
            return self.pictures[0]["description"] if self.pictures[0]["filename"] == "board.png" else None
        return (match := re.search(r"```\n(.*)\n```", self.text, re.DOTALL)) and match[1]

    @property
    def headline(self):
        return self.board.partition("\n")[0]

    def button(self, label):
        found = [button for button in self.buttons if button["label"] == label]
        assert len(found) == 1, f"no single {label!r} on {self}"
        return found[0]


class Player:
    """Commands and taps return the first message that they write. `replies` has all of them."""

    def __init__(self, fake, user_id=1, guild_id=GUILD, *, finished=None, **where):
        """`finished` waits until the bot is done with an interaction, not just for its first answer."""
        self.fake, self.id, self._finished = fake, user_id, finished
        self.who = {"user_id": user_id, "guild_id": guild_id} | where
        self.last_board, self.interaction, self.replies, self.taps = None, None, [], 0

    async def slash(self, name, **options):
        return await self.hear(await self.send(name, **options))

    async def send(self, name, **options):
        """Run a command without waiting for its answer."""
        return await self.fake.slash(name, options, **self.who)

    async def move(self, text):
        return await self.slash("move", move=text)

    async def resign(self):
        """Agree too, where the game asks first."""
        seen = await self.slash("resign")
        return await self.tap("Yes, resign", seen) if "Yes, resign" in seen.labels else seen

    async def tap(self, label, on=None):
        """Tap a button, by default on the last board seen."""
        return await self.hear(await self.press(label, on))

    async def press(self, label, on=None):
        """Tap without waiting for the answer."""
        on = on or self.last_board
        self.taps += 1
        return await self._click(on, on.button(label)["custom_id"])

    async def select(self, on, menu, *choices):
        """Choose options by their labels, or channels by their ids."""
        values = {option["label"]: option["value"] for option in on.menus[menu].get("options", ())}
        self.taps += 2
        chosen = [values[choice] if values else choice for choice in choices]
        return await self.hear(await self._click(on, on.menus[menu]["custom_id"], chosen))

    async def forge(self, on, custom_id, values=None):
        """Send a click that no button of the message would."""
        return await self.hear(await self._click(on, custom_id, values, force=True))

    async def tap_move(self, game, view, move):
        """Tap until the move is played, and return the new board."""
        before = self.last_board.board.splitlines()[1:]
        for _ in range(MOST_TAPS):
            board = self.last_board
            seen = await self.tap(next_label(game, view, move, board.text, board.enabled))
            if seen.board.splitlines()[1:] != before or move == DEAL:
                return seen
        raise AssertionError(f"{move} is out of reach on {self.last_board}")

    async def hear(self, interaction):
        await interaction.wait(120)
        await self.finished(interaction)
        self.interaction, self.replies = interaction, [Seen(message) for message in interaction.shown]
        self.last_board = next((seen for seen in self.replies if seen.board), self.last_board)
        return self.replies[0]

    async def finished(self, interaction):
        if self._finished:
            await self._finished(interaction)

    async def _click(self, on, custom_id, values=None, force=False):
        who = {"user_id": self.id, "permissions": self.who.get("permissions", 0)}
        who |= {name: self.who[name] for name in ("external_apps", "group") if name in self.who}
        return await self.fake.click(on.message, custom_id, values, force=force, **who)
