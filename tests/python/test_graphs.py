import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from boardwalk import paths, walk
from plain import fibonacci, spread

pytestmark = pytest.mark.filterwarnings("error")

NAMES = [0, 1, -7, "any", "a b", "1", (0, 1), frozenset("x"), "#", "'\n"]


def by_end(edges, start, k, vertices):
    counts = spread(Counter([start]), edges, k)
    return {vertex: counts[vertex] for vertex in vertices}


@pytest.mark.parametrize("seed", range(40))
def test_random_multigraphs(seed):
    draw = random.Random(seed)
    weights = [1, 1, 2, -1, 0, Fraction(1, 3), 10**30]
    edges = [(*draw.choices(NAMES, k=2), draw.choice(weights)) for _ in range(25)]
    start, is_directed, unweighted = edges[0][0], seed % 2 == 0, seed % 5 == 0
    arcs = edges if is_directed else edges + [(v, u, w) for u, v, w in edges if u != v]
    arcs = [(u, v, 1 if unweighted else w) for u, v, w in arcs]
    options = {"from_": [start], "table": True, "unweighted": unweighted}

    met = {vertex for edge in edges for vertex in edge[:2]}
    found = walk(5, graph=edges, directed=is_directed, undirected=not is_directed, **options)
    assert found == by_end(arcs, start, 5, met)

    network = nx.MultiDiGraph() if is_directed else nx.MultiGraph()
    network.add_nodes_from([*NAMES, "alone"])
    network.add_weighted_edges_from(edges)
    assert walk(5, graph=network, **options) == by_end(arcs, start, 5, network)


class HasArray:
    def __init__(self, rows):
        self.rows = rows

    def __array__(self):
        return np.array(self.rows)


@pytest.mark.parametrize(
    "kind", [list, np.array, HasArray, scipy.sparse.csr_array, lambda rows: np.array(rows, float)]
)
@pytest.mark.parametrize("keyword", ["graph", "matrix"])
def test_kinds_of_matrix(kind, keyword):
    assert walk(90, **{keyword: kind([[1, 1], [1, 0]])}, from_=0, to=1) == fibonacci(90)
    rows = [[(3 * i + j * j) % 5 - 1 for j in range(4)] for i in range(4)]
    edges = [(i + 1, j + 1, w) for i, row in enumerate(rows) for j, w in enumerate(row)]
    found = walk(9, **{keyword: kind(rows)}, from_=np.int64(2), table=True, one_based=True)
    assert found == by_end(edges, 2, 9, range(1, 5))


def test_matrices_with_flags():
    assert walk(3, matrix=[[0, 5], [5, 0]], from_=0, unweighted=True) == 1
    assert walk(3, matrix=[[0, 5], [5, 0]], from_=0, undirected=True) == 125
    assert walk(2, matrix=[[0.5, 0.5], [0.1, 0.9]], from_=0, to=0) == Fraction(3, 10)
    assert walk(0, matrix=[[0]], from_=0) == 1


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_an_attribute_may_be_a_dict(kind):
    style = {"colour": "red", "weight": 9}
    network = kind([(0, 1, {"style": style}), (1, 2, {"style": style, "weight": 5})])
    for graph in (network, list(network.edges(data=True))):
        assert paths(graph=graph, from_=0, to=2) == 5


def test_neighbours_in_a_dict():
    town = {"home": ["park", "shop"], "park": {"shop": 2, "work": {"weight": 3}}, "shop": ["work"]}
    assert paths(graph=town, from_="home", to="work") == 1 + 2 + 3
    assert paths(graph=town, from_="home", to="work", block="park") == 1
    assert walk(1, graph=town, from_={"home", "shop"}, to=["shop", "work"]) == 2
    assert walk("shortest", graph=town, from_="home", to="work", unweighted=True) == (2, 2)


def test_words_and_vertices():
    assert walk(4, graph=nx.cycle_graph(5), from_="any", to="start") == 5 * 6
    assert walk(4, graph=nx.grid_2d_graph(3, 3), from_=(0, 0), to=(2, 2)) == 6
    assert walk(1, graph=[(0, 1), (1, 2)], directed=True, from_="any") == 2
    assert paths(graph=[["a", "b"], ["b", "c"]], from_="a", to="c") == 1


def test_forms_that_look_like_others():
    assert walk(3, graph=nx.complete_graph(3).edges, undirected=True, from_="any") == 3 * 2**3
    assert walk(1, graph={0: [1], 1: [2]}, directed=False, from_=1) == 2
    assert walk(1, matrix=[["0", 1 / 3], [1, 1]], unweighted=True, from_=0) == 1
    twice = scipy.sparse.coo_array((np.array([100, 100], np.int8), ([0, 0], [0, 0])))
    assert walk(1, matrix=twice, from_=0) == 200
    frame = HasArray([[0, 3], [0, 0]])
    frame.index = frame.columns = [1, 0]
    assert walk(1, matrix=frame, from_=1, table=True) == {1: 0, 0: 3}


