"""Each catalogue against the source. `python -m scripts.catalogues` updates them."""

import gettext
import re
import shutil
from string import Formatter

import pytest
from babel.messages import Catalog
from babel.messages.plurals import get_plural

from bot.languages import language_for, languages
from patience.messages import ENGLISH, msg, plural
from scripts import catalogues
from scripts.catalogues import forms, untranslated

every_locale = pytest.mark.parametrize("locale", catalogues.locales())
# What is typed, what Discord reads as a mark, and cards.
KEPT = re.compile(r"`[^`]*`|(?<![\w}/])/[a-z]+|--[a-z]+|\*\*|\]\(<|\n|(?:10|[2-9AJQK])[♠♥♦♣]")


@pytest.fixture(scope="module")
def source():
    return catalogues.template()


def keys(catalogue):
    return {(each.context, *forms(each.id)) for each in catalogue if each.id}


def marks(text):
    blanks = {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}
    return blanks, sorted(KEPT.findall(text))


def with_changed_marks(catalogue):
    """Only a form that no count above 1 takes may do without `{n}`, as the English singular can."""
    form_for = gettext.c2py(catalogue.plural_expr)
    for_several = set(map(form_for, range(2, 200)))
    return [
        each.id
        for each in catalogue
        for index, text in enumerate(forms(each.string))
        if each.id and text and not each.fuzzy
        if marks(text) not in map(marks, forms(each.id)[-1:] if index in for_several else forms(each.id))
    ]


def test_there_are_five_catalogues_and_each_is_compiled():
    assert {"pt_BR", "es", "fr", "de", "ru"} <= set(catalogues.locales()) == set(languages()) - {"en"}


@every_locale
def test_no_message_is_missing_or_outdated(locale, source):
    catalogue, advice = catalogues.read(locale), "see docs/architecture.md"
    assert keys(catalogue) == keys(source), advice
    assert [each.id for each in untranslated(catalogue)] == [], advice


def test_no_sentence_is_in_another_catalogues_language():
    read = {locale: catalogues.read(locale) for locale in catalogues.locales()}
    for locale, catalogue in read.items():
        for message in filter(lambda each: each.id, catalogue):
            said = catalogues.forms(message.string)[0]
            if len(re.findall(r"\b[^\W\d]{3,}\b", re.sub(r"{\w+}|`.*?`|/\w+", "", said))) >= 5:
                same = [
                    other for other in read if read[other].get(message.id, message.context).string == said
                ]
                assert same in ([], [locale]), said
            assert locale == "ru" or not re.search("[\u0400-\u04ff]", said), said


@every_locale
def test_every_translation_keeps_its_blanks_commands_and_cards(locale):
    catalogue = catalogues.read(locale)
    assert with_changed_marks(catalogue) == []
    assert catalogue.plural_expr.strip("()") == get_plural(locale).plural_expr.strip("()")


@pytest.mark.parametrize(
    ("english", "russian"),
    [
        ("{card} fits.", "{карта} подходит."),
        ("{card} fits.", "Подходит."),
        ("It fits.", "{card} подходит."),
        ("See /help.", "См. /помощь."),
        ("Type `deal`.", "Введи `сдать`."),
        ("**Won**", "**Победа"),
        (("a card", "{n} cards"), ("карта", "{n} карты", "{n} карт")),  # the first is also for 21
    ],
)
def test_a_changed_blank_or_command_is_noticed(english, russian):
    catalogue = Catalog("ru")
    catalogue.add(english, russian)
    assert with_changed_marks(catalogue) == [english]


def test_updating_keeps_what_is_translated_and_a_second_update_changes_nothing(tmp_path, monkeypatch):
    shutil.copytree(catalogues.CATALOGUES / "de", tmp_path / "de")
    monkeypatch.setattr(catalogues, "CATALOGUES", tmp_path)
    changed = Catalog()
    for text in ("You won!", "There is nothing left to redo.", "Zugzwang 12345"):
        changed.add(text, locations=[("bot/core/words/wins.py", 7)])
    monkeypatch.setattr(catalogues, "template", lambda: changed)
    catalogues.main(["it"])
    german, written = catalogues.read("de"), [path.read_text("utf-8") for path in tmp_path.rglob("*.po")]
    assert keys(german) == keys(changed) and german["You won!"].string == "Gewonnen!"
    assert [(each.fuzzy, bool(each.string)) for each in untranslated(german)] == [
        (True, True),
        (False, False),
    ]
    assert len(untranslated(catalogues.read("it"))) == 3
    catalogues.main([])
    assert [path.read_text("utf-8") for path in tmp_path.rglob("*.po")] == written
    assert not any("wins.py:7" in text for text in written)
    with pytest.raises(SystemExit, match="no locale"):
        catalogues.main(["pt-br"])


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("ru", ["1 ход", "2 хода", "11 ходов", "1\u00a0021 ход"]),
        ("de", ["1 Zug", "2 Züge", "11 Züge", "1.021 Züge"]),
        ("fr", ["1 coup", "2 coups", "11 coups", "1\u00a0021 coups"]),
    ],
)
def test_plurals_and_numbers_follow_the_language(locale, said):
    assert [language_for(locale).say(plural("{n} move", "{n} moves", n)) for n in (1, 2, 11, 1021)] == said


def test_other_locales_get_english():
    assert {language_for(locale) for locale in ("pt_PT", "uk", "zh-CN", "en-GB", "")} == {ENGLISH}
    assert language_for("pt-BR").say(msg("You won!")) == "Você venceu!"
