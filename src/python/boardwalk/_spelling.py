"""Python's values, spelled exactly as the command line would have them."""

import numbers
import operator
import os
import reprlib
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import UsageError

_EXACT_FLOATS = 2.0**53
_WORD = 2**64


def plain(value: Any) -> Any:
    """An array or a scalar of NumPy's, or the like, as Python's lists and numbers."""
    if not hasattr(value, "tolist") and hasattr(value, "__array__"):
        value = value.__array__()
    dtype: Any = getattr(value, "dtype", None)
    if getattr(dtype, "kind", "") == "f" and dtype.itemsize < 8:
        exact = 2**11 if dtype.itemsize == 2 else 2**24
        if not ((value % 1 == 0) & (abs(value) < exact)).all():
            raise ValueError(f"a {dtype} that is no integer below {exact} may have been rounded")
    return value.tolist() if hasattr(value, "tolist") else value


def show(value: object) -> str:
    """For a message: short, and safe for a huge int."""
    try:
        return reprlib.repr(value)
    except ValueError:
        return f"this {type(value).__name__}"


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray)


def _digits(value: int) -> str:
    """Hexadecimal takes linear time, and has no limit."""
    return str(value) if -_WORD < value < _WORD else hex(value)


def _fraction_of_float(value: float) -> Fraction:
    """The short decimal that was meant. Any other float may have been rounded."""
    short = f"{value:.12g}"
    if abs(value) < _EXACT_FLOATS and (value.is_integer() or float(short) == value):
        return Fraction(value if value.is_integer() else short)
    raise ValueError(
        f"the float {value!r} may have been rounded; give an int, a Fraction or a string, such as "
        "10**18, Fraction(1, 3) or '1e18'"
    )


def number(value: Any) -> str:
    """An integer or a fraction. A string is an expression."""
    if type(value) is int:
        return _digits(value)
    value = plain(value)
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        value = _fraction_of_float(value)
    elif isinstance(value, Decimal) and value.is_finite():
        value = Fraction(value)
    if hasattr(value, "__index__"):
        return _digits(operator.index(value))
    if not isinstance(value, numbers.Rational):
        raise UsageError(f"{show(value)} is not a number")
    numerator, denominator = _digits(int(value.numerator)), _digits(int(value.denominator))
    return numerator if denominator == "1" else f"{numerator}/{denominator}"


def integer(value: Any) -> str:
    """The same, where True is more likely a slip than a 1."""
    if isinstance(value, bool):
        raise UsageError(f"{value} is not a number")
    text = number(value)
    if "/" in text and not isinstance(value, str):
        raise ValueError(f"{show(value)} is not an integer")
    return text


def item(value: Any) -> str:
    """A number among others, which a string must not run into."""
    if isinstance(value, str) and (len(value.split()) != 1 or not set(value).isdisjoint(",;#%")):
        raise ValueError(f"{show(value)} is not one number")
    return number(value)


def items(values: Any) -> list[str]:
    """Of a list of terms or coefficients."""
    values = plain(values)
    if not is_collection(values) or isinstance(values, Mapping | Set):
        raise UsageError(f"{show(values)} is not a list of numbers")
    return [item(value) for value in values]


def _coordinate(value: Any) -> str:
    if not isinstance(value, range | slice):
        return item(value) if isinstance(value, str) else integer(value)
    if value.step not in (None, 1):
        raise ValueError(f"{show(value)} has a step; list its squares")
    if isinstance(value, slice) and min(value.start or 0, value.stop or 0) < 0:
        raise ValueError(f"{show(value)} cannot count from the end; negative squares take a range")
    start = "" if value.start is None else integer(value.start)
    stop = "" if value.stop is None else integer(value.stop - 1)
    if start and stop and value.stop <= value.start:
        raise ValueError(f"{show(value)} is empty")
    return f"{start}..{stop}"


def point(value: Any, separator: str = ",") -> str:
    """A square, a move or a board. A range or a slice among the coordinates makes it a box."""
    value = plain(value)
    if isinstance(value, str):
        return value
    return separator.join(map(_coordinate, value if isinstance(value, tuple | list) else [value]))


def is_point(value: object) -> bool:
    """A tuple of coordinates, and not one of points or names."""
    return (
        isinstance(value, tuple)
        and len(value) > 0
        and all(isinstance(part, range) or not isinstance(plain(part), Iterable) for part in value)
    )


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path(value: Any) -> str:
    """Never standard input."""
    name = os.fsencode(value).decode("utf-8", "surrogateescape")
    return "./-" if name == "-" else name


def _row(cells: Any) -> str:
    if isinstance(cells, str):
        return cells
    marks = {0: ".", 1: "#", "0": ".", "1": "#", ".": ".", "#": "#", "*": "#", "x": "#"}
    try:
        return "".join(marks[cell] for cell in cells)
    except (KeyError, TypeError):
        raise ValueError(f"{show(cells)} is not a row of 0 (free) and 1 (blocked)") from None


def drawing(rows: Any) -> str:
    """A map, from rows of text or of cells."""
    rows = plain(rows)
    if not is_collection(rows) or isinstance(rows, Mapping | Set):
        raise UsageError(f"{show(rows)} is neither a path nor a list of rows")
    lines = [_row(row) for row in rows]
    # In a file, a line of another length or of other letters might pass for a title or a size.
    for line in lines:
        if len(line) != len(lines[0]) or not set(line) <= set(".0#*x1"):
            raise ValueError(f"{show(line)} is not a row of {len(lines[0])} cells, each . or #")
    return "\n".join(lines).replace("0", ".").replace("1", "#")
