import math
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product

import numpy as np
import pytest
from boardwalk import Note, knight, paths, pawn, solve, term, walk
from plain import FIBONACCI, KNIGHT, board_walks, fibonacci

pytestmark = pytest.mark.filterwarnings("error")


def test_the_two_problems():
    assert knight(7, 7, 28) == board_walks(28)[7, 7]
    assert type(knight(7, 7, 28)) is type(pawn(6, 6, 3, 3)) is int
    assert pawn(6, 6, 3, 3) == 6  # the sample of NOIP 2002


@pytest.mark.parametrize("power", [0, 62, 63, 64, 65, 128, 100_000])
@pytest.mark.parametrize("sign", [1, -1])
def test_integers_cross_both_ways(power, sign):
    values = [sign * (2**power + change) for change in (-1, 0, 1)]
    assert list(term(range(3), signature=[1], initial=values)) == values


def test_huge_results():
    assert term(10**7, **FIBONACCI) == fibonacci(10**7)
    assert paths(10**5, 10**5) == math.comb(2 * 10**5, 10**5)
    assert term(10**6 + 1, signature=[-3], initial=[1]) == (-3) ** (10**6 + 1)


def test_huge_arguments():
    assert term(10**5000, **FIBONACCI, mod=10**9 + 7) == fibonacci(10**5000, 10**9 + 7)
    assert term(10**6, **FIBONACCI, mod=7**9000) == fibonacci(10**6, 7**9000)
    start = 10**5000
    found = term(range(start, start + 3), **FIBONACCI, mod=1000)
    assert list(found) == [fibonacci(start + i, 1000) for i in range(3)]


def test_fractions():
    chance = walk(2, board=(3, 3), random="all")
    assert (type(chance), chance) == (Fraction, Fraction(4, 64))
    ratio = Fraction(-2, 3)
    assert term(100_001, signature=[ratio], initial=[1]) == ratio**100_001
    assert [type(x) for x in term(range(2), signature=[ratio], initial=[1])] == [int, Fraction]


def test_forms_of_answer():
    text = str(fibonacci(1000))
    assert term(1000, **FIBONACCI, digits=True) == len(text)
    assert term(1000, **FIBONACCI, leading=30) == int(text[:30])
    assert term(1000, **FIBONACCI, trailing=30) == int(text[-30:])
    assert term(12, **FIBONACCI, valuation=2) == 4
    assert term(0, **FIBONACCI, valuation=2) == math.inf
    third = term(1, signature=[Fraction(-1, 3)], initial=[1], decimal=5000)
    assert (type(third), str(third)) == (Decimal, "-0." + "3" * 5000)


@pytest.mark.parametrize(
    "k", [10, 1e1, "2*5", np.int8(10), np.float64(10), np.array(10), Fraction(10), Decimal(10)]
)
def test_kinds_of_integer(k):
    assert term(k, **FIBONACCI) == 55


@pytest.mark.parametrize("weight", [0.1, Fraction(1, 10), Decimal("0.1"), "1/10", np.float64(0.1)])
def test_kinds_of_weight(weight):
    assert term(3, signature=[weight], initial=[1]) == Fraction(1, 1000)
    assert paths(3, 0, moves={(1, 0): weight}) == Fraction(1, 1000)


@pytest.mark.parametrize(
    "indexes",
    [range(7), range(3, 50, 7), range(5, 6), range(0), range(9, -1, -2), [9, 2, 9], [], [4]],
)
def test_ranges_and_lists(indexes):
    found = term(indexes, **FIBONACCI)
    assert iter(found) is found
    assert list(found) == [fibonacci(n) for n in indexes]


def test_ranges_advance_together():
    assert list(term("2..6..2", **FIBONACCI)) == list(term(np.arange(2, 7, 2), **FIBONACCI))
    assert list(paths(range(5), 3)) == [math.comb(n + 3, 3) for n in range(5)]
    assert list(paths([4, 1], range(2, 4))) == [math.comb(6, 2), math.comb(4, 3)]
    assert list(knight(range(9), 2, 5)) == [board_walks(5)[x, 2] for x in range(9)]
    assert list(knight([2, 1], [1, 0], 3, row_column=True)) == [
        board_walks(3)[end] for end in [(1, 2), (0, 1)]
    ]
    assert list(pawn(range(6, 7), 6, 3, 3)) == [6]


def test_long_ranges_come_whole_and_in_order():
    expected = [0, 1]
    while len(expected) < 300_000:
        expected.append(sum(expected[-2:]) % 2**64)
    assert list(term(range(300_000), **FIBONACCI, mod=2**64)) == expected


def test_a_range_is_counted_as_it_is_wanted():
    found = term(range(10**12), **FIBONACCI, mod=10)
    assert list(islice(found, 8)) == [0, 1, 1, 2, 3, 5, 8, 3]


