"""Whatever the README and docs/ point to exists: pages, anchors, pictures, source files and modules."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FOLDERS = ("benchmarks", "bin", "bot", "data", "deploy", "patience", "render", "scripts", "tests", "training")
SOURCES = [
    path.relative_to(ROOT).as_posix() + "/" * path.is_dir()
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*")
    if "__pycache__" not in path.parts
]


def prose(text):
    return re.sub(r"(?s)```.*?```", "", text)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(text):
    return [link for link in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(text)) if "://" not in link]


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def named_paths(text):
    """A path with a placeholder in capitals names no one file."""
    paths = re.findall(rf"(?<![\w/.])(?:{'|'.join(FOLDERS)})/[\w./-]*[\w/]", text)
    paths += re.findall(r"`([\w/]+\.(?:py|npy|toml))`", text)
    modules = re.findall(r"-m ((?:benchmarks|scripts|tests|training)\.[\w.]*\w)", text)
    paths += [module.replace(".", "/") + ".py" for module in modules]
    return [path for path in paths if not re.search(r"\b(NAME|KEY)\b", path)]


def exists(path):
    """A page may name a file by the end of its path."""
    return (ROOT / path).exists() or any(source.endswith(f"/{path}") for source in SOURCES)


def dead_ends(text, page):
    dead = [link for link in links(text) if not leads_somewhere(link, page)]
    return dead + [path for path in named_paths(text) if not exists(path)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_all_that_a_page_points_to_exists(page):
    assert dead_ends(page.read_text("utf-8"), page) == []


def test_each_kind_of_dead_end_is_found():
    text = '[a](gone.md) [b](#gone) <img src="gone.png"> bot/gone/ `gone.py` python -m benchmarks.gone'
    expected = ["gone.md", "#gone", "gone.png", "bot/gone/", "gone.py", "benchmarks/gone.py"]
    assert dead_ends(text, PAGES[0]) == expected


def test_the_readme_lists_every_page():
    listed = links(PAGES[0].read_text("utf-8").partition("## Docs")[2])
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(listed)


def test_the_source_names_only_pages_that_exist():
    files = [ROOT / name for name in SOURCES if name.endswith((".py", ".po", ".service"))]
    texts = [file.read_text("utf-8") for file in (*files, ROOT / ".env.example", ROOT / "Dockerfile")]
    named = {name for text in texts for name in re.findall(r"docs/([\w-]+\.md)", text)}
    assert named and named <= {page.name for page in PAGES}
