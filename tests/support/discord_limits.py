"""Discord's limits on words, which a translation can pass where the English doesn't."""

from bot.core.controls import Button, Menu
from bot.languages import languages

# A text past 2,000 characters goes on in an embed, which holds 4,096.
TEXT, ALT_TEXT, LABEL, PLACEHOLDER, OPTION, DESCRIPTION, COMMAND = 6000, 1024, 80, 150, 100, 100, 8000


def limited_words(reply):
    yield reply.text, TEXT
    if reply.picture:
        yield reply.picture.alt_text, ALT_TEXT
    for part in (part for row in reply.rows for part in row):
        yield (part.label, LABEL) if isinstance(part, Button) else (part.placeholder, PLACEHOLDER)
        for option in part.options if isinstance(part, Menu) else ():
            yield from ((option.label, OPTION), (option.description or "", OPTION))


def too_long_in_translation(replies):
    words = {each for reply in replies for each in limited_words(reply)}
    said = ((language.say(text), limit) for text, limit in words for language in languages().values())
    return {text for text, limit in said if len(text) > limit}


def longest(part, field):
    return max([str(part.get(field, "")), *(part.get(f"{field}_localizations") or {}).values()], key=len)


def command_words(part):
    """The longest localisation of each field counts towards a command's limit."""
    yield from (longest(part, field) for field in ("name", "description", "value"))
    for each in (*part.get("options", ()), *part.get("choices", ())):
        yield from command_words(each)
