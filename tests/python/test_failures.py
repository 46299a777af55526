import pickle
from fractions import Fraction

import pytest
from boardwalk import LimitError, knight, paths, period, solve, term, walk
from plain import FIBONACCI, fibonacci


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: knight(7, 7, -1), "negative"),
        (lambda: knight(7, 7, 1.5), "not an integer"),
        (lambda: knight(7, 7, Fraction(1, 10**5000)), "not an integer"),
        (lambda: knight(7, 7, 1e18 + 9, mod=7), "may have been rounded"),
        (lambda: knight(7, 7, 3, mod=0), "^mod: "),
        (lambda: knight(7, 7, 3, mod=7, digits=True), "^mod and digits contradict"),
        (lambda: knight(7, 7, "--help"), "'--help'"),
        (lambda: knight(7, 7, range(-1, 3)), "negative"),
        (lambda: knight([1, 2], 7, range(3)), "one length"),
        (lambda: knight([1, 2], 7, "1..2"), "one number"),
        (lambda: paths(range(2), range(3)), "range"),
        (lambda: paths(range(0), range(3)), "one length"),
        (lambda: paths(), "needs 2 numbers"),
        (lambda: paths(to=[3, 3], moves=[(1,)]), "one point or several"),
        (lambda: paths(map=["...", ".."]), "not a row of 3"),
        (lambda: paths(map=["Maze", "...."]), "not a row of 4"),
        (lambda: paths(map=[[0, 2]]), "not a row of 0"),
        (lambda: paths(map=[]), "map"),
        (lambda: paths(to=(3, 3), table=True), "every end"),
        (lambda: walk(range(3), table=True), "not a range"),
        (lambda: walk("0..3", table=True), "not a range"),
        (lambda: walk(3, piece="--mod"), "^piece: '--mod' is neither"),
        (lambda: walk(3, piece="king\0--mod=2"), "null character"),
        (lambda: walk(3, board=(0, 8, 8)), "at least 1"),
        (lambda: walk(3, block=(slice(None, -1), 3)), "from the end"),
        (lambda: walk(3, moves=[]), "moves: it is empty"),
        (lambda: walk(3, from_=[]), "from_: it is empty"),
        (lambda: walk(3, to=[7, 7]), "has 1 coordinate"),
        (lambda: walk(3, to=(range(0, 9, 2), 0)), "has a step"),
        (lambda: walk(3, block=(range(3, 3), 0)), "is empty"),
        (lambda: walk(3, moves={(1, 0): 1 / 3}), "may have been rounded"),
        (lambda: term(3, signature=["1,1"], initial=[0, 1]), "not one number"),
        (lambda: term(3, signature=["", 1], initial=[0, 1]), "not one number"),
        (lambda: period(**FIBONACCI), "mod"),
        (lambda: solve("dp-h", ""), "line 1"),
        (lambda: solve("no-such-problem", "1"), "no problem"),
    ],
)
def test_invalid_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: walk(3, peice="king"), "did you mean 'piece'"),
        (lambda: walk(3, output="file"), "unexpected keyword"),
        (lambda: walk(None), "not a number"),
        (lambda: walk((1, 2)), "a list or range"),
        (lambda: walk(3, mod=True), "not a number"),
        (lambda: walk(3, digits=5), "neither True nor False"),
        (lambda: walk(3, at_most="no"), "neither True nor False"),
        (lambda: term(3, signature={1, 2}, initial=[0, 1]), "not a list"),
        (lambda: term(3, signature=[1, 1], initial={0: 5, 1: 7}), "not a list"),
        (lambda: solve("dp-h", 5), "solve takes"),
    ],
)
def test_misuse_is_also_a_type_error(call, cause):
    with pytest.raises(TypeError, match=cause) as caught:
        call()
    assert isinstance(caught.value, ValueError)


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        paths(map=tmp_path / "missing")


def test_any_errno_crosses(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="cannot read"):
        paths(map=tmp_path / "file" / "map")
    with pytest.raises(IsADirectoryError, match="cannot read"):
        paths(map=tmp_path)


def test_a_limit_carries_advice_that_works():
    with pytest.raises(LimitError, match="with mod=1000000007, or with digits=True") as caught:
        term(10**18, **FIBONACCI)
    assert not isinstance(caught.value, ValueError)
    advice = pickle.loads(pickle.dumps(caught.value)).advice
    assert advice == [{"mod": 10**9 + 7}, {"digits": True}]
    assert term(10**18, **FIBONACCI, **advice[0]) == fibonacci(10**18, 10**9 + 7)


def test_advice_may_drop_a_keyword():
    options = {**FIBONACCI, "max_memory": 100_000}
    with pytest.raises(LimitError, match="without max_memory") as caught:
        term(10**6, **options)
    assert term(10**6, **(options | caught.value.advice[0])) == fibonacci(10**6)


def test_advice_may_be_fewer_moves():
    with pytest.raises(LimitError, match="for up to") as caught:
        walk(10**9, board="plane", block=[(1, 2), (5, 3)], to=(0, 0), mod=7)
    assert 0 < caught.value.max_moves < 10**9


def test_a_long_list_is_refused_at_once():
    with pytest.raises(LimitError, match="rising"):
        term(range(10**30, 0, -1), **FIBONACCI)


def test_the_terms_before_a_failure_are_given():
    found, terms = [], term(range(9), equation="(3-n)*a(n) = 2*a(n-1)", initial=[1])
    with pytest.raises(ValueError, match="3"):
        found.extend(terms)
    assert found == [1, 1, 2]
    with pytest.raises(RuntimeError, match="lost"):
        list(terms)
