import doctest
from pathlib import Path

import boardwalk
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page(page):
    result = doctest.testfile(str(ROOT / page), False, optionflags=doctest.ELLIPSIS)
    assert result.attempted > 0 and result.failed == 0


def test_the_examples_of_the_docstrings():
    result = doctest.testmod(boardwalk)
    assert result.attempted > 0 and result.failed == 0
