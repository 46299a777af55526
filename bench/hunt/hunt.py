"""Hunts for cliffs: times `auto` on random questions against each method, a plain table and its own
prediction, and prints each miss as a command line. Exits 1 if two answers differ.

Times are the processor's, on one thread, so a busy machine does little harm.
"""

import argparse
import hashlib
import json
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from questions import Question, TooLarge, draw_question

BEST, PLAIN, TIME, MEMORY = GOALS = (
    ("within 1.5 times the best method", 1.5),
    ("not behind the plain table", 1.0),
    ("time predicted within 3 times", 3.0),
    ("memory predicted within 2 times", 2.0),
)
SIZES = sorted({round(2 ** (rung / 4)) for rung in range(4, 160)})
LONGEST_STRIDE = 12
MOST_MEGABYTES = 1500
REFUSALS = (2, 3)
# Less than this is lost in the program's own size, and in how the allocator rounds.
SLACK_MEGABYTES = 4
# In units of the target: when `auto` is stopped, and when a question is too quick to judge.
LONGEST, SHORTEST = 15, 0.15
# In units of the time of `auto`: when a rival is stopped, and the prediction that spares it a run.
RIVAL_LIMIT, HOPELESS = 1.1, 10


@dataclass
class Run:
    seconds: float
    """Infinite if it was stopped, or failed."""
    spent: float
    megabytes: float
    answer: str = ""
    """A digest, if it ended."""
    error: str = ""


def part_of(count: str, words: list[str]) -> str:
    """What the question's form of answer makes of an exact count."""
    sign, digits = ("-", count[1:]) if count.startswith("-") else ("", count)
    if "--digits" in words:
        return str(len(digits))
    if words[-2] == "--leading":
        return sign + digits[: int(words[-1])]
    if words[-2] == "--trailing":
        return sign + digits[-int(words[-1]) :]
    if words[-2] != "--valuation":
        return count
    value, prime, exponent = int(digits), int(words[-1]), 0
    for stride in (256, 16, 1):
        while value != 0 and value % prime**stride == 0:
            value, exponent = value // prime**stride, exponent + stride
    return "inf" if value == 0 else str(exponent)


def predictions_of(plan: dict[str, Any]) -> dict[str, float]:
    """In seconds, for the methods that apply. One may be listed again, for the exact count."""
    predictions: dict[str, float] = {}
    for method in plan.get("considered", []):
        if (seconds := method.get("predicted_seconds")) is not None and method["name"] != "zero":
            predictions[method["name"]] = min(seconds, predictions.get(method["name"], math.inf))
    return predictions


class Trial:
    """One question, and the programs that can answer it."""

    def __init__(self, question: Question, build: Path, work: Path, file: Path) -> None:
        self.question, self.build, self.work = question, build, work
        self.words = [word.replace("FILE", str(file)) for word in question.words]
        self.line = "boardwalk " + shlex.join(self.words)
        if question.file:
            file.write_text(question.file)

    def measure(self, command: list[str], limit: float, source: str, method: str = "") -> Run:
        measure = [str(self.build / "bench/measure"), "--cpu", str(limit), "1", source]
        result = subprocess.run(
            [*measure, str(self.work / "answer"), *command],
            env=os.environ | {"BOARDWALK_METHOD": method},
            capture_output=True,
            text=True,
            check=False,
        )
        seconds, megabytes = map(float, result.stdout.split())
        if result.returncode != 0:
            error = result.stderr.partition("\n")[0]
            # A crash, or a check that fails, is an answer that differs from every other.
            answer = "" if result.returncode in REFUSALS else "fault: " + error
            return Run(math.inf, seconds, megabytes, answer, error)
        return Run(seconds, min(seconds, limit), megabytes)

    def ask(self, limit: float, method: str = "", *options: str) -> Run:
        program = self.build / ("bench/hunt/one_method" if method else "boardwalk")
        limits = ["--threads", "1", "--quiet", "--max-memory", f"{MOST_MEGABYTES}M"]
        words = [word for word in self.words if not options or word not in ("--format", "csv")]
        if method == "zero":
            words = ["0" if word == "shortest" else word for word in words]
        return self.measure([str(program), *words, *limits, *options], limit, os.devnull, method)

    def explain(self, limit: float) -> dict[str, Any]:
        """Empty if the question is refused."""
        if math.isinf(self.ask(limit, "", "--explain", "--format", "json").seconds):
            return {}
        plan: dict[str, Any] = json.loads((self.work / "answer").read_text())
        return plan

    def counts(self, is_plain: bool) -> Iterator[str]:
        with (self.work / "answer").open() as lines:
            if is_plain:
                for line in lines:
                    moves, space, count = line.strip().rpartition(" ")
                    yield moves + space + part_of(count, self.words)
            elif "--table" in self.words:
                column = -2 if next(lines).endswith("modulus\n") else -1
                yield from (line.strip().split(",")[column] for line in lines)
            else:
                yield from map(str.strip, lines)

    def run(self, limit: float, method: str = "") -> Run:
        if method == "plain":
            source = self.work / "question"
            source.write_text("\n".join(self.question.plain))
            run = self.measure([str(self.build / "bench/boards/plain_table")], limit, str(source))
        else:
            run = self.ask(limit, method)
        if math.isfinite(run.seconds):
            counts = list(self.counts(method == "plain"))
            if "--table" in self.words:
                # Tables differ in their order, and in which empty squares they list.
                empty = part_of("0", self.words)
                counts = sorted(count for count in counts if count != empty)
            run.answer = hashlib.sha256("\n".join(counts).encode()).hexdigest()[:8]
        return run


