"""The commands that study a sequence, and what they find."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, overload

from . import _spelling as spelling
from ._arguments import build, publish_keywords
from ._counting import Answer, Many, One, term
from ._engine import Stream, run
from ._errors import LimitError, note

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import GrowthOptions, PeriodOptions, RecurrenceOptions, TermOptions

Numbers: TypeAlias = tuple[int | Fraction, ...]

# Past this, a browser takes long to typeset what nobody would read.
_LONGEST_LATEX = 20_000
_LONGEST_REPR = 200
_TERMS_AT_ONCE = 256


@dataclass(frozen=True, repr=False)
class Recurrence:
    """The shortest linear recurrence of a sequence a(offset), a(offset + 1), ...

    `a[n]` is a term, `a[i:j]` a list of them, and `a(n, mod=...)` takes the keywords of `term`.
    Polynomials have their constant term first.

    valid_from: It holds from this n on, after the initial terms.
    signature: c1 to cd, with a(n) = c1 a(n-1) + ... + cd a(n-d); None for polynomial
        coefficients.
    denominator: With a signature, the sum of a(n) x^n is x^offset * numerator / denominator.
    coefficients: Otherwise, p0 to pd, with p0(n) a(n) + ... + pd(n) a(n-d) = 0.
    factors: Of the denominator, with multiplicities. None if they would take long, unless
        forced.
    known_terms: Of a guess: how many terms it was checked on.
    """

    order: int
    offset: int
    valid_from: int
    initial: Numbers
    signature: Numbers | None
    numerator: Numbers | None
    denominator: Numbers | None
    coefficients: tuple[Numbers, ...] | None
    factors: tuple[tuple[Numbers, int], ...] | None = field(compare=False)
    known_terms: int | None
    proof: str = field(compare=False)
    text: str = field(compare=False)
    latex: str = field(compare=False)

    @property
    def proved(self) -> bool:
        """False for a guess."""
        return self.known_terms is None

    def _definition(self) -> dict[str, Any]:
        if self.order == 0:
            return {"signature": [0], "initial": [*self.initial, 0]}
        if self.coefficients is None:
            return {"signature": self.signature, "initial": self.initial}
        products = (
            f"({'+'.join(f'({spelling.number(c)})*n^{i}' for i, c in enumerate(p))})*a(n-{j})"
            for j, p in enumerate(self.coefficients)
            if p
        )
        return {"equation": "+".join(products) + "=0", "initial": self.initial}

    def _check_known(self, n: Any) -> None:
        n = spelling.plain(n)
        indexes = [*n[:1], *n[-1:]] if isinstance(n, range) else n if isinstance(n, list) else [n]
        if self.known_terms is None:
            return
        end = self.offset + self.known_terms
        if any(isinstance(index, str) or index >= end for index in indexes):
            raise LimitError(
                f"this recurrence is a guess, checked only up to a({end - 1}); to take it on "
                "trust, use term(n, equation=str(recurrence))"
            )

    @overload
    def __call__(self, n: One, **options: Unpack[TermOptions]) -> Answer: ...
    @overload
    def __call__(self, n: Many, **options: Unpack[TermOptions]) -> Iterator[Answer]: ...
    def __call__(self, n: Any, **options: Any) -> Any:
        """a(n), or an iterator for a range of n."""
        self._check_known(n)
        return term(n, offset=self.offset, **self._definition(), **options)

    @overload
    def __getitem__(self, n: int) -> Answer: ...
    @overload
    def __getitem__(self, n: slice) -> list[Answer]: ...
    def __getitem__(self, n: int | slice) -> Any:
        if not isinstance(n, slice):
            return self(n)
        if n.stop is None or (n.step is not None and n.step < 1):
            raise ValueError("a slice of a sequence needs an end, and a step of 1 or more")
        if n.stop < min(self.offset, 0):
            raise ValueError("a sequence has no end to count from")
        return list(self(range(self.offset if n.start is None else n.start, n.stop, n.step or 1)))

    def terms(self, length: int) -> list[Answer]:
        """The first so many."""
        return self[: self.offset + length]

    def __iter__(self) -> Iterator[Answer]:
        """From a(offset) on: without end, unless this is a guess."""
        if self.known_terms is not None:
            return iter(self.terms(self.known_terms))
        return Stream(self[n : n + _TERMS_AT_ONCE] for n in count(self.offset, _TERMS_AT_ONCE))

    def __contains__(self, value: object) -> bool:
        raise TypeError("a search among all the terms might never end; search a slice")

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        equation = self.text.partition("recurrence: ")[2].partition("\n")[0]
        equation = textwrap.shorten(
            equation[: 2 * _LONGEST_REPR], _LONGEST_REPR, placeholder=" ..."
        )
        return f"<Recurrence of order {self.order}{'' if self.proved else ', a guess'}: {equation}>"

    def _repr_latex_(self) -> str | None:
        lines = self.latex.partition("\\begin{align*}")[2].rpartition("\\end{align*}")[0]
        if len(lines) > _LONGEST_LATEX:
            return None
        return f"$$\\begin{{aligned}}{lines}\\end{{aligned}}$$"


class LeadingTerm(NamedTuple):
    """For n = residue (mod modulus), a(n) is asymptotic to

    coefficient * base**n * n**exponent * factorial(n)**factorial_power * log(n)**log_power.

    certified: Of all but the coefficient. What is not certified is an estimate.
    """

    residue: int
    modulus: int
    coefficient: Decimal
    base: Decimal
    exponent: Fraction | Decimal
    factorial_power: Fraction
    log_power: int
    certified: bool
    coefficient_certified: bool


@dataclass(frozen=True)
class Growth:
    """How the terms behave as n grows. Decimals are cut, not rounded.

    growth: The largest base among the leading terms.
    exact: Nothing was cut off it.
    minimal_polynomial: Of the growth, constant term first. None, with a Note, if it is past a
        limit.
    terms: One for each residue class, or none if complex roots keep the terms turning.
    """

    growth: Decimal
    exact: bool
    certified: bool
    minimal_polynomial: Numbers | None = field(repr=False)
    terms: tuple[LeadingTerm, ...]
    text: str = field(compare=False, repr=False)

    def __float__(self) -> float:
        return float(self.growth)

    def __str__(self) -> str:
        return self.text


class Period(NamedTuple):
    """The terms repeat with this period, after so many.

    exact: If not, the period is only a proved multiple of the least.
    """

    period: int
    preperiod: int
    exact: bool


def _take_list(values: Iterator[Any]) -> Any:
    length = next(values)
    return None if length < 0 else tuple(next(values) for _ in range(length))


def recurrence(**options: Unpack[RecurrenceOptions]) -> Recurrence:
    """The shortest recurrence of the counts of walks, or of a given sequence, with a proof.

    >>> a = recurrence(matrix=[[1, 1], [1, 0]], from_=0, to=1)
    >>> a.signature, a[:8]
    ((1, 1), [0, 1, 1, 2, 3, 5, 8, 13])
    """
    values = iter(run(build("recurrence", [], options)))
    order, offset, valid_from = (next(values) for _ in range(3))
    initial, signature, numerator, denominator = (_take_list(values) for _ in range(4))
    length = next(values)
    coefficients = None if length < 0 else tuple(_take_list(values) for _ in range(length))
    length = next(values)
    factors = (
        None if length < 0 else tuple((_take_list(values), next(values)) for _ in range(length))
    )
    known_terms, proof, text, latex = values
    return Recurrence(
        order,
        offset,
        valid_from,
        initial,
        signature,
        numerator,
        denominator,
        coefficients,
        factors,
        None if known_terms < 0 else known_terms,
        proof,
        text.rstrip("\n"),
        latex,
    )


def _leading_term(facts: dict[str, Any], is_proved: bool) -> LeadingTerm:
    exponent = str(facts.get("exponent", facts.get("power")))
    status = facts.get("status", {})
    return LeadingTerm(
        facts["residue"],
        facts["modulus"],
        Decimal(facts["coefficient"]),
        Decimal(facts["base"]),
        Decimal(exponent) if "." in exponent else Fraction(exponent),
        Fraction(facts.get("factorial_power", 0)),
        facts.get("log_power", 0),
        is_proved and status.get("base") != "estimated",
        is_proved and status.get("coefficient") != "estimated",
    )


def growth(**options: Unpack[GrowthOptions]) -> Growth:
    """The growth constant of such a sequence, its minimal polynomial, and the leading terms.

    >>> growth(signature=[1, 1], initial=[0, 1], precision=10).growth
    Decimal('1.618033988')
    """
    values = iter(run(build("growth", [], options)))
    minimal_polynomial = _take_list(values)
    facts = json.loads(next(values))
    is_proved = facts.get("proved", True)
    return Growth(
        Decimal(facts["growth"]),
        facts["exact"],
        is_proved and facts.get("status") != "estimated",
        minimal_polynomial,
        tuple(_leading_term(each, is_proved) for each in facts["terms"]),
        next(values).rstrip("\n"),
    )


def period(**options: Unpack[PeriodOptions]) -> Period:
    """The least period of such a sequence modulo `mod`, and how many terms come before it.

    >>> period(signature=[1, 1], initial=[0, 1], mod=10)
    Period(period=60, preperiod=0, exact=True)
    """
    length, preperiod, is_exact = run(build("period", [], options))
    if not is_exact and not options.get("quiet"):
        note("this is a proved multiple of the least period")
    return Period(length, preperiod, bool(is_exact))


publish_keywords(recurrence, growth, period)
