"""Counts by the plainest means, which share nothing with boardwalk."""

from collections import Counter
from itertools import product

KNIGHT = [(a, b) for a, b in product((-2, -1, 1, 2), repeat=2) if abs(a) != abs(b)]
FIBONACCI = {"signature": [1, 1], "initial": [0, 1]}


def spread(counts, edges, k):
    """Walks of k moves by their ends. An edge is (from, to, weight)."""
    for _ in range(k):
        before, counts = counts, Counter()
        for start, end, weight in edges:
            counts[end] += before[start] * weight
    return counts


def board_walks(k, sides=(9, 10), moves=KNIGHT, starts=((0, 0),), blocked=()):
    free = set(product(*map(range, sides))) - set(blocked)
    weights = moves if isinstance(moves, dict) else dict.fromkeys(moves, 1)
    edges = [
        (square, end, weight)
        for square in free
        for move, weight in weights.items()
        if (end := tuple(map(sum, zip(square, move, strict=True)))) in free
    ]
    return spread(Counter(starts), edges, k)


def fibonacci(n, modulus=None):
    a, b = 0, 1
    for bit in bin(n)[2:]:
        a, b = a * (2 * b - a), a * a + b * b
        if bit == "1":
            a, b = b, a + b
        if modulus:
            a, b = a % modulus, b % modulus
    return a
