"""/new and /resume."""

from dataclasses import replace

from discord import app_commands

from bot.core.board import Board, Ref
from bot.core.controls import Button, Colour
from bot.core.current import look
from bot.core.lobby import GameInTheWay, NewGame
from bot.core.taps import Action, Tap
from bot.core.usual_controls import finishing
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Reply
from bot.discord.replies.waiting import say_shuffling
from patience.advice.difficulty import NAMES, Difficulty
from patience.cards import MAX_DEAL_NUMBER
from patience.errors import Refusal
from patience.messages import joined, msg


@slash("new", msg("Start a new game"))
@game_choices
@app_commands.choices(
    difficulty=[app_commands.Choice(name=name, value=str(grade)) for grade, name in NAMES.items()]
)
@describe(
    game=msg("Which game; your last choice if left out"),
    deal=msg("A numbered deal, for practice"),
    winnable=msg("Only a deal that is proven winnable"),
    difficulty=msg("A winnable Spider deal of this grade"),
)
async def new(
    call: Call,
    game: str | None = None,
    deal: app_commands.Range[int, 1, MAX_DEAL_NUMBER] | None = None,
    winnable: bool = False,
    difficulty: str | None = None,
) -> None:
    if difficulty and difficulty not in NAMES:
        raise Refusal(msg("There is no such difficulty. Type /new again, and choose from its list."))
    await start(
        call, NewGame(game, deal, winnable, difficulty=Difficulty(difficulty) if difficulty else None)
    )


@slash("resume", msg("Go back to your own game"))
async def resume(call: Call) -> None:
    await send_board(call, await call.in_order(call.service.lobby.resume(call.actor)))


async def start(call: Call, wanted: NewGame) -> None:
    async def think() -> None:
        await say_shuffling(call, await call.wants_privacy())

    starting = call.service.lobby.new(call.actor, wanted, think)
    # Proving a deal can take a while, and the game in progress stays playable meanwhile.
    outcome = await (starting if wanted.is_proven else call.in_order(starting))
    if isinstance(outcome, GameInTheWay):
        arguments = wanted.key or "", wanted.deal or 0, int(wanted.winnable), wanted.difficulty or ""
        yes = Tap(Action.NEW, call.actor.player, outcome.game).with_arguments(*arguments)
        await ask_to_replace(call, outcome, yes)
    else:
        await send_board(call, outcome)


async def ask_to_replace(call: Call, in_the_way: GameInTheWay, yes: Tap) -> None:
    asked = question(in_the_way.text, Button(msg("Start new game"), yes, Colour.RED), msg("Keep playing"))
    going = await look(call.service.core, call.actor, Ref(in_the_way.game))
    if finish := [button._replace(tap=button.tap.on_a_question()) for button in finishing(going)]:
        text = joined(" ", [in_the_way.text, msg("No card is hidden, so you could finish it first.")])
        asked = Reply(text, [finish, *asked.rows])
    await call.responder.send(asked)


async def _confirmed(call: Call, tap: Tap) -> None:
    async def think() -> None:
        await call.close_question(msg("Finding a winnable deal…"))

    wanted = NewGame(tap.text(0) or None, tap.number(1) or None, bool(tap.number(2)), replaces=tap.game)
    wanted = replace(wanted, difficulty=tap.choice(3, Difficulty) if tap.text(3) else None)
    board = await call.service.lobby.new(call.actor, wanted, think)
    assert isinstance(board, Board), "the player has agreed"
    await call.close_question(msg("New game started."))
    await send_board(call, board)


async def _again(call: Call, tap: Tap) -> None:
    found = await call.service.lobby.same_again(call.actor, tap.game)
    await (start(call, found) if isinstance(found, NewGame) else send_board(call, found))


async def _resume(call: Call, _: Tap) -> None:
    await send_board(call, await call.service.lobby.resume(call.actor))


async def _dismiss(call: Call, _: Tap) -> None:
    await call.close_question(msg("Nothing was changed."))


COMMANDS = [new, resume]
TAPS: dict[Action, TapHandler] = {
    Action.NEW: _confirmed,
    Action.AGAIN: _again,
    Action.RESUME: _resume,
    Action.DISMISS: _dismiss,
}
