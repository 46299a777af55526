"""Keywords, as a command line. Which there are is up to the table of options."""

import difflib
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

from . import _spelling as spelling
from ._engine import Call
from ._errors import UsageError
from ._graphs import Graph
from ._options import KEYWORDS, Option

_LISTS = ("signature", "initial")
_VERTEX_WORDS = {"from_": ("any",), "to": ("any", "start"), "block": ()}
# An empty list of the others would leave their default in force.
_MAY_BE_EMPTY = ("block", "horse", "within")
# The text of a graph in memory has all these in it.
_GRAPH_FLAGS = ("directed", "undirected", "one_based")


class _Builder:
    def __init__(self, command: str, given: Mapping[str, Any], has_numbers: bool) -> None:
        self.call = Call([command])
        self._command = command
        self._given = given
        self._graph: Graph | None = None
        self._has_graph = "graph" in given or "matrix" in given
        is_paths = command == "paths" or "along" in given
        self._has_dimension = not is_paths or has_numbers or "board" in given or "map" in given

    def _hold(self, text: str) -> list[str]:
        self.call.hold(text)
        return ["-"]

    def _file(self, keyword: str, value: Any) -> list[str]:
        if keyword == "map" and isinstance(value, str) and "\n" in value:
            return self._hold(value)
        if spelling.is_path(value):
            if keyword == "blocks" and self._graph is not None:
                raise ValueError("a file cannot name the vertices of a graph in memory; use block")
            return [spelling.path(value)]
        if keyword == "map":
            return self._hold(spelling.drawing(value))
        if keyword == "terms":
            return self._hold("\n".join(spelling.items(value)))
        self._graph = Graph(keyword, value, self._given, self._command)
        self.call.vertices = self._graph.vertices()
        return self._hold(self._graph.text())

    def _vertices(self, keyword: str, value: Any) -> list[str]:
        if self._graph is not None:
            return self._graph.names(value, _VERTEX_WORDS[keyword])
        value = spelling.plain(value)
        is_several = spelling.is_collection(value) and not isinstance(value, tuple)
        return [str(name) for name in (value if is_several else [value])]

    def _points(self, value: Any) -> list[str]:
        if isinstance(value, Mapping):
            return [f"{spelling.point(move)}:{spelling.item(value[move])}" for move in value]
        value = spelling.plain(value)
        if spelling.is_point(value) or not spelling.is_collection(value):
            return [spelling.point(value)]
        value = list(value)
        if len(value) > 1 and spelling.is_point(tuple(value)) and not self._has_dimension:
            raise ValueError(
                f"{spelling.show(value)} may be one point or several on a line; write each point "
                "as a tuple"
            )
        return [spelling.point(point) for point in value]

    def _values(self, keyword: str, option: Option, value: Any) -> list[str]:
        if option.kind == "file":
            return self._file(keyword, value)
        if isinstance(value, os.PathLike):
            return ["@" + spelling.path(value)]
        if keyword in _VERTEX_WORDS and self._has_graph:
            return self._vertices(keyword, value)
        if isinstance(value, str):
            return [value]
        if option.kind == "number" or keyword == "max_memory":
            return [spelling.integer(value)]
        if keyword in _LISTS:
            return [",".join(spelling.items(value))]
        if keyword in ("board", "along"):
            # Without the spaces, 0x8 would be hexadecimal.
            return [spelling.point(value, " x " if keyword == "board" else ",")]
        if option.repeats:
            return self._points(value)
        raise UsageError(f"{spelling.show(value)} is not a string")

    def add(self, keyword: str, value: Any) -> None:
        if keyword == "blocks" and not spelling.is_path(value):
            keyword = "block"
        option = KEYWORDS[self._command][keyword]
        if option.kind == "flag":
            if spelling.plain(value) not in (False, True):
                raise UsageError(f"{spelling.show(value)} is neither True nor False")
            if value and (self._graph is None or keyword not in _GRAPH_FLAGS):
                self.call.words.append(option.name)
            return
        values = self._values(keyword, option, value)
        if not values and keyword not in _MAY_BE_EMPTY:
            raise ValueError("it is empty")
        self.call.words += [f"{option.name}={text}" for text in values]


def _refuse_keyword(command: str, keyword: str) -> UsageError:
    nearest = difflib.get_close_matches(keyword, KEYWORDS[command], 1)
    suggestion = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return UsageError(f"{command}() got an unexpected keyword argument {keyword!r}{suggestion}")


def build(command: str, operands: list[str], options: Mapping[str, Any]) -> Call:
    """A keyword that is None is not given. No text can pass for an option."""
    for keyword in options:
        if keyword not in KEYWORDS[command]:
            raise _refuse_keyword(command, keyword)
    given = {keyword: value for keyword, value in options.items() if value is not None}
    if spelling.plain(given.get("directed")) is False and "graph" in given:
        given.setdefault("undirected", True)
    builder = _Builder(command, given, bool(operands))
    # A graph comes before its vertices.
    for keyword in sorted(given, key=lambda keyword: keyword not in ("graph", "matrix")):
        try:
            builder.add(keyword, given[keyword])
        except ValueError as error:
            if type(error) in (ValueError, UsageError):
                error.args = (f"{keyword}: {error}",)
            raise
    builder.call.words += ["--", *operands]
    return builder.call


def publish_keywords(*functions: Callable[..., Any]) -> None:
    """Shows the keywords to help(), and to a notebook's completion."""
    for function in functions:
        table = KEYWORDS[function.__name__]
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords:"]
        for keyword, option in table.items():
            default = False if option.kind == "flag" else None
            parameters.append(
                inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default)
            )
            lines.append(f"    {keyword}: {option.help}")
        function.__doc__ = "\n".join(lines)
        vars(function)["__signature__"] = inspect.Signature(parameters)
