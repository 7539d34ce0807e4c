"""Who gets which language. Beyond these, conftest checks the words of every reply in every test."""

from functools import partial

import pytest

from bot.core.board import Actor
from bot.core.controls import Button
from bot.core.taps import Action, Tap, read_tap
from bot.discord.replies.reply import Reply
from bot.languages import languages
from bot.preview.standin.protocol import ADMINISTRATOR, MANAGE_SERVER, components_in
from patience.messages import msg
from tests.loopback.fake_discord import GUILD
from tests.support.discord_limits import COMMAND, DESCRIPTION, LABEL, command_words, too_long_in_translation
from tests.support.player import Seen
from tests.support.pseudo import PSEUDO, english_in
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, ranked, set_daily

LOCALES = {"pt-BR", "es-ES", "es-419", "fr", "de", "ru"}


@pytest.fixture
def pseudo_is_russian(monkeypatch):
    monkeypatch.setitem(languages(), "ru", PSEUDO)


def speak(fake, player, server):
    fake.interact = partial(type(fake).interact, fake, locale=player, guild_locale=server)


def read(seen):
    parts = list(components_in(seen.message))
    parts += [option for part in parts for option in part.get("options", ())] + seen.pictures
    words = [part.get(field) or "" for part in parts for field in ("label", "placeholder", "description")]
    return "\n".join([seen.text, *words])


async def explore(player, tried):
    """Check the last replies, and go on through each sort of button and menu that hasn't been tried."""
    for seen in list(player.replies):
        assert english_in(read(seen), allowed="user") == [], seen
        for part in (*seen.buttons, *seen.menus.values()):
            tap = read_tap(part["custom_id"])
            sort = tap.action, part["type"], tap.text(0).isalpha() and tap.text(0)
            if sort not in tried and not part.get("disabled") and (part["type"] == 2 or "options" in part):
                tried.add(sort)
                values = [part["options"][0]["value"]] if "options" in part else None
                await player.forge(seen, part["custom_id"], values)
                await explore(player, tried)


async def test_every_command_and_every_button_that_it_leads_to_is_translated(
    pseudo_is_russian, bot, fake, trouble
):
    speak(fake, "ru", "ru")
    await set_daily(bot.service)
    admin, tried = bot.player(1, permissions=ADMINISTRATOR), set()
    commands = [(name, {"move": "1 2"} if name == "move" else {}) for name in fake.commands]
    for name, options in commands:  # with no game, most refuse
        await bot.service.preferences.forget(1)
        await admin.slash(name, **options)
        await explore(admin, tried)
    for position, move in ((ONE_FROM_WINNING, "1 2"), (ONE_FROM_LOSING, "10 9")):
        await ranked(bot.service, Actor(1, GUILD), position)
        await admin.move(move)
        await explore(admin, tried)
    for name, options in commands:
        await admin.slash(name, **options)
        await explore(admin, tried)
    assert len(tried) > 25
    assert set(trouble.take()) <= {10008}  # it also taps boards that newer ones have removed


@pytest.mark.parametrize(("player", "server"), [("ru", "en-US"), ("ja", "ru")])
async def test_a_players_own_replies_follow_them_and_shared_ones_the_server(
    pseudo_is_russian, bot, fake, ann, player, server
):
    speak(fake, player, server)
    await set_daily(bot.service)
    for seen in (await ann.slash("new", deal=1), await ann.slash("daily"), won := await ann.move("1 2")):
        assert bool(english_in(read(seen))) == (player != "ru")
    (share,) = (button for button in won.buttons if read_tap(button["custom_id"]).action == "share")
    assert bool(english_in(read(await ann.tap(share["label"], won)))) == (server != "ru")


async def test_a_board_is_drawn_in_the_players_language(fake, ann):
    sizes = set()
    for locale in ("ru", "en-GB"):
        speak(fake, locale, "en-US")
        sizes.add((await ann.slash("new", deal=1)).pictures[0]["size"])
    assert len(sizes) == 2


async def test_descriptions_are_translated_and_names_are_not(pseudo_is_russian, bot, fake):
    for command in fake.commands.values():
        for part in (command, *command["options"]):
            assert not part.get("name_localizations")
            assert part["description_localizations"].keys() >= LOCALES, part["name"]
            assert english_in(part["description_localizations"]["ru"]) == []
            for choice in part.get("choices", ()):
                assert english_in(choice["name_localizations"]["ru"]) == []


async def test_no_translation_takes_a_command_past_discords_limits(bot, fake):
    for command in fake.commands.values():
        words = list(command_words(command))
        assert [text for text in words if len(text) > DESCRIPTION] == []
        assert len("".join(words)) <= COMMAND
    assert (
        "Aprende a jugar en unos tres minutos" in fake.commands["learn"]["description_localizations"].values()
    )


def test_a_label_that_is_too_long_only_in_translation_is_noticed():
    label = msg("Kind cards made up for costly choices, the worst of them at move {move}.", move=1234567890)
    assert len(label) <= LABEL
    assert too_long_in_translation([Reply("", [[Button(label, Tap(Action.HELP))]])])


async def test_a_player_chooses_a_language_over_discords_until_they_choose_again(bot, fake, ann, bob):
    speak(fake, "fr", "ru")
    assert (await ann.slash("new", deal=1)).headline.startswith("Spider, 4 couleurs")
    page = await ann.tap("🌐 Langue", await ann.slash("settings"))
    assert "Zurück" in (await ann.select(page, "Langue", "Deutsch")).labels
    await bot.restart()
    assert "noch 4-mal geben" in (await ann.move("geben")).headline
    assert "Tes réglages" in (await bob.slash("settings")).text
    page = await ann.tap("🌐 Sprache", await ann.slash("settings"))
    page = await ann.select(page, "Sprache", "English")
    assert "deals left 4" in (await ann.slash("board")).headline
    await ann.select(page, "Language", "As in my Discord app")
    assert "tirages restants 4" in (await ann.slash("board")).headline


async def test_forgetting_a_player_forgets_their_language(ann):
    await ann.select(await ann.tap("🌐 Language", await ann.slash("settings")), "Language", "Deutsch")
    await ann.tap("Alles löschen", await ann.slash("forget"))
    assert "Your settings" in (await ann.slash("settings")).text


async def test_a_server_chooses_the_language_of_posts_and_shared_boards_only(bot, fake, ann):
    speak(fake, "en-US", "ru")
    admin = bot.player(9, permissions=MANAGE_SERVER)
    assert (await ann.slash("together", game="golf")).headline.startswith("Гольф")
    await admin.select(await admin.slash("server"), "Channel for the daily post", 300)
    page = await admin.tap("More…", await admin.slash("server"))
    page = await admin.select(page, "Language of posts and shared boards", "Español")
    assert "Back" in page.labels
    assert "robos restantes" in (await ann.tap("Сдать")).headline
    assert "deals left" in (await ann.slash("new", deal=1)).headline
    bot.clock.advance(days=1)
    await bot.client.poster.post_what_is_due()
    assert Seen(fake.posts[-1]).text.startswith("**El reto del")
