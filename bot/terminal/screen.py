"""What the terminal prints, and the picture that it keeps up to date."""

import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from babel import default_locale

from bot.core.board import Board
from bot.core.words import boards as words
from bot.core.words.help import rule_in_brief
from bot.core.words.plans import typed_stages
from bot.core.words.wins import win_lines
from bot.languages import language_for
from bot.terminal.table import table_lines, table_width
from patience.errors import Refusal
from patience.messages import ENGLISH, joined, msg, wordless
from render.board import render_board
from render.scene import Deck, Scene
from render.text import board_text, headline

_ANSI_COLOURS = {"♥": 91, "♦": 94, "♣": 92}
_LOCALE_VARIABLES = ("LC_ALL", "LANGUAGE", "LC_MESSAGES", "LANG")
"""Babel's own order asks LC_CTYPE before LANG, and Python and macOS set that one by themselves."""


class Screen:
    def __init__(self, png: Path | None) -> None:
        self._png = png
        # A script gets English wherever it runs.
        self.language = language_for(default_locale(_LOCALE_VARIABLES)) if sys.stdout.isatty() else ENGLISH
        self._real = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._colour = self._real and not os.environ.get("NO_COLOR")
        if png and (png.is_dir() or not os.access(png.parent, os.W_OK)):
            raise Refusal(
                msg("Can't write {file}. Give --png a file in a folder that you can write to.", file=png)
            )

    def say(self, *lines: str) -> None:
        text = "\n".join(map(self.language.say, lines)).replace("**", "")
        if self._colour:
            text = re.sub(r"\w+([♥♦♣])", lambda card: f"\x1b[{_ANSI_COLOURS[card[1]]}m{card[0]}\x1b[0m", text)
        print(text, end="\n\n", flush=True)

    def refuse(self, text: str) -> None:
        print(self.language.say(text), file=sys.stderr, flush=True)

    def show(self, board: Board, with_title: bool = False) -> None:
        lines = words.remarks(board)
        if steps := typed_stages(board.saved.game, board.stages):
            lines.append(joined("\n", [steps, msg("`plan` plays it.")]))
        if self._real:
            lines += win_lines(board)
        if with_title and (title := words.title(board, not self._real)) != board.saved.game.title:
            lines.insert(0, wordless("({title})", title=title))
        if board.greets_a_newcomer and sys.stdin.isatty():
            typed, meaning = board.saved.game.examples[0]
            how = msg("Type `{typed}` to move ({meaning}), or `quit` to stop.", typed=typed, meaning=meaning)
            more = msg("/hint suggests a move, /undo takes one back, and /help has the rules.")
            lines += [rule_in_brief(board.saved.game), how, more]
        self.show_scene(board.scene, board.deck, *lines)

    def show_scene(self, scene: Scene, deck: Deck, *remarks: str) -> None:
        if self._png:
            self._write(self._png, render_board(replace(scene, language=self.language), deck))
        if self._real and table_width(scene) <= shutil.get_terminal_size().columns:
            table = table_lines(scene, deck, self._colour)
            print(self.language.say(headline(scene)), *table, "", sep="\n", flush=True)
            if remarks:
                self.say(*remarks)
        else:
            self.say(board_text(scene), *remarks)

    def _write(self, path: Path, png: bytes) -> None:
        # Written beside it and renamed, so that a viewer never loads half a picture.
        draft = path.with_name(f".{path.name}.tmp")
        try:
            if path.exists() and not path.is_file():
                path.write_bytes(png)
            else:
                draft.write_bytes(png)
                draft.replace(path)
        except OSError as error:
            self.refuse(msg("Can't write {file}: {reason}.", file=path, reason=error.strerror))