class Hunt:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.build: Path = options.build.resolve()
        self.target: float = options.seconds
        self.is_verbose: bool = options.verbose
        self.work = work
        self.ratios: dict[tuple[str, float], list[tuple[float, str]]] = {goal: [] for goal in GOALS}
        self.differences = 0

    def trial(self, seed: str, rung: int, file: Path) -> Trial:
        return Trial(draw_question(seed, SIZES[rung]), self.build, self.work, file)

    def estimate(self, seed: str, rung: int, file: Path) -> float:
        """By --explain, so that it can be replayed, unless that predicts only a part."""
        try:
            trial = self.trial(seed, rung, file)
        except TooLarge:
            return math.inf
        plan = trial.explain(self.target)
        seconds: float = plan.get("seconds") or math.inf
        is_part = "scope" in plan and seconds <= self.target
        return trial.ask(self.target).seconds if is_part else seconds

    def scale(self, seed: str, file: Path) -> int:
        """A rung at which the question takes from half the target to all of it, if there is one."""
        low, high, stride, last = -1, len(SIZES), LONGEST_STRIDE, 0.0
        while high - low > 1 and last < self.target / 2:
            rung = low + stride if low + stride < high else (low + high) // 2
            seconds = self.estimate(seed, rung, file)
            if seconds > self.target:
                high = rung
                continue
            if seconds > last > 0:
                reach = math.log(0.75 * self.target / seconds) / math.log(seconds / last)
                stride = min(LONGEST_STRIDE, max(1, round(reach * (rung - low))))
            low, last = rung, seconds
        return low

    def agree(self, seed: str, trial: Trial, runs: dict[str, Run]) -> bool:
        answers = {name: run.answer for name, run in runs.items() if run.answer}
        if len(set(answers.values())) <= 1 and "fault" not in str(answers):
            return True
        self.differences += 1
        print(f"[{seed}] {trial.line}\n    THE ANSWERS DIFFER: {answers}", flush=True)
        return False

    def compare(self, seed: str, trial: Trial) -> bool:
        """Whether all answers agree, at a size where even the slow methods can give one."""
        names = ["", *predictions_of(trial.explain(self.target))]
        names += ["plain"] * trial.question.has_plain
        runs = {name or "auto": trial.run(self.target / 4, name) for name in names}
        return self.agree(seed, trial, runs)

    def judge(self, seed: str, trial: Trial) -> bool:
        """Whether there is a miss."""
        longest = LONGEST * self.target
        plan, auto = trial.explain(longest), trial.run(longest)
        # A prediction leaves out starting up and reading the question, which is all that this does.
        reading = trial.ask(longest, "zero", "--explain")
        if not plan or max(auto.seconds - reading.spent, plan["seconds"]) < SHORTEST * self.target:
            return False
        line = f"[{seed}] {trial.line}"
        if auto.error:
            print(f"{line}\n    is refused: {auto.error}", flush=True)
            self.agree(seed, trial, {"auto": auto})
            return True
        spent = auto.spent
        methods = plan.get("considered", [])
        chosen = next((method["name"] for method in methods if method["chosen"]), "auto")
        predictions = predictions_of(plan)
        rivals = {
            name: trial.run(RIVAL_LIMIT * spent, name)
            for name, seconds in predictions.items()
            if seconds < HOPELESS * spent and (name != chosen or "scope" in plan)
        }
        if trial.question.has_plain:
            rivals["plain"] = trial.run(RIVAL_LIMIT * spent, "plain")
        # A moment of noise must not make a miss.
        quickest = min([TIME[1] * plan["seconds"], *(run.seconds for run in rivals.values())])
        if math.isfinite(auto.seconds) and quickest < spent:
            spent = min(spent, trial.run(longest).seconds)

        best = min([spent, *(run.seconds for name, run in rivals.items() if name != "plain")])
        ratios = {BEST: spent / best}
        if "plain" in rivals:
            ratios[PLAIN] = spent / rivals["plain"].seconds
        megabytes = max(0, auto.megabytes - reading.megabytes)
        if "scope" not in plan:
            ratios[TIME] = spent / (plan["seconds"] + reading.spent)
            expected = plan["bytes"] / 2**20
            ratios[MEMORY] = (megabytes + SLACK_MEGABYTES) / (expected + SLACK_MEGABYTES)
        misses = []
        for goal, ratio in ratios.items():
            ratio = max(ratio, 1 / ratio) if goal in (TIME, MEMORY) else ratio
            self.ratios[goal].append((ratio, line))
            if ratio > goal[1]:
                misses.append(f"MISS, {goal[0]}: {ratio:.1f}")
        if misses or self.is_verbose:
            times = [
                f"{chosen} {spent:.3f} s ({plan['seconds']:.3f}), "
                f"{megabytes:.0f} MB ({plan['bytes'] / 2**20:.0f})",
                *(
                    f"{name} {run.seconds:.3f}"
                    + (f" ({predictions[name]:.3f})" if name in predictions else "")
                    for name, run in rivals.items()
                    if not run.error
                ),
            ]
            print(line, "; ".join(times), *misses, sep="\n    ", flush=True)
        return not self.agree(seed, trial, {**rivals, "auto": auto}) or bool(misses)

    def summarize(self) -> None:
        print()
        for (name, bound), ratios in self.ratios.items():
            if ratios:
                met = sum(ratio <= bound for ratio, _ in ratios)
                worst, line = max(ratios)
                print(f"{name}: {met} of {len(ratios)}, {met / len(ratios):.0%}; worst {worst:.2g}")
                print(f"    {line}")
        print(f"answers that differ: {self.differences}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make bench-programs`")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--draws", type=int, default=100, help="how many questions to draw")
    parser.add_argument("--only", type=int, nargs="+", help="replay these draws of the seed")
    parser.add_argument("--seconds", type=float, default=1, help="the target for each question")
    parser.add_argument("--verbose", action="store_true", help="print questions with no miss too")
    options = parser.parse_args()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    print(f"\nThe hunt with --seed {options.seed}; predictions are in brackets", flush=True)
    with tempfile.TemporaryDirectory() as work:
        hunt = Hunt(options, Path(work))
        for draw in options.only or range(options.draws):
            seed = f"{options.seed}.{draw}"
            # The graph or map of a miss is kept, so that its command line works.
            file = hunt.build / "bench/hunt" / f"{seed}.txt"
            rung = hunt.scale(seed, file)
            if rung < 0 or (
                hunt.compare(seed, hunt.trial(seed, rung // 2, file))
                and not hunt.judge(seed, hunt.trial(seed, rung, file))
            ):
                file.unlink(missing_ok=True)
    hunt.summarize()
    return int(hunt.differences > 0)


if __name__ == "__main__":
    sys.exit(main())
