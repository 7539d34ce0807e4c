"""Which tests are slow, and when they run: with --all, or when tests are chosen by path, -k or -m."""

import gc
from pathlib import Path

import pytest

from bot.workers.pool import SolverPool

SLOW_PATHS = [
    Path(__file__).parent / path for path in ("faults", "preview/test_page.py", "data/test_pooler.py")
]
SLOW_WORDS = {"postgres", "postgres_url", "pooled_url", "browser"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks
def pytest_collection_modifyitems(config, items):
    for item in filter(_is_of_a_slow_kind, items):
        item.add_marker(pytest.mark.slow)
    named = config.option.file_or_dir or config.option.keyword or config.option.markexpr
    if not (config.option.all or named):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def _is_of_a_slow_kind(item):
    in_a_slow_path = any(item.path.is_relative_to(path) for path in SLOW_PATHS)
    return in_a_slow_path or not SLOW_WORDS.isdisjoint(_words_of(item))


def _words_of(item):
    """A test's fixtures and parameters, and the names and strings in its body."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    parameters = [value for value in parameters if isinstance(value, str)]
    code = item.function.__code__
    # A test that runs on each engine may name PostgreSQL in its body, and still be quick on SQLite.
    body = () if "sqlite" in parameters else (*code.co_names, *code.co_consts)
    return {word for word in (*item.fixturenames, *parameters, *body) if isinstance(word, str)}


def pytest_collection_finish():
    """As in the running bot, the garbage collector is spared all that was imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
async def pool():
    pool = SolverPool(1)
    yield pool
    await pool.close()
