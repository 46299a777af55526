"""Exact counts of walks and paths on a board or a graph, and terms of recurrences.

>>> from boardwalk import knight, term
>>> knight(7, 7, 10)
515813
>>> list(term(range(7), signature=[1, 1], initial=[0, 1]))
[0, 1, 1, 2, 3, 5, 8]

Each function is the command of that name, and its keywords are that command's options.
"""

from ._counting import knight, paths, pawn, solve, term, walk
from ._errors import LimitError, MismatchError, Note
from ._options import VERSION
from ._sequences import Growth, LeadingTerm, Period, Recurrence, growth, period, recurrence

__version__ = VERSION

__all__ = [
    "Growth",
    "LeadingTerm",
    "LimitError",
    "MismatchError",
    "Note",
    "Period",
    "Recurrence",
    "growth",
    "knight",
    "paths",
    "pawn",
    "period",
    "recurrence",
    "solve",
    "term",
    "walk",
]

# So that tracebacks and pickles use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
