"""The package against the command that is installed with it."""

import inspect
import re
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

import boardwalk
import pytest
from mypy import api

COMMAND = Path(sysconfig.get_path("scripts")) / "boardwalk"
FOR_THE_PROGRAM = {"input", "output", "format", "time", "progress", "no_progress"}
FOR_THE_PROGRAM |= {"help", "version", "fields", "offset"}


def output_of(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    "name", ["knight", "pawn", "walk", "paths", "term", "recurrence", "growth", "period", "solve"]
)
def test_the_keywords_are_the_options(name):
    listed = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", output_of(name, "--help"), re.MULTILINE)
    options = {"from_" if option == "from" else option.replace("-", "_") for option in listed}
    function = getattr(boardwalk, name)
    parameters = inspect.signature(function).parameters.values()
    keywords = {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert len(keywords) > 5
    assert options - FOR_THE_PROGRAM <= keywords <= options
    assert all(f"    {keyword}: " in function.__doc__ for keyword in keywords)


def test_one_version():
    assert boardwalk.__version__ == metadata.version("boardwalk") == output_of("-V").split()[1]


def test_a_type_checker_knows_results_and_keywords(tmp_path):
    good = [
        "from collections.abc import Iterator",
        "from boardwalk import Recurrence, knight, paths, recurrence, solve, walk",
        "a: int = knight(7, 7, 10, mod=7)",
        "b: Iterator[int] = paths(range(3), 2, below_diagonal=True)",
        "c: tuple[int, int] = walk('shortest', to=(7, 7))",
        "d: dict[tuple[int, int], int] = walk(3, table=True, from_='any')",
        "e: Recurrence = recurrence(board=(3, 4))",
        "f: list[int] = e[:5]",
    ]
    bad = [
        "g: str = knight(7, 7, 10)",
        "h: int = walk(range(3))",
        "walk(3, peice='king')",
        "walk(3, digits='yes')",
        "solve('dp-h', '', table=True)",
    ]
    (tmp_path / "use.py").write_text("\n".join(good + bad))
    report = api.run(["--strict", f"--cache-dir={tmp_path}", str(tmp_path / "use.py")])[0]
    faulty = {int(line) for line in re.findall(r"use\.py:(\d+): error", report)}
    assert faulty == set(range(len(good) + 1, len(good + bad) + 1)), report
