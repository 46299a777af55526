"""A graph in any of Python's forms, as the Matrix Market text that the library reads."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from numbers import Real
from typing import Any

from ._errors import UsageError
from ._spelling import is_collection, item, plain, show

Edge = tuple[Hashable, Hashable, Any]


def _weight(data: Any) -> Any:
    return data.get("weight", 1) if isinstance(data, Mapping) else data


def _adjacent_weight(data: Any) -> Any:
    """Where a graph's neighbour has its attributes, a multigraph's has a dict for each edge."""
    is_unweighted_dict = isinstance(data, Mapping) and "weight" not in data
    if is_unweighted_dict and any(isinstance(value, Mapping) for value in data.values()):
        raise ValueError(f"{show(data)} may be parallel edges; give the multigraph itself")
    return _weight(data)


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
            yield from ((start, end, _adjacent_weight(data)) for end, data in ends.items())
        elif is_collection(ends):
            for end in ends:
                is_pair = isinstance(end, tuple) and len(end) == 2 and end not in neighbours
                if is_pair and (end[0] in neighbours or not isinstance(start, tuple)):
                    raise ValueError(
                        f"{show(end)} may be a vertex, or one with a weight; give weights in a "
                        "dict, or make that vertex a key"
                    )
                yield start, end, 1
        else:
            raise UsageError(f"{show(ends)} is not a list or a dict of neighbours")


def _is_square(rows: list[Any]) -> bool:
    return all(isinstance(row, tuple | list) and len(row) == len(rows) for row in rows)


def _entries(rows: list[Any]) -> Iterator[tuple[int, int, Any]]:
    return ((i, j, cell) for i, row in enumerate(rows) for j, cell in enumerate(row))


def _are_neighbours(rows: list[Any]) -> bool:
    """Whether row i would do as the neighbours of vertex i, in an undirected graph."""
    return all(
        isinstance(row, list)
        and all(type(j) is int and 0 <= j < len(rows) and i in rows[j] for j in row)
        for i, row in enumerate(rows)
    )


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
        elif hasattr(value, "columns") and hasattr(value, "index"):
            self._add_labelled(value, keyword)
        elif isinstance(value, Mapping) and isinstance(value, Set):
            self._add_view(value, command)
        elif isinstance(value, Mapping):
            self._add(value, _adjacent_edges(value))
        elif is_collection(rows := plain(value)):
            self._add_rows([plain(row) for row in rows], keyword, command)
        else:
            raise UsageError(f"{show(value)} is neither a path nor a graph")
        if not self._numbers:
            raise ValueError("it has no vertex")

    def _add(
        self, vertices: Iterable[Hashable], edges: Iterable[Edge], is_matrix: bool = False
    ) -> None:
        numbers, is_weighted = self._numbers, not self._flags.get("unweighted")
        for vertex in vertices:
            numbers.setdefault(vertex, len(numbers) + 1)
        for start, end, weight in edges:
            try:
                row = numbers.setdefault(start, len(numbers) + 1)
                column = numbers.setdefault(end, len(numbers) + 1)
            except TypeError:
                raise UsageError(f"a vertex of {show((start, end))} is not hashable") from None
            # Even unweighted, an entry of a matrix must be a number, and may be the text "0".
            is_read = is_weighted or (
                is_matrix and not (isinstance(weight, Real) and weight == weight)
            )
            self._lines.append(f"{row} {column} {item(weight) if is_read else 1}\n")

    def _add_network(self, network: Any) -> None:
        if self._has_direction and self._is_undirected == network.is_directed():
            given = "undirected" if self._is_undirected else "directed"
            raise ValueError(f"its own direction contradicts {given}; leave that out")
        self._is_undirected = not network.is_directed()
        self._add(network.nodes, _listed_edges(list(network.edges(data=True))))

    def _add_view(self, view: Any, command: str) -> None:
        """NetworkX's `edges`, which as a Mapping would pass for lists of neighbours."""
        rows = list(view(data=True))
        if any(len(row) != 3 for row in rows):
            raise UsageError("a view of nodes is not a graph")
        self._add_edges(rows, command)

    def _add_labelled(self, table: Any, keyword: str) -> None:
        """A data frame, whose labels are the vertices."""
        labels = list(table.index)
        if labels != list(table.columns) or len(set(labels)) < len(labels):
            raise ValueError(
                f"as a {keyword}, a table needs one set of labels for rows and columns"
            )
        self._add_matrix(len(labels), _entries(plain(table)), labels)

    def _add_matrix(
        self, order: int, entries: Iterable[tuple[int, int, Any]], labels: list[Any] | None = None
    ) -> None:
        first = 1 if self._flags.get("one_based") else 0
        vertices = labels or range(first, first + order)
        edges = [(vertices[i], vertices[j], weight) for i, j, weight in entries if weight != 0]
        self._add(vertices, edges, is_matrix=True)
        if self._is_undirected and set(edges) != {(j, i, weight) for i, j, weight in edges}:
            raise ValueError("the matrix is not symmetric, so it cannot be undirected")
        self._is_undirected = False

    def _add_sparse(self, matrix: Any) -> None:
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"the matrix has the shape {matrix.shape}, and must be square")
        # Repeated entries add up, and in the matrix's own type they could overflow.
        sums: dict[tuple[int, int], Any] = defaultdict(int)
        for i, j, cell in zip(*map(plain, (matrix.row, matrix.col, matrix.data)), strict=True):
            sums[i, j] += cell
        self._add_matrix(matrix.shape[0], ((i, j, cell) for (i, j), cell in sums.items()))

    def _is_matrix(self, rows: list[Any]) -> bool:
        """Two rows of two numbers, or three of three, could be edges too."""
        if not _is_square(rows) or len(rows) not in (2, 3):
            return _is_square(rows)
        cells = [cell for row in rows for cell in row[:2]]
        if any(isinstance(cell, str | tuple) for cell in cells):
            return False
        are_bits = all(cell in (0, 1) for cell in cells)
        if all(isinstance(row, tuple) for row in rows):
            if len(rows) == 2 or not are_bits or any(row[2] not in (0, 1) for row in rows):
                return False
        elif are_bits and not self._has_direction:
            return True
        raise ValueError(
            f"{len(rows)} rows of {len(rows)} numbers may be a matrix or a list of edges; give a "
            "matrix as matrix=, and edges as tuples or in a dict"
        )

    def _add_rows(self, rows: list[Any], keyword: str, command: str) -> None:
        if keyword == "matrix" and not _is_square(rows):
            raise ValueError(f"it must be square, with {len(rows)} numbers in each row")
        if keyword == "matrix" or self._is_matrix(rows):
            self._add_matrix(len(rows), _entries(rows))
        else:
            self._add_edges(rows, command)

    def _add_edges(self, rows: list[Any], command: str) -> None:
        self._add((), _listed_edges(rows))
        lengths = {len(row) for row in rows if isinstance(row, list)}
        if len(lengths) > 1 or (lengths and _are_neighbours(rows)):
            raise ValueError(
                "these lists may be edges or neighbours; give edges as tuples, and neighbours in "
                "a dict"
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
        """True equals 1, but is a part of a mask unless the graph has such vertices."""
        if isinstance(plain(vertex), bool) and not any(type(v) is bool for v in self._numbers):
            return False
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
        if isinstance(value, Mapping) and not isinstance(value, Set):
            raise UsageError("vertices go in a list, and have no weights")
        is_one = self._has(value) or isinstance(value, tuple) or not is_collection(plain(value))
        vertices = [value] if is_one else list(plain(value))
        for vertex in vertices:
            if not self._has(vertex):
                several = "; several go in a list" if isinstance(value, tuple) else ""
                raise ValueError(f"the graph has no vertex {show(vertex)}{several}")
        return [str(self._numbers[vertex]) for vertex in vertices]
