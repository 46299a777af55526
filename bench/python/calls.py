"""Prints, for small questions, the microseconds of boardwalk's call and of a plain table."""

import importlib
import timeit
from collections import Counter
from collections.abc import Callable

boardwalk = importlib.import_module("boardwalk")
LEAPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


def plain_knight(x: int, y: int, k: int) -> int:
    counts = Counter({(0, 0): 1})
    for _ in range(k):
        before, counts = counts, Counter()
        for (u, v), count in before.items():
            for a, b in LEAPS:
                if 0 <= u + a < 9 and 0 <= v + b < 10:
                    counts[u + a, v + b] += count
    return counts[x, y]


def plain_pawn(n: int, m: int, horse_x: int, horse_y: int) -> int:
    blocked = {(horse_x + a, horse_y + b) for a, b in [(0, 0), *LEAPS]}
    row = [1] + [0] * m
    for x in range(n + 1):
        for y in range(m + 1):
            row[y] = 0 if (x, y) in blocked else row[y] + (row[y - 1] if y else 0)
    return row[m]


def compare(name: str, plain: Callable[..., int], *numbers: int) -> None:
    def microseconds(count: Callable[..., int]) -> float:
        return min(timeit.repeat(lambda: count(*numbers), number=200, repeat=5)) * 5000

    ours = getattr(boardwalk, name)
    if ours(*numbers) != plain(*numbers):
        raise SystemExit("bench: the answers differ from the baseline's")
    print(f"{name}{numbers}", microseconds(ours), microseconds(plain), sep="\t")


compare("knight", plain_knight, 7, 7, 10)
compare("pawn", plain_pawn, 6, 6, 3, 3)
compare("pawn", plain_pawn, 20, 20, 4, 0)
