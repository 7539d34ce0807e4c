"""The queries that the Discord tests reach only on SQLite: shared games, reminders, reviews and languages."""

import asyncio
from dataclasses import replace

from bot.core.board import Actor, Ref
from bot.core.lobby import NewGame
from bot.features.rankings.service import Period, Ranking
from bot.features.together.service import crew_of
from data.queries import reviews
from data.queries.reminders import Reminder
from data.queries.stats import Tally
from patience.advice.grades import Report
from patience.advice.review import Hindsight
from patience.messages import ENGLISH
from tests.support.races import stock
from tests.support.service import set_daily

GUILD, CHANNEL = 100, 200
ANN, BOB, CLEO = (Actor(player, GUILD) for player in (1, 2, 3))


async def test_a_shared_game_is_begun_once_voted_on_won_and_forgotten(service):
    await stock(service)
    opened = await service.together.open(ANN, CHANNEL)
    joined = await asyncio.gather(*(service.together.open(each, CHANNEL) for each in (BOB, CLEO)))
    assert {board.saved.id for board in joined} == {opened.saved.id}
    await service.play.typed(BOB, "1 3", ENGLISH)
    assert "wants to restart" in (await service.play.restart(BOB)).note
    assert not (await service.play.restart(CLEO, Ref(opened.saved.id))).saved.session.here.depth
    await service.play.typed(BOB, "1 3", ENGLISH)
    won = await service.play.typed(CLEO, "3 2", ENGLISH)
    await service.preferences.forget(BOB.player)
    assert (await crew_of(service.core, won.saved)).last == [f"<@{CLEO.player}>", "a former player"]
    assert await service.together.tally(GUILD) == Tally(1, 1)


async def test_a_reminder_is_claimed_once_and_stops_when_ignored(service, clock):
    await set_daily(service)
    await service.daily.open(ANN, "spider1")
    await service.play.typed(ANN, "1 2", ENGLISH)
    await service.reminders.ask_for(reminder := Reminder(ANN.player, 0, "de"))
    clock.advance(days=1)
    assert await service.reminders.due() == [reminder]
    claims = await asyncio.gather(*(service.reminders.claim(ANN.player) for _ in range(2)))
    assert [claim.streak for claim in claims if claim] == [1]
    clock.advance(days=7)
    await service.reminders.stop_ignored()
    assert await service.reminders.hour(ANN.player) is None


async def test_a_games_two_reviews_are_stored_side_by_side(service):
    await service.lobby.new(ANN, NewGame("spider1"))
    await service.play.typed(ANN, "deal", ENGLISH)
    saved, report = (await service.play.resign(ANN, agreed=True)).saved, Report((), (), 87.5, 0.25, 10)
    async with service.database.write(saved.id) as connection:
        await reviews.save_report(connection, saved, report)
        await reviews.save_hindsight(connection, saved, Hindsight(None, ()))
        assert await reviews.report(connection, saved) == report
    assert [each.accuracy for each in (await service.stats.record(ANN.player, GUILD)).reviewed] == [87.5]


async def test_every_ranking_and_the_chosen_languages_can_be_read(service):
    await service.puzzles.open(ANN)
    await service.play.resign(ANN, agreed=True)
    boards = {each: await service.rankings.leaderboard(GUILD, each, Period.WEEK, None) for each in Ranking}
    assert [each for each, board in boards.items() if board.placed] == [Ranking.PUZZLES]
    await service.preferences.change(ANN.player, lambda player: replace(player, language="de"))
    await service.languages.refresh()
    assert service.languages.players == {ANN.player: "de"}
