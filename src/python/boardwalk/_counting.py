"""The counting commands, and `solve`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, overload

from . import _spelling as spelling
from ._arguments import build, publish_keywords
from ._engine import Call, run, stream
from ._errors import LimitError, UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import (
        KnightOptions,
        PathsOptions,
        PawnOptions,
        SolveOptions,
        TermOptions,
        WalkOptions,
    )

# An int, unless the question makes it a Fraction, a Decimal or infinity. The union with Any spares
# the common case a cast.
Answer: TypeAlias = int | Any
One: TypeAlias = SupportsIndex | float | str
Many: TypeAlias = range | list[int]

_LONGEST_LIST = 10**7


def _span(numbers: range) -> str:
    return "..".join(map(spelling.integer, (numbers[0], numbers[-1], numbers.step)))


def _rows(numbers: list[Any]) -> list[str]:
    """The numbers of every query in turn. Lists advance together, as ranges do."""
    lists = [number for number in numbers if isinstance(number, range | list)]
    if any(each[_LONGEST_LIST:] for each in lists):
        raise LimitError(
            "a list or a falling range is limited to 10**7 numbers; a rising one is not"
        )
    if len({len(each) for each in lists}) > 1:
        raise ValueError("lists and ranges advance together, so they must have one length")
    columns = [
        map(spelling.integer, number)
        if isinstance(number, range | list)
        else repeat(spelling.integer(number))
        for number in numbers
    ]
    words = list(chain.from_iterable(zip(*columns, strict=False)))
    if any(".." in word or word == "shortest" for word in words):
        raise ValueError("beside a list, every item must be one number")
    return words


def _table(call: Call) -> dict[Any, Answer]:
    width, *values = run(call)
    *columns, answers = (values[i :: width + 1] for i in range(width + 1))
    if call.vertices is not None:
        columns = [[call.vertices[int(name) - 1] for name in columns[0]]]
    ends = columns[0] if width == 1 else zip(*columns, strict=True)
    return dict(zip(ends, answers, strict=True))


def _count(command: str, given: Sequence[Any], options: Mapping[str, Any]) -> Any:
    numbers = [spelling.plain(number) for number in given]
    if any(spelling.is_collection(n) and not isinstance(n, range | list) for n in numbers):
        raise UsageError("each number is an argument of its own; for many queries, a list or range")
    ranges = [number for number in numbers if isinstance(number, range | list)]
    # The library steps through a rising range of K, or of the ends of paths.
    steps = numbers[-1:] if command == "knight" else [] if command == "pawn" else numbers
    is_list = len(ranges) > sum(
        isinstance(number, range) and number.step > 0 and bool(number) for number in steps
    )
    if is_list:
        words = _rows(numbers)
    else:
        words = [_span(n) if isinstance(n, range) else spelling.integer(n) for n in numbers]
    call = build(command, words[: len(numbers)], options)
    call.further = words[len(numbers) :]
    if ranges and options.get("table"):
        raise ValueError("table shows one query, not a range")
    if is_list and not words:
        return "" if options.get("explain") else iter(())
    if options.get("explain"):
        return "\n".join(run(call))
    if options.get("table"):
        return _table(call)
    if ranges or any(".." in word for word in words):
        return stream(call)
    if "shortest" in words:
        return tuple(run(call))
    (answer,) = run(call)
    return answer


# fmt: off
@overload
def knight(x: One, y: One, k: One | Many, *, explain: Literal[True],
           **options: Unpack[KnightOptions]) -> str: ...
@overload
def knight(x: One, y: One, k: One, *, table: Literal[True],
           **options: Unpack[KnightOptions]) -> dict[tuple[int, int], Answer]: ...
@overload
def knight(x: One, y: One, k: One,  # type: ignore[overload-overlap]
           **options: Unpack[KnightOptions]) -> Answer: ...
@overload
def knight(x: One | Many, y: One | Many, k: One | Many,
           **options: Unpack[KnightOptions]) -> Iterator[Answer]: ...
# fmt: on
def knight(x: Any, y: Any, k: Any, **options: Any) -> Any:
    """Walks of exactly k knight moves from (0, 0) to (x, y), on the 9x10 board.

    >>> knight(7, 7, 10)
    515813
    """
    return _count("knight", (x, y, k), options)


# fmt: off
@overload
def pawn(n: One, m: One, horse_x: One, horse_y: One, *, explain: Literal[True],
         **options: Unpack[PawnOptions]) -> str: ...
@overload
def pawn(n: One, m: One, horse_x: One, horse_y: One, *, table: Literal[True],
         **options: Unpack[PawnOptions]) -> dict[tuple[int, int], Answer]: ...
@overload
def pawn(n: One, m: One, horse_x: One, horse_y: One,  # type: ignore[overload-overlap]
         **options: Unpack[PawnOptions]) -> Answer: ...
@overload
def pawn(n: One | Many, m: One | Many, horse_x: One | Many, horse_y: One | Many,
         **options: Unpack[PawnOptions]) -> Iterator[Answer]: ...
# fmt: on
def pawn(n: Any, m: Any, horse_x: Any, horse_y: Any, **options: Any) -> Any:
    """Right/down paths from (0, 0) to (n, m) that avoid a horse and the squares it attacks.

    >>> pawn(6, 6, 3, 3)
    6
    """
    return _count("pawn", (n, m, horse_x, horse_y), options)


@overload
def walk(k: One | Many, *, explain: Literal[True], **options: Unpack[WalkOptions]) -> str: ...
@overload
def walk(k: One, *, table: Literal[True], **options: Unpack[WalkOptions]) -> dict[Any, Answer]: ...
@overload
def walk(k: Literal["shortest"], **options: Unpack[WalkOptions]) -> tuple[int, Answer]: ...
@overload
def walk(k: One, **options: Unpack[WalkOptions]) -> Answer: ...
@overload
def walk(k: Many, **options: Unpack[WalkOptions]) -> Iterator[Answer]: ...
def walk(k: Any, **options: Any) -> Any:
    """Walks of k moves, on any board or graph.

    A range or a list of k gives an iterator. "shortest" gives the fewest moves, and how many walks
    have that many.

    >>> walk(3, board="chess", piece="queen", from_="a1", to="h8")
    157
    >>> walk(2, board=(3, 3), random="all")
    Fraction(1, 16)
    """
    return _count("walk", (k,), options)


@overload
def paths(*end: One | Many, explain: Literal[True], **options: Unpack[PathsOptions]) -> str: ...
@overload
def paths(
    *end: One, table: Literal[True], **options: Unpack[PathsOptions]
) -> dict[Any, Answer]: ...
@overload
def paths(*end: One, **options: Unpack[PathsOptions]) -> Answer: ...  # type: ignore[overload-overlap]
@overload
def paths(*end: One | Many, **options: Unpack[PathsOptions]) -> Iterator[Answer]: ...
def paths(*end: Any, **options: Any) -> Any:
    """Paths of any length from the origin to the end, by moves that cannot form a cycle.

    Ranges advance together. On a map, on a graph, or with `to`, no end is given.

    >>> list(paths(range(6), range(6), below_diagonal=True))
    [1, 1, 2, 5, 14, 42]
    """
    return _count("paths", end, options)


@overload
def term(k: One | Many, *, explain: Literal[True], **options: Unpack[TermOptions]) -> str: ...
@overload
def term(k: One, **options: Unpack[TermOptions]) -> Answer: ...
@overload
def term(k: Many, **options: Unpack[TermOptions]) -> Iterator[Answer]: ...
def term(k: Any, **options: Any) -> Any:
    """Term k of a linear recurrence or a rational generating function.

    >>> term(10**18, signature=[1, 1], initial=[0, 1], mod=10**9 + 7)
    209783453
    """
    return _count("term", (k,), options)


def solve(
    problem: str | os.PathLike[str],
    input: str | bytes | os.PathLike[str],
    **options: Unpack[SolveOptions],
) -> str:
    """What a judge expects as the output for an input.

    The problem is a bundled one's name, or the path of a problem file. The input is its text, or
    a Path.

    >>> solve("dp-h", "2 3\\n...\\n...\\n")
    '3\\n'
    """
    if not spelling.is_path(problem) or not isinstance(input, str | bytes | os.PathLike):
        raise UsageError("solve takes a problem's name or path, and the text or Path of an input")
    name = spelling.path(problem)
    call = build("solve", [name if isinstance(problem, str) else os.path.join(".", name)], options)
    if isinstance(input, os.PathLike):
        call.words.insert(1, "--input=" + spelling.path(input))
    else:
        call.hold(input)
    (output,) = run(call)
    return str(output)


publish_keywords(knight, pawn, walk, paths, term, solve)