def test_a_file(tmp_path):
    nx.write_edgelist(nx.path_graph(4), tmp_path / "edges")
    found = walk(2, graph=tmp_path / "edges", undirected=True, from_=[0, "1"], table=True)
    assert found == {"0": 1, "1": 2, "2": 1, "3": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"graph": [(0, 1), (1, 2)]}, "one way or both"),
        ({"graph": [[0, 1], [1, 2]], "directed": True}, "a matrix or a list of edges"),
        ({"graph": [[0, 1], [1, 2]]}, "a matrix or a list of edges"),
        ({"graph": [[0, 1, 1], [1, 0, 1], [1, 1, 0]], "undirected": True}, "a matrix or a list"),
        ({"graph": [[1, 2], [0, 2, 3], [0, 1], [1, 0]], "directed": True}, "edges or neighbours"),
        ({"graph": [[1, 2], [0, 2], [0, 1]], "directed": True}, "edges or neighbours"),
        ({"graph": ((0, 1, 1), (0, 0, 1), (1, 0, 0)), "directed": True}, "a matrix or a list"),
        ({"graph": {0: [(1, 2)], 1: [(0, 3)]}}, "one with a weight"),
        ({"graph": nx.MultiGraph([(0, 1), (0, 1)]).adj}, "parallel edges"),
        ({"graph": nx.path_graph(3).nodes}, "not a graph"),
        ({"graph": nx.DiGraph([(0, 1)]), "directed": False}, "contradicts undirected"),
        ({"graph": nx.path_graph(3), "block": np.array([False, True, False])}, "no vertex False"),
        ({"graph": nx.path_graph(3), "to": {0: 2}}, "no weights"),
        ({"matrix": [[None, 1], [1, 1]], "unweighted": True}, "None is not a number"),
        ({"matrix": [[float("nan"), 1], [1, 1]], "unweighted": True}, "nan"),
        ({"matrix": np.array([[2**24, 1], [1, 1]], np.float32)}, "may have been rounded"),
        ({"graph": [[1], [0]], "directed": True}, "is not an edge"),
        ({"graph": ["01", "12"], "directed": True}, "is not an edge"),
        ({"graph": [(0, 1), (1, 0)], "undirected": True}, "^every edge is already listed both"),
        ({"graph": [(0, 1, 1 / 3)], "directed": True}, "may have been rounded"),
        ({"graph": [(0, 1, "1\n1 1 1")], "directed": True}, "not one number"),
        ({"graph": [(0, [1])], "directed": True}, "not hashable"),
        ({"graph": nx.path_graph(3), "directed": True}, "contradicts directed"),
        ({"graph": nx.path_graph(3), "to": 3}, "to: the graph has no vertex 3"),
        ({"graph": nx.path_graph(3), "to": "1"}, "no vertex '1'"),
        ({"graph": nx.path_graph(3), "to": (1, 2)}, "several go in a list"),
        ({"graph": nx.path_graph(3), "to": []}, "to: it is empty"),
        ({"graph": nx.path_graph(3), "blocks": "file"}, "use block"),
        ({"graph": nx.path_graph(3), "piece": "king"}, "^piece does not apply to a graph"),
        ({"graph": nx.path_graph([0, "any"]), "to": "any"}, "is also a vertex"),
        ({"graph": nx.Graph()}, "no vertex"),
        ({"graph": 5}, "neither a path nor a graph"),
        ({"matrix": [[1, 2], [3]]}, "must be square"),
        ({"matrix": scipy.sparse.csr_array((2, 3))}, "must be square"),
        ({"matrix": [[1, None], [1, 1]]}, "None is not a number"),
        ({"matrix": [[1, float("nan")], [1, 1]]}, "nan"),
        ({"matrix": [[1, 2], [3, 4]], "undirected": True}, "not symmetric"),
        ({"matrix": [[1]], "graph": [[1]]}, "only one"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        walk(2, from_=0, **options)


def test_a_cycle_is_named_in_the_users_terms():
    with pytest.raises(ValueError, match=r"it passes \('b', 1\)$"):
        paths(graph=[("a", ("b", 1)), (("b", 1), ("b", 1)), (("b", 1), "c")], from_="a", to="c")


def test_a_cycle_in_a_file_keeps_its_name(tmp_path):
    (tmp_path / "edges").write_text("7 9\n9 9\n")
    with pytest.raises(ValueError, match=r"it passes '9'$"):
        paths(graph=tmp_path / "edges", from_="7")


@pytest.mark.parametrize(
    ("edges", "cause"),
    [([(0, 1, "one")], "^'one' is not a number"), ([(0, 1), (1, 0)], "^every edge is already")],
)
def test_no_line_of_a_graph_in_memory_is_blamed(edges, cause):
    with pytest.raises(ValueError, match=cause):
        walk(1, graph=edges, undirected=True, from_=0)
