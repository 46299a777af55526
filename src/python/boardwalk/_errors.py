"""Failures and notes, in Python's terms."""

import inspect
import re
import warnings
from collections.abc import Mapping, Sequence

from ._options import ADVICE, KEYWORDS

# As bw_status has them.
_INVALID, _LIMIT, _MISMATCH = 1, 2, 4

_KEYWORD_OF = {option.name: key for table in KEYWORDS.values() for key, option in table.items()}
# A quotation is the user's own text.
_OPTION_OR_QUOTATION = re.compile(r"(?<!\w)'[^']*'|(?<![^\s(])--[a-z-]+")


class LimitError(Exception):
    """A valid question is past a limit of size, memory, time or what can be certified.

    Each item of `advice` is a change of keywords with which it would work, such as
    `{"mod": 1000000007}`; a value of None drops the keyword. `max_moves` is a number of moves for
    which it would work, if one is known.
    """

    def __init__(
        self,
        message: str,
        advice: Sequence[Mapping[str, object]] = (),
        max_moves: int | None = None,
    ) -> None:
        super().__init__(message)
        self.advice = list(advice)
        self.max_moves = max_moves


class MismatchError(ArithmeticError):
    """Two routes to one answer disagree, so none is given: a bug, or faulty hardware."""


class Note(UserWarning):
    """A convention decided an answer, or a part of a file was passed over."""


class UsageError(ValueError, TypeError):
    """An unknown keyword or a wrong type: invalid input, and what Python calls a TypeError."""


def _with_keywords(message: str) -> str:
    return _OPTION_OR_QUOTATION.sub(lambda found: _KEYWORD_OF.get(found[0], found[0]), message)


def _limit(message: str, hints: int, max_moves: int) -> LimitError:
    advice: list[dict[str, object]] = []
    phrases = []
    for hint, (keyword, value) in ADVICE.items():
        if hints & hint:
            advice.append({keyword: value})
            phrases.append(f"without {keyword}" if value is None else f"with {keyword}={value}")
    if max_moves:
        phrases.append(f"for up to {max_moves} moves")
    if phrases:
        message += "; it would work " + ", or ".join(phrases)
    return LimitError(message, advice, max_moves or None)


def failure(status: int, message: str, error_number: int, hints: int, max_moves: int) -> Exception:
    """The exception for a status of the library that is not BW_OK."""
    message = _with_keywords(message)
    if status == _LIMIT:
        return _limit(message, hints, max_moves)
    if status in (_INVALID, _MISMATCH):
        return (ValueError if status == _INVALID else MismatchError)(message)
    # With the number, Python picks the subclass.
    return OSError(error_number, message) if error_number else OSError(message)


def note(message: str) -> None:
    """Warns, at the nearest line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(_with_keywords(message), Note, stacklevel=level)
