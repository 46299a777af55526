"""Random questions of every kind that the manual offers, each at any size.

A draw takes the same choices at every size, so it never lets the size decide how many it takes.
"""

import itertools
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Point = tuple[int, ...]

HUGE = 10**18
MOST_PLAIN_SQUARES = 3 * 10**7
MOST_FILE_ITEMS = 10**6
WORD_MODULI = ["10**9+7", "998244353", "10**9+7", "2**61-1", "10**9", "2**32", "10007", "1000003"]
OTHER_MODULI = ["2", "7", "8", "3**5", "720720", "2**64", "10**18", "2**127-1", "10**40", "7**200"]
LEAPERS = {"wazir": [(1, 0)], "king": [(1, 0), (1, 1)], "knight": [(2, 1)], "ferz": [(1, 1)]}
LEAPERS |= {"camel": [(3, 1)], "zebra": [(3, 2)]}
SLIDERS = {"rook": "wazir", "bishop": "ferz", "queen": "king"}


class TooLarge(Exception):
    """The question's file would take too long to write."""


@dataclass
class Question:
    words: list[str] = field(default_factory=list)
    """The command line, where FILE stands for a file that holds `file`."""
    file: str = ""
    plain: list[str] = field(default_factory=list)
    """The lines that bench/boards/plain_table reads."""
    has_plain: bool = True
    has_fractions: bool = False

    def add(self, words: str, *plain: object) -> None:
        self.words += words.split(" ", 1) if words else []
        self.plain.append(" ".join(map(str, plain)))


def commas(point: Sequence[int]) -> str:
    return ",".join(map(str, point))


def log_uniform(draw: random.Random, low: int, high: int) -> int:
    return round(low * math.pow(high / low, draw.random()))


def add_form(question: Question, draw: random.Random, form: str) -> None:
    modulus = draw.choice(WORD_MODULI if draw.random() < 0.65 else OTHER_MODULI)
    if form == "mod":
        modulus = "10**9+7" if question.has_fractions else modulus
        base, _, rest = modulus.replace("-", "+-").partition("**")
        power, _, addend = rest.partition("+")
        value = int(base) ** int(power or 1) + int(addend or 0)
        question.add("--mod " + modulus.replace("**", "^"), "mod", value)
    elif form == "part" and question.has_fractions:
        question.add(f"--decimal {draw.choice([6, 30])}")
    elif form == "part":
        parts = ["--digits", "--leading 20", "--leading 500", "--trailing 12", "--valuation 2"]
        question.add(draw.choice([*parts, "--valuation 5"]))


def draw_form(draw: random.Random) -> str:
    return draw.choices(["exact", "mod", "part"], [4, 5, 2])[0]


def draw_weights(question: Question, draw: random.Random, count: int) -> list[str]:
    kind = draw.choices(
        ["1", "1 2 3", "1 -1 2 -3", "1 1000 123456789", "1 1/2 2/3"], [20, 3, 1, 1, 1]
    )
    if "/" in kind[0]:
        question.has_fractions, question.has_plain = True, False
    return draw.choices(kind[0].split(), k=count)


def leaps(piece: str, axes: int) -> list[Point]:
    if "+" in piece:
        return [step for part in piece.split("+") for step in leaps(part, axes)]
    if piece == "king":
        return [step for step in itertools.product((-1, 0, 1), repeat=axes) if any(step)]
    return sorted(
        {
            tuple(sign * length for sign, length in zip(signs, order, strict=True))
            for leap in LEAPERS[piece]
            for order in itertools.permutations((*leap, *[0] * axes)[:axes])
            for signs in itertools.product((-1, 1), repeat=axes)
        }
    )


def add_moves(question: Question, draw: random.Random, kind: str, steps: list[Point]) -> None:
    weights = draw_weights(question, draw, len(steps))
    texts = [commas(s) + ("" if w == "1" else ":" + w) for s, w in zip(steps, weights, strict=True)]
    question.add(("--moves " if kind == "step" else "--slides ") + " ".join(texts))
    for step, weight in zip(steps, weights, strict=True):
        question.add("", kind, *step, weight)


