"""Threads, signals and processes. The counts that are stopped would take an hour."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from boardwalk import recurrence, term, walk
from plain import FIBONACCI, fibonacci

SLOW = {"board": (300, 300), "mod": 10**9 + 7, "algorithm": "dp"}


def wait_until_idle():
    for _ in range(600):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return
    pytest.fail("something is still counting")


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("k", [10**8, range(10**8, 10**8 + 2)])
def test_ctrl_c_stops_the_count_and_nothing_else(k):
    # The timer's thread needs the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        walk(k, **SLOW)
    assert term(100, **FIBONACCI) == fibonacci(100)
    wait_until_idle()


def test_ctrl_c_does_not_wait_for_flint():
    done = run_python(
        "import boardwalk, os, threading\n"
        "threading.Timer(3, os.kill, (os.getpid(), 2)).start()\n"
        "try:\n"
        "    boardwalk.recurrence(gf='1/(1-2*x-3*x^20000)', force=True)\n"
        "except KeyboardInterrupt:\n"
        "    print(boardwalk.pawn(6, 6, 3, 3))\n"
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "6\n", "")


def test_an_iterator_rests_between_requests():
    found = walk(range(10**8), **SLOW)
    assert list(islice(found, 2)) == [1, 2]
    wait_until_idle()
    assert next(found) == 12


def test_python_ends_with_an_iterator_open():
    done = run_python("import boardwalk; x = boardwalk.walk(range(10**9), mod=7); print(next(x))")
    assert (done.returncode, done.stdout, done.stderr) == (0, "1\n", "")


def nth(n):
    return term(n, **FIBONACCI)


def test_many_threads():
    indexes = range(0, 200_000, 499)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(nth, indexes)) == [fibonacci(n) for n in indexes]


def test_threads_share_an_iterator():
    shared = term(range(200_000), equation="a(n) = a(n-1) + 1", initial=[0])
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(list, [shared] * 4))
    assert sorted(n for part in parts for n in part) == list(range(200_000))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forks():
    a = recurrence(**FIBONACCI)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(a, range(50)).get(120) == [fibonacci(n) for n in range(50)]


def test_an_iterator_does_not_hang_in_a_fork():
    done = run_python(
        "import boardwalk, os\n"
        "x = boardwalk.walk(range(10**9), mod=7)\n"
        "os.wait() if os.fork() else list(x)\n"
    )
    assert "RuntimeError: this iterator was begun before a fork" in done.stderr
