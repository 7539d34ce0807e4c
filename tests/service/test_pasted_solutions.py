from bot.core.board import Actor
from bot.core.lobby import NewGame
from patience.messages import ENGLISH
from patience.state import Status
from tests.support.playing import cases


async def test_two_players_can_paste_solutions_line_by_line_at_once(service):
    case, players = cases("freecell_solver.json")[0], [Actor(1, 100), Actor(2, 100)]
    for player in players:
        await service.lobby.new(player, NewGame("freecell", deal=case["deal"]))
    for line in case["solution"].strip().splitlines():
        boards = [await service.play.typed(player, line, ENGLISH) for player in players]
        assert [board.refusal for board in boards] == [None, None]
        if boards[0].scene.status is Status.WON:
            break
    assert [board.scene.status for board in boards] == [Status.WON] * 2
