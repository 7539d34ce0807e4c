"""Each kind of game, and the mode that gives it its behaviour."""

from bot.core.modes import Mode
from bot.features.daily.modes import DailyMode, LateDailyMode
from bot.features.lessons.mode import LessonMode
from bot.features.play.modes import FreePlayMode, PracticeMode, WinnableMode
from bot.features.puzzles.modes import DailyPuzzleMode, PuzzleMode
from bot.features.races.mode import RaceMode
from bot.features.reviews.mode import SecondTryMode
from bot.features.together.mode import SharedMode
from data.kinds import Origin

MODES: dict[Origin, Mode] = {
    Origin.RANDOM: FreePlayMode(),
    Origin.WINNABLE: WinnableMode(),
    Origin.PRACTICE: PracticeMode(),
    Origin.DAILY: DailyMode(),
    Origin.LATE: LateDailyMode(),
    Origin.SHARED: SharedMode(),
    Origin.RACE: RaceMode(),
    Origin.LESSON: LessonMode(),
    Origin.SECOND_TRY: SecondTryMode(),
    Origin.PUZZLE: PuzzleMode(),
    Origin.DAILY_PUZZLE: DailyPuzzleMode(),
}
