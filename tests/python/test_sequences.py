import math
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest
from boardwalk import LimitError, Note, growth, period, recurrence, term
from plain import FIBONACCI, board_walks, fibonacci

pytestmark = pytest.mark.filterwarnings("error")

CATALAN = [math.comb(2 * n, n) // (n + 1) for n in range(40)]


def test_constant_coefficients():
    a = recurrence(signature=[2, 0, -1], initial=[0, 1, 1])
    assert (a.order, a.signature, a.initial, a.valid_from) == (2, (1, 1), (0, 1), 2)
    assert (a.numerator, a.denominator, a.factors) == ((0, 1), (1, -1, -1), (((1, -1, -1), 1),))
    assert a.proved and a.coefficients is None
    assert a[50_000] == fibonacci(50_000)
    assert a[3:9:2] == [2, 5, 13]
    assert a(10**18, mod=97) == fibonacci(10**18, 97)
    assert a.terms(300) == list(islice(a, 300)) == [fibonacci(n) for n in range(300)]
    with pytest.raises(TypeError, match="never end"):
        assert 4 not in a
    with pytest.raises(ValueError, match="no end"):
        a[:-1]
    assert a == recurrence(**FIBONACCI) == pickle.loads(pickle.dumps(a))
    assert repr(a) == "<Recurrence of order 2: a(n) = a(n-1) + a(n-2) for n >= 2>"


def test_a_board_with_a_stride_and_an_offset():
    a = recurrence(board=(4, 5), to=(1, 1), every=2, first=4, offset=-3)
    assert a[:17] == [board_walks(4 + 2 * i, (4, 5))[1, 1] for i in range(20)]
    with pytest.raises(ValueError, match="-3"):
        a[-4]


def test_polynomial_coefficients():
    a = recurrence(along=(1, 1), below_diagonal=True)
    assert (a.coefficients, a.signature, a.proved) == (((1, 1), (2, -4)), None, True)
    assert a[:40] == CATALAN
    assert a[10_000] == math.comb(20_000, 10_000) // 10_001
    b = recurrence(equation="a(n) = n*a(n-2)", initial=[1, 2], offset=1)
    assert b[1:30] == [math.prod(range(n, 0, -2)) for n in range(1, 30)]


def test_fractions_huge_terms_and_sequences_that_end():
    a = recurrence(signature=[Fraction(2, 3)], initial=[10**5000])
    assert (a.signature, a.initial) == ((Fraction(2, 3),), (10**5000,))
    assert a[2] == Fraction(4 * 10**5000, 9)
    assert len(repr(a)) < 100
    assert recurrence(gf="3+x").terms(4) == [3, 1, 0, 0]
    assert recurrence(gf="0").terms(2) == [0, 0]


def test_a_guess_gives_only_the_terms_that_it_was_checked_on():
    a = recurrence(terms=iter(CATALAN), offset=1)
    assert (a.proved, a.known_terms, list(a)) == (False, 40, CATALAN)
    assert "a guess" in repr(a) and "a guess" in a._repr_latex_()
    for index in (41, slice(1, 42), [41, 1], "41", range(41, 0, -1)):
        with pytest.raises(LimitError, match=r"only up to a\(40\)"):
            a[index]
    assert term(41, equation=str(a)) == math.comb(80, 40) // 41
    huge = [Fraction(-(10**5000), 7) * 2**n for n in range(9)]
    assert recurrence(terms=huge).signature == (2,)


def test_it_shows_as_mathematics():
    shown = recurrence(**FIBONACCI)._repr_latex_()
    assert shown.startswith("$$\\begin{aligned}") and shown.endswith("\\end{aligned}$$")
    assert "a(n) &= a(n-1) + a(n-2)" in shown and "%" not in shown
    assert recurrence(signature=[10**30_000], initial=[1])._repr_latex_() is None


def test_factors_that_would_take_long_are_left_out():
    order = 3000
    a = recurrence(signature=[2] + [0] * (order - 2) + [3], initial=[0] * (order - 1) + [1])
    assert (a.order, a.factors) == (order, None)
    assert "factored" not in str(a) and "Q(x) &= 1 - 2x - 3x^{3000}" in a.latex


def test_growth():
    found = growth(**FIBONACCI, precision=50)
    golden = (10**49 + math.isqrt(5 * 10**98)) // 2
    assert Fraction(found.growth) == Fraction(golden, 10**49)
    assert (found.minimal_polynomial, found.exact, found.certified) == ((-1, -1, 1), False, True)
    assert float(found) == pytest.approx((1 + 5**0.5) / 2)
    assert float(found.terms[0].coefficient) == pytest.approx(5**-0.5)

    (leading,) = growth(along=(1, 1), below_diagonal=True).terms
    assert (leading.base, leading.exponent, leading.certified) == (Decimal(4), -1.5, True)
    assert float(leading.coefficient) == pytest.approx(math.pi**-0.5)
    guessed = growth(terms=[fibonacci(n) for n in range(20)])
    assert not guessed.certified and not guessed.terms[0].certified


def test_period():
    for modulus in (2, 10, 144):
        pairs = [(fibonacci(n, modulus), fibonacci(n + 1, modulus)) for n in range(100)]
        assert period(**FIBONACCI, mod=modulus) == (pairs.index((0, 1), 1), 0, True)
    assert period(signature=[2], initial=[1], mod=24) == (2, 3, True)
    with pytest.warns(Note, match="multiple"):
        assert not period(to=(7, 7), mod=998244353).exact
