"""Servers with their channels and roles, as the gateway describes them."""

from dataclasses import dataclass, field

from bot.preview.standin.protocol import APP_ID, POSTING, WHEN, Json, member, user


@dataclass
class Channel:
    id: int
    guild_id: int | None  # None for a DM
    permissions: int = POSTING  # the bot's
    name: str | None = None

    def payload(self) -> Json:
        denied = {"id": APP_ID, "type": 1, "allow": "0", "deny": str(POSTING & ~self.permissions)}
        return {
            "id": str(self.id),
            "guild_id": str(self.guild_id),
            "type": 0,
            "name": self.name or f"channel{self.id}",
            "position": 0,
            "permission_overwrites": [denied],
            "permissions": str(POSTING),
        }


@dataclass
class Role:
    id: int
    name: str
    mentionable: bool = True
    permissions: int = POSTING
    position: int = 0

    def payload(self) -> Json:
        return {
            "id": str(self.id),
            "name": self.name,
            "mentionable": self.mentionable,
            "permissions": str(self.permissions),
            "position": self.position,
            "colors": {"primary_color": 0},
        }


@dataclass
class Guild:
    id: int
    name: str
    channels: dict[int, Channel] = field(default_factory=dict)
    roles: dict[int, Role] = field(default_factory=dict)
    locale: str = "en-US"
    departed: set[int] = field(default_factory=set)  # everyone else is a member
    worn: set[tuple[int, int]] = field(default_factory=set)  # (member, role)

    def roles_of(self, user_id: int) -> list[Role]:
        return [self.roles[role] for wearer, role in sorted(self.worn) if wearer == user_id]

    def member(self, user_id: int, permissions: int = 0) -> Json:
        return member(permissions) | {"roles": [str(role.id) for role in self.roles_of(user_id)]}

    def payload(self) -> Json:
        roles = [Role(self.id, "@everyone", mentionable=False), *self.roles.values()]
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": "1",
            "joined_at": WHEN,
            "member_count": 2,
            "preferred_locale": self.locale,
            "roles": [role.payload() for role in roles],
            "channels": [channel.payload() for channel in self.channels.values()],
            "members": [self.member(int(APP_ID)) | {"user": user(APP_ID)}],
        }