def add_range_of_steps(question: Question, axes: int, low: int, high: int) -> list[Point]:
    zeros = [0] * axes
    ranges = [[*zeros[:a], f"{low}..{high}", *zeros[a + 1 :]] for a in range(axes)]
    question.add("--moves " + " ".join(",".join(map(str, parts)) for parts in ranges))
    lengths = range(low, high + 1)
    steps = [(*zeros[:a], n, *zeros[a + 1 :]) for a in range(axes) for n in lengths]
    for step in steps:
        question.add("", "step", *step, 1)
    return steps


def add_walk_moves(question: Question, draw: random.Random, axes: int, slides: bool) -> list[Point]:
    kind = draw.choices(["piece", "steps", "slider", "range", "lame"], [10, 7, 2 * slides, 1, 1])[0]
    if kind == "range":
        return add_range_of_steps(question, axes, *draw.choice([(1, 6), (1, 30), (2, 12)]))
    if kind == "steps" or axes == 1:
        reach = draw.choice([1, 1, 2, 3]) if axes > 1 else draw.choice([1, 2, 3, 9])
        pool = list(itertools.product(range(-reach, reach + 1), repeat=axes))
        steps = draw.sample(pool, min(len(pool), draw.randint(axes + 1, 3 * axes + 2)))
        if draw.random() < 0.4:
            steps = sorted({*steps, *(tuple(-x for x in step) for step in steps)})
        add_moves(question, draw, "step", steps)
        return steps
    if kind == "lame" and axes == 2:
        question.add("--piece horse")
        question.has_plain = False
        return leaps("knight", axes)
    names = [*LEAPERS, "king+knight", "wazir", "king", "knight"] if axes < 4 else ["wazir"]
    piece = draw.choice(list(SLIDERS) if kind == "slider" else names)
    steps = leaps(SLIDERS.get(piece, piece), axes)
    question.add("--piece " + piece)
    for step in steps:
        question.add("", "slide" if kind == "slider" else "step", *step, 1)
    return steps


@dataclass
class Box:
    """The squares that the plain table holds, whose first is `low` on the question's board."""

    question: Question
    low: list[int]
    sides: list[int]

    def mark(self, option: str, first: Sequence[int], last: Sequence[int]) -> None:
        bounds = list(zip(first, last, self.low, strict=True))
        text = ",".join(str(a) if a == b else f"{a}..{b}" for a, b, _ in bounds)
        self.question.add(f"--{option} {text}", option, *(f"{a - o} {b - o}" for a, b, o in bounds))

    def mark_all(self, words: str, option: str) -> None:
        self.question.add(words, option, *(f"0 {side}" for side in self.sides))

    def add_wall(self, normal: Sequence[int], bound: int) -> None:
        terms = "".join(f"{a:+}*x{i + 1}" for i, a in enumerate(normal) if a != 0).lstrip("+")
        if len(normal) <= 3:
            terms = terms.replace("x2", "y").replace("x3", "z").replace("x1", "x")
        shift = sum(a * o for a, o in zip(normal, self.low, strict=True))
        self.question.add(f"--within {terms}<={bound}", "wall", *normal, bound - shift)

    def declare(self, wraps: bool) -> None:
        self.question.plain[:0] = [f"side {side} {int(wraps)}" for side in self.sides]
        self.question.has_plain &= math.prod(self.sides) <= MOST_PLAIN_SQUARES


def point_in(draw: random.Random, sides: Sequence[int]) -> Point:
    return tuple(int(draw.random() * side) for side in sides)


def add_blocks(box: Box, draw: random.Random, sides: Sequence[int], spared: list[Point]) -> None:
    count, share = draw.choice([(1, 0), (3, 0), (12, 0), (1, 0.2), (4, 0.1)])
    for _ in range(count):
        first = point_in(draw, sides)
        last = [x + int(draw.random() * share * n) for x, n in zip(first, sides, strict=True)]
        if not any(all(map(lambda a, x, b: a <= x <= b, first, p, last)) for p in spared):
            box.mark("block", first, last)


def add_map(box: Box, draw: random.Random, spared: list[Point]) -> None:
    width, height = box.sides
    density, scatter = draw.choice([0.01, 0.05, 0.15]), random.Random(draw.random())
    if width * height > MOST_FILE_ITEMS:
        raise TooLarge
    rows = [["."] * width for _ in range(height)]
    for _ in range(int(density * width * height)):
        x, y = point_in(scatter, box.sides)
        if all(abs(x - a) + abs(y - b) > 2 for a, b in spared):
            rows[y][x] = "#"
            box.question.add("", "block", x, x, y, y)
    box.question.file = "".join("".join(row) + "\n" for row in rows)
    box.question.add("--map FILE")


