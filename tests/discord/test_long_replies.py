"""A text of any length fits a message, such as /stats with every game, in a wordy language."""

from types import SimpleNamespace

import pytest

from bot.discord.replies.reply import MAX_CONTENT, MAX_EMBED, Reply
from patience.messages import ENGLISH


def parts(text):
    fields = Reply(text).for_editing(SimpleNamespace(command_ids={}), ENGLISH)
    content, embed = fields["content"] or "", fields["embed"].description if fields["embed"] else ""
    assert len(content) <= MAX_CONTENT and len(embed) <= MAX_EMBED
    return [part for part in (content, embed) if part]


@pytest.mark.parametrize("lines", [1, 20, 21, 40, 41, 60])
def test_a_long_text_is_parted_between_its_lines_and_arrives_whole(lines):
    text = "\n".join(f"{line:099}" for line in range(lines))
    assert "\n".join(parts(text)) == text


@pytest.mark.parametrize("text", ["line\n" * 2000, "x" * 5000], ids=["lines", "one line"])
def test_what_no_message_holds_is_cut_and_shows_it(text):
    assert parts(text)[-1].endswith("…")
