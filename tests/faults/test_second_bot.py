"""A second bot is refused while the first lives, and not once it has been killed."""

from tests.data.command_line import spiderbot
from tests.data.stores import behind_a_pooler_too, empty, sample_at, service_on
from tests.faults.forked import ForkedBot
from tests.faults.witness import Witness


@behind_a_pooler_too
async def test_a_living_bot_keeps_out_another_and_a_restore_but_no_terminal(engine, fake, tmp_path):
    async with empty(engine, tmp_path) as url, ForkedBot(fake, tmp_path, DATABASE_URL=url) as bot:
        player = await Witness.seated(fake)
        second = ForkedBot(fake, tmp_path, DATABASE_URL=url, SHARD_COUNT=2, SHARD_IDS=1)
        second.spawn()
        try:
            restoring = await spiderbot(tmp_path, "restore", sample_at(tmp_path / "b.db"), DATABASE_URL=url)
            assert restoring.refused("Stop the bot")
            assert await second.exited(60) == 2
        finally:
            await second.close()
        assert "in use by a running bot" in second.log and len(fake.gateway_log) == 1
        async with service_on(url):
            await player.moves()
        await bot.restart()
        await player.carries_on()
