"""A graph in any of Python's forms, as the Matrix Market text that the library reads."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from ._errors import UsageError
from ._spelling import is_collection, item, plain, show

Edge = tuple[Hashable, Hashable, Any]


def _weight(data: Any) -> Any:
    return data.get("weight", 1) if isinstance(data, Mapping) else data


def _listed_edges(rows: list[Any]) -> Iterator[Edge]:
    for row in rows:
        if not isinstance(row, tuple | list) or len(row) not in (2, 3):
            raise ValueError(
                f"{show(row)} is not an edge (from, to) or (from, to, weight); a matrix must be "
                "square, and lists of neighbours go in a dict"
            )
        yield row[0], row[1], _weight(row[2]) if len(row) == 3 else 1


def _adjacent_edges(neighbours: Mapping[Any, Any]) -> Iterator[Edge]:
    for start, ends in neighbours.items():
        if isinstance(ends, Mapping):
            yield from ((start, end, _weight(data)) for end, data in ends.items())
        elif is_collection(ends):
            yield from ((start, end, 1) for end in ends)
        else:
            raise UsageError(f"{show(ends)} is not a list or a dict of neighbours")


def _is_square(rows: list[Any]) -> bool:
    return all(isinstance(row, tuple | list) and len(row) == len(rows) for row in rows)


class Graph:
    """Vertices, numbered from 1 in the order that they are met, and edges between the numbers."""

    def __init__(self, keyword: str, value: Any, flags: Mapping[str, Any], command: str) -> None:
        """`flags` are the call's other keywords."""
        self._flags = flags
        self._numbers: dict[Hashable, int] = {}
        self._lines: list[str] = []
        self._is_undirected = bool(flags.get("undirected"))
        self._has_direction = self._is_undirected or bool(flags.get("directed"))
        if self._is_undirected and flags.get("directed"):
            raise ValueError("directed and undirected contradict each other; give one")
        if hasattr(value, "is_directed"):
            self._add_network(value)
        elif hasattr(value, "tocoo"):
            self._add_sparse(value.tocoo())
        elif isinstance(value, Mapping):
            self._add(value, _adjacent_edges(value))
        elif is_collection(rows := plain(value)):
            self._add_rows([plain(row) for row in rows], keyword, command)
        else:
            raise UsageError(f"{show(value)} is neither a path nor a graph")
        if not self._numbers:
            raise ValueError("it has no vertex")

    def _add(self, vertices: Iterable[Hashable], edges: Iterable[Edge]) -> None:
        numbers, is_weighted = self._numbers, not self._flags.get("unweighted")
        for vertex in vertices:
            numbers.setdefault(vertex, len(numbers) + 1)
        for start, end, weight in edges:
            try:
                row = numbers.setdefault(start, len(numbers) + 1)
                column = numbers.setdefault(end, len(numbers) + 1)
            except TypeError:
                raise UsageError(f"a vertex of {show((start, end))} is not hashable") from None
            self._lines.append(f"{row} {column} {item(weight) if is_weighted else 1}\n")

    def _add_network(self, network: Any) -> None:
        if self._has_direction and self._is_undirected == network.is_directed():
            given = "undirected" if self._is_undirected else "directed"
            raise ValueError(f"its own direction contradicts {given}; leave that out")
        self._is_undirected = not network.is_directed()
        self._add(network.nodes, _listed_edges(list(network.edges(data=True))))

    def _add_matrix(self, order: int, entries: Iterable[tuple[int, int, Any]]) -> None:
        first = 1 if self._flags.get("one_based") else 0
        edges = [(i + first, j + first, weight) for i, j, weight in entries if weight != 0]
        self._add(range(first, first + order), edges)
        if self._is_undirected and set(edges) != {(j, i, weight) for i, j, weight in edges}:
            raise ValueError("the matrix is not symmetric, so it cannot be undirected")
        self._is_undirected = False

    def _add_sparse(self, matrix: Any) -> None:
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"the matrix has the shape {matrix.shape}, and must be square")
        matrix = matrix.copy()
        matrix.sum_duplicates()
        entries = zip(*map(plain, (matrix.row, matrix.col, matrix.data)), strict=True)
        self._add_matrix(matrix.shape[0], entries)

    def _is_matrix(self, rows: list[Any]) -> bool:
        """Two rows of two numbers, or three of three, could be edges too."""
        if not _is_square(rows) or len(rows) not in (2, 3):
            return _is_square(rows)
        cells = [cell for row in rows for cell in row[:2]]
        if all(isinstance(row, tuple) for row in rows) or self._flags.get("strict"):
            return False
        if any(isinstance(cell, str | tuple) for cell in cells):
            return False
        if not self._has_direction and all(cell in (0, 1) for cell in cells):
            return True
        raise ValueError(
            f"{len(rows)} rows of {len(rows)} numbers may be a matrix or a list of edges; give a "
            "matrix as matrix=, and edges as tuples or with strict=True"
        )

    def _add_rows(self, rows: list[Any], keyword: str, command: str) -> None:
        if keyword == "matrix" and not _is_square(rows):
            raise ValueError(f"it must be square, with {len(rows)} numbers in each row")
        if keyword == "matrix" or self._is_matrix(rows):
            entries = ((i, j, cell) for i, row in enumerate(rows) for j, cell in enumerate(row))
            self._add_matrix(len(rows), entries)
            return
        self._add((), _listed_edges(rows))
        if len({len(row) for row in rows if isinstance(row, list)}) > 1:
            raise ValueError(
                "lists of 2 and 3 items may be edges or neighbours; give edges as tuples, and "
                "neighbours in a dict"
            )
        if not self._has_direction and command != "paths":
            raise ValueError("do its edges go one way or both? Give directed= or undirected=True")

    def text(self) -> str:
        symmetry, order = "symmetric" if self._is_undirected else "general", len(self._numbers)
        banner = f"%%MatrixMarket matrix coordinate real {symmetry}\n"
        return "".join([banner, f"{order} {order} {len(self._lines)}\n", *self._lines])

    def vertices(self) -> list[Hashable]:
        return list(self._numbers)

    def _has(self, vertex: Any) -> bool:
        try:
            return vertex in self._numbers
        except TypeError:
            return False

    def names(self, value: Any, words: tuple[str, ...]) -> list[str]:
        """What the library calls a vertex, or each of several, or one of an option's own words."""
        if isinstance(value, str) and value in words:
            if not self._has(value):
                return [value]
            if not self._flags.get("strict"):
                raise ValueError(
                    f"{value!r} has a meaning of its own here, and is also a vertex; for the "
                    f"vertex, give [{value!r}]"
                )
        is_one = self._has(value) or isinstance(value, tuple) or not is_collection(plain(value))
        vertices = [value] if is_one else list(plain(value))
        for vertex in vertices:
            if not self._has(vertex):
                several = "; several go in a list" if isinstance(value, tuple) else ""
                raise ValueError(f"the graph has no vertex {show(vertex)}{several}")
        return [str(self._numbers[vertex]) for vertex in vertices]