def add_length(question: Question, draw: random.Random, length: int, output: str) -> None:
    if output == "shortest":
        question.words[:0] = ["walk", "shortest"]
        question.add("", "shortest")
        return
    first = draw.choice([0, 0, max(0, length - 100)]) if output == "range" else length
    question.words[:0] = ["walk", f"{first}..{length}" if output == "range" else str(length)]
    question.add("", "since", first, "walks", length)
    question.has_plain &= length < HUGE


def add_walk_rules(question: Question, draw: random.Random, has_end: bool) -> None:
    rule = draw.choices(["", "at-most", "first-arrival", "random"], [14, 2, has_end, 1])[0]
    if rule == "random":
        question.add("--random legal")
        question.has_fractions, question.has_plain = True, False
    elif rule:
        question.add("--" + rule, rule)


def walk_on_board(draw: random.Random, size: int) -> Question:
    question, form = Question(), draw_form(draw)
    axes = draw.choices([1, 2, 3, 4], [2, 14, 3, 1])[0]
    output = draw.choices(["one", "range", "table", "shortest"], [14, 3, 2, 1])[0]
    grows = draw.choice(["length", "length", "both", "both", "board"])
    grows = "both" if output == "shortest" else grows
    side = log_uniform(draw, 4, [2000, 60, 12, 6][axes - 1]) if grows == "length" else size + 3
    is_cube = draw.random() < 0.5
    sides = [side if is_cube else max(3, int(side * draw.uniform(0.3, 1))) for _ in range(axes)]
    length = size if grows == "length" else int(side * draw.choice([0.5, 1, 3, 10]))
    if grows == "board":
        is_far = form != "exact" and output != "range"
        length = draw.choice([HUGE, HUGE, 10**6] if is_far else [30, 300, 3000])
    steps = add_walk_moves(question, draw, axes, slides=output != "shortest")
    box = Box(question, [0] * axes, sides)
    start = draw.choice([(0,) * axes, point_in(draw, sides)])
    end = draw.choice([point_in(draw, sides), tuple(side - 1 for side in sides), start])
    if output != "shortest" and all(sum(step) % 2 for step in steps):
        length += (length + sum(start) + sum(end)) % 2
    shape = draw.choices(["box", "torus", "blocks", "map", "wall"], [6, 2, 3, 2, 1])[0]
    if shape == "map" and axes == 2:
        add_map(box, draw, [start, end])
    elif axes == 1:
        question.add("--board N")
        box.add_wall([1], sides[0] - 1)
    else:
        question.add("--board " + "x".join(map(str, sides)))
    wraps = shape == "torus" and axes > 1 and output != "shortest"
    if wraps:
        question.add("--wrap " + ("xyz"[:axes] if axes < 4 else "x1,x2,x3,x4"))
    elif shape == "blocks":
        add_blocks(box, draw, sides, [start, end])
    elif shape == "wall":
        box.add_wall([1] * axes, max(sum(start), sum(end), sum(sides) // 2))
    if output != "shortest" and draw.random() < 0.1:
        box.mark_all("--from any", "from")
    else:
        box.mark("from", start, start)
    has_end = output == "shortest" or (output != "table" and draw.random() < 0.65)
    if has_end:
        box.mark("to", end, end)
    else:
        box.mark_all("--table" if output == "table" else "", "to")
    if output == "table":
        question.add("--format csv", "all-ends")
    elif output != "shortest":
        add_walk_rules(question, draw, has_end)
    add_form(question, draw, form)
    box.declare(wraps)
    add_length(question, draw, length, output)
    return question


def walk_in_the_open(draw: random.Random, size: int) -> Question:
    question = Question()
    axes = draw.choices([1, 2, 3, 4], [5, 12, 3, 1])[0]
    steps = add_walk_moves(question, draw, axes, slides=False)
    kinds = draw.choice(["Z" * axes, "N" * axes, "".join(draw.choices("ZN", k=axes))])
    question.add("--board " + "x".join(kinds))
    length = 2 * size
    reach = [length * max(abs(step[a]) for step in steps) for a in range(axes)]
    low = [-r if kind == "Z" else 0 for r, kind in zip(reach, kinds, strict=True)]
    box = Box(question, low, [r - o + 1 for r, o in zip(reach, low, strict=True)])
    start = (0,) * axes
    # Twice a sum of steps is in reach, whatever lattice they span.
    shares = [draw.random() * draw.choice([0, 0, 1]) / len(steps) for _ in steps]
    end = tuple(
        2 * sum(int(size * f) * s[a] for f, s in zip(shares, steps, strict=True))
        for a in range(axes)
    )
    end = draw.choice([start, tuple(map(abs, end))])
    shape = draw.choices(["free", "blocks", "wall"], [6, 2, 2])[0]
    if shape == "blocks":
        add_blocks(box, draw, [8] * axes, [start, end])
    elif shape == "wall" and axes > 1:
        normal = [-draw.choice([1, 1, 2]), 1, *[0] * (axes - 2)]
        box.add_wall(normal, max(0, normal[0] * end[0] + end[1]))
    box.mark("from", start, start)
    has_end = draw.random() < 0.6
    if has_end:
        box.mark("to", end, end)
    else:
        box.mark_all("", "to")
    add_walk_rules(question, draw, has_end and end != start)
    add_form(question, draw, draw_form(draw))
    box.declare(False)
    add_length(question, draw, length, draw.choices(["one", "range"], [5, 1])[0])
    return question


def paths_on_board(draw: random.Random, size: int) -> Question:
    question = Question()
    axes = draw.choices([1, 2, 3, 4], [2, 14, 3, 1])[0]
    units = [tuple(int(a == b) for b in range(axes)) for a in range(axes)]
    pool = [
        step for step in itertools.product(range(4 if axes > 1 else 40), repeat=axes) if any(step)
    ]
    kind = draw.choices(["units", "diagonal", "steps", "slides", "range"], [6, 2, 5, 2, 1])[0]
    if kind == "range":
        add_range_of_steps(question, axes, 1, draw.choice([2, 6, 50]))
    elif kind == "steps" or axes == 1:
        add_moves(question, draw, "step", sorted({*units, *draw.sample(pool, draw.randint(1, 6))}))
    else:
        has_diagonal = kind == "diagonal" or (kind == "slides" and draw.random() < 0.5)
        steps = units + [(1,) * axes] * has_diagonal
        add_moves(question, draw, "slide" if kind == "slides" else "step", steps)
    end = [size, *(int(size * draw.choice([1, 1, draw.uniform(0.2, 1)])) for _ in range(axes - 1))]
    if axes == 2 and draw.random() < 0.25:
        end[1] = log_uniform(draw, 2, 200)
    sides = [x + 1 for x in end]
    box, spared = Box(question, [0] * axes, sides), [(0,) * axes, tuple(end)]
    shape = draw.choices(["free", "blocks", "map", "wall"], [4, 4, 1, 2])[0]
    if shape == "blocks":
        add_blocks(box, draw, sides, spared)
    elif shape == "map" and axes == 2:
        add_map(box, draw, spared)
    elif shape == "wall" and axes > 1:
        across, up = draw.choice([(1, 1), (1, 1), (2, 1), (3, 2)])
        box.add_wall([-across, up, *[0] * (axes - 2)], draw.choice([0, 5]))
    question.add("", "from", *["0 0"] * axes)
    output = draw.choices(["one", "range", "table"], [14, 2, 1])[0]
    if output == "table":
        box.mark_all("--table", "to")
        question.add("--format csv", "all-ends")
    else:
        question.add("", "to", *(f"{x} {x}" for x in end))
    numbers = list(map(str, end))
    if output == "range":
        numbers[0] = f"0..{size}"
        question.plain[-1] = " ".join([f"all-ends to 0 {size}", *(f"{x} {x}" for x in end[1:])])
    add_form(question, draw, draw_form(draw))
    box.declare(False)
    question.words[:0] = ["paths", *numbers]
    question.add("", "paths")
    return question


def count_on_graph(draw: random.Random, size: int) -> Question:
    question, form = Question(), draw_form(draw)
    output = draw.choices(["one", "range", "table", "shortest", "paths"], [10, 2, 1, 1, 2])[0]
    is_matrix = output not in ("shortest", "paths") and draw.random() < 0.3
    vertices, length = log_uniform(draw, 4, 100 if is_matrix else 3000), size
    if output in ("shortest", "paths") or draw.random() < 0.5:
        is_far = form != "exact" and output != "range"
        vertices, length = size + 3, draw.choice([HUGE, 10**4] if is_far else [30, 1000])
    degree = vertices // 2 if is_matrix else draw.choice([2, 3, 10])
    span = vertices if is_matrix else draw.choice([vertices, 20])
    weights = draw_weights(question, draw, 8) if output != "shortest" else ["1"]
    if vertices * (degree + 1) > MOST_FILE_ITEMS:
        raise TooLarge
    scatter, edges = random.Random(draw.random()), {}
    for a in range(vertices):
        for jump in [1, *(1 + int(scatter.random() * span) for _ in range(degree - 1))]:
            if a + jump < vertices or output != "paths":
                edges[a, (a + jump) % vertices] = scatter.choice(weights)
    if is_matrix:
        rows = ([edges.get((a, b), "0") for b in range(vertices)] for a in range(vertices))
        question.file = "".join(" ".join(row) + "\n" for row in rows)
        question.add("--matrix FILE")
    else:
        question.file = "".join(f"{a} {b} {weight}\n" for (a, b), weight in edges.items())
        question.words += ["--graph", "FILE", "--directed", "--strict"]
    question.plain += [f"edge {a} {b} {weight}" for (a, b), weight in edges.items()]
    box = Box(question, [0], [vertices])
    box.mark("from", [0], [0])
    if output == "table":
        box.mark_all("--table", "to")
        question.add("--format csv", "all-ends")
    else:
        box.mark("to", [vertices - 1], [vertices - 1])
    if output in ("one", "range"):
        add_walk_rules(question, draw, True)
    add_form(question, draw, form)
    box.declare(False)
    if output == "paths":
        question.words.insert(0, "paths")
        question.add("", "paths")
    else:
        add_length(question, draw, length, output)
    return question


def given_recurrence(draw: random.Random, size: int) -> Question:
    """The series of 1/Q, whose terms count paths on a line."""
    question, form = Question(), draw_form(draw)
    is_range = draw.random() < 0.25
    order, index = log_uniform(draw, 2, 1000), size
    if not is_range and draw.random() < 0.5:
        order, index = size + 1, draw.choice([HUGE, 10**6] if form != "exact" else [10**4, 10**5])
    is_sparse, scatter = draw.random() < 0.5, random.Random(draw.random())
    weights = draw_weights(question, draw, 8)
    if order > MOST_FILE_ITEMS:
        raise TooLarge
    lags = {1, order, 1 + int(scatter.random() * order)} if is_sparse else range(1, order + 1)
    terms = {lag: scatter.choice(weights) for lag in sorted(lags)}
    question.file = "1/(1" + "".join(f"-({w})*x^{lag}" for lag, w in terms.items()) + ")\n"
    question.words += ["term", f"0..{index}" if is_range else str(index), "--gf", "@FILE"]
    question.plain += [f"step {lag} {weight}" for lag, weight in terms.items()]
    add_form(question, draw, form)
    Box(question, [0], [index + 1]).declare(False)
    question.add("", "from 0 0", "all-ends to 0" if is_range else f"to {index}", index)
    question.add("", "paths")
    return question


def given_equation(draw: random.Random, size: int) -> Question:
    question = Question(has_plain=False, has_fractions=draw.random() < 0.3)
    is_range = draw.random() < 0.2
    order, degree = draw.choice([1, 2, 2, 3, 6, 15]), draw.choice([1, 1, 2, 4])

    def polynomial() -> str:
        return "(" + "+".join(f"{draw.randint(1, 9)}*n^{i}" for i in range(degree + 1)) + ")"

    left = f"(n+1)^{degree}*a(n)" if question.has_fractions else "a(n)"
    right = "+".join(f"{polynomial()}*a(n-{lag + 1})" for lag in range(order))
    question.words += ["term", f"0..{size}" if is_range else str(size)]
    question.words += ["--equation", f"{left}={right}", "--initial", commas([1] * order)]
    add_form(question, draw, draw_form(draw))
    return question


FAMILIES: dict[Callable[[random.Random, int], Question], int] = {
    walk_on_board: 7,
    walk_in_the_open: 4,
    paths_on_board: 5,
    count_on_graph: 2,
    given_recurrence: 1,
    given_equation: 1,
}


def draw_question(seed: str, size: int) -> Question:
    draw = random.Random(seed)
    return draw.choices(list(FAMILIES), list(FAMILIES.values()))[0](draw, size)