@pytest.mark.parametrize(
    "block",
    [
        [(1, 2), (2, 2)],
        {(1, 2), (2, 2)},
        ((1, 2), (2, 2)),
        [[1, 2], [2, 2]],
        np.array([[1, 2], [2, 2]]),
        (range(1, 3), 2),
        [(slice(1, 3), np.int64(2))],
        ["b3", "2,2"],
        "1..2,2",
    ],
)
@pytest.mark.parametrize("keyword", ["block", "blocks"])
def test_kinds_of_squares(block, keyword):
    if keyword == "blocks" and isinstance(block, str):
        block = [block]
    expected = board_walks(7, (5, 6), blocked=[(1, 2), (2, 2)])
    assert walk(7, board=(5, 6), **{keyword: block}) == expected.total()


def test_many_squares():
    blocked = [(x, y) for x, y in product(range(1, 150), repeat=2) if (x * y) % 3 == 1]
    expected = board_walks(6, (150, 150), blocked=blocked).total()
    assert walk(6, board=(150, 150), block=iter(blocked)) == expected


def test_pieces_and_moves():
    expected = board_walks(5).total()
    assert walk(5, piece=(1, 2)) == walk(5, moves=KNIGHT) == walk(5, piece=None) == expected
    both = board_walks(5, moves=[*KNIGHT, (0, 1), (1, 0), (0, -1), (-1, 0)]).total()
    assert walk(5, piece=["wazir", (1, 2)]) == walk(5, piece=("knight", "wazir")) == both
    weights = {(1, 0): 2, (0, 1): Fraction(-1, 3)}
    assert walk(5, moves=weights, to=(2, 3)) == board_walks(5, moves=weights)[2, 3]
    assert walk(4, from_=[(0, 0), (4, 4)]) == board_walks(4, starts=[(0, 0), (4, 4)]).total()
    assert walk(3, block=(slice(None), slice(2, None))) == board_walks(3, (9, 2)).total()


def test_other_dimensions():
    assert walk(10, board="Z", moves=[1, -1], to=0) == math.comb(10, 5)
    assert walk(10, board=("Z",), moves=[(1,), (-1,)], to=[8, 10]) == 11
    assert paths(10, moves=range(1, 3)) == fibonacci(11)
    assert paths(2, 2, 2) == paths(to=(2, 2, 2)) == math.factorial(6) // 8


@pytest.mark.parametrize(
    "drawing",
    [
        ["...#", ".#..", "...."],
        ["0001", "0100", "0000"],
        "...#\n.#..\n....",
        [[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]],
        [list("...#"), list(".#.."), list("....")],
        np.array([[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]], dtype=bool),
    ],
)
def test_maps(drawing):
    expected = board_walks(5, (4, 3), [(1, 0), (0, 1)], blocked=[(3, 0), (1, 1)])[3, 2]
    assert paths(map=drawing) == expected


def test_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["-", "地图", "--help"]:
        (tmp_path / name).write_text("...\n.#.\n...\n")
        assert paths(map=name) == paths(map=tmp_path / name) == 2
    (tmp_path / "list").write_text("1, 1\n")
    assert term(10, signature=tmp_path / "list", initial=[0, 1]) == 55


def test_tables():
    expected = board_walks(4, (3, 5))
    table = walk(4, board=(3, 5), table=True)
    assert table == {square: expected[square] for square in product(range(3), range(5))}
    turned = walk(4, board=(5, 3), table=True, row_column=True, one_based=True)
    assert turned == {(y + 1, x + 1): count for (x, y), count in table.items()}
    assert paths(4, moves=[1, 2], table=True) == {n: fibonacci(n + 1) for n in range(5)}


def test_shortest_and_explain():
    assert walk("shortest", board="chess", to="h8") == (6, board_walks(6, (8, 8))[7, 7])
    assert "k = 10000000000" in knight(7, 7, 10**10, explain=True)


def test_notes_are_warnings_at_the_callers_line():
    with pytest.warns(Note, match=r"start is blocked.*\(free_start lets") as caught:
        assert pawn(6, 6, 0, 0) == 0
    assert caught[0].filename == __file__
    with pytest.warns(Note, match="start is blocked"):
        assert next(walk(range(10**6), block=(0, 0))) == 0
    assert pawn(6, 6, 0, 0, quiet=True) == 0


def test_solve(tmp_path):
    assert solve("dp-h", "2 3\n...\n...\n") == solve("dp-h", b"2 3\r\n...\r\n...") == "3\n"
    (tmp_path / "in").write_text("10 7 7\n")
    expected = board_walks(10)[7, 7] % 1000
    assert solve("knight", tmp_path / "in", fields="k,x,y", mod=1000) == f"{expected}\n"
