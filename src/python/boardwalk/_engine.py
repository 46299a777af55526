"""Runs a command on a thread of the library's, and reads its values: see channel.h.

Python only ever waits briefly, and without the GIL, so Ctrl-C works whatever the count is doing.
"""

import ctypes
import math
import numbers
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple, cast

from ._errors import failure, note

_POSITIVE, _NEGATIVE, _DENOMINATOR, _DECIMAL, _INFINITY, _TEXT, _NOTE = range(7)


class _Array(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_size_t),
        ("count", ctypes.c_size_t),
        ("capacity", ctypes.c_size_t),
    )

    def view(self, item_size: int) -> memoryview:
        memory = (ctypes.c_char * (self.count * item_size)).from_address(self.address)
        return memoryview(memory).cast("B")

    def words(self, per_item: int) -> list[Any]:
        return self.view(8 * per_item).cast("q").tolist() if self.count else []


class _Batch(ctypes.Structure):
    _fields_ = (
        ("values", _Array),
        ("marks", _Array),
        ("bytes", _Array),
        ("is_last", ctypes.c_bool),
        ("status", ctypes.c_int32),
        ("error_number", ctypes.c_int32),
        ("hints", ctypes.c_uint32),
        ("hinted_moves", ctypes.c_uint64),
        ("cycle_vertex", ctypes.c_int64),
        ("message", ctypes.c_char_p),
    )


_library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "_native.so"))
_start, _take, _close = _library.engine_start, _library.engine_take, _library.engine_close
_start.argtypes = (
    ctypes.c_char_p,
    ctypes.c_size_t,
    ctypes.c_size_t,
    ctypes.c_char_p,
    ctypes.c_size_t,
    ctypes.c_bool,
)
_start.restype = ctypes.c_void_p
_take.argtypes = _close.argtypes = (ctypes.c_void_p,)
_take.restype = ctypes.POINTER(_Batch)
_close.restype = None


class _LowestTerms(NamedTuple):
    """Fraction copies a Rational as it stands. Two ints it would reduce, in quadratic time."""

    numerator: int
    denominator: int


numbers.Rational.register(_LowestTerms)


def _decode(batch: _Batch) -> list[Any]:
    values: list[Any] = batch.values.words(1)
    marks = iter(batch.marks.words(3))
    end = 0
    data = batch.bytes.view(1) if batch.bytes.count else memoryview(b"")
    for kind, position, length in zip(marks, marks, marks, strict=True):
        piece, end = data[end : end + length], end + length
        if kind == _POSITIVE:
            values[position] = int.from_bytes(piece, "little")
        elif kind == _NEGATIVE:
            values[position] = -int.from_bytes(piece, "little")
        elif kind == _DENOMINATOR:
            terms = _LowestTerms(values[position - 1], int.from_bytes(piece, "little"))
            values[position - 1] = Fraction(cast(Fraction, terms))
        elif kind == _DECIMAL:
            values[position] = Decimal(str(piece, "ascii"))
        elif kind == _INFINITY:
            values[position] = math.inf
        elif kind == _TEXT:
            values[position] = str(piece, "utf-8", "surrogateescape")
        else:
            note(str(piece, "utf-8", "replace"))
    return values


@dataclass
class Call:
    """A command line, and what it holds in place of files."""

    words: list[str]
    further: list[str] = field(default_factory=list)  # the numbers of more queries
    input: bytes = b""
    vertices: list[Any] | None = None  # of a graph that the input numbers from 1

    def hold(self, text: str | bytes) -> None:
        if self.input:
            raise ValueError("only one map, graph, list of terms or input can be given in memory")
        self.input = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text


def _failure(call: Call, batch: _Batch) -> Exception:
    message = batch.message.decode("utf-8", "replace")
    if call.vertices is not None and batch.cycle_vertex:
        message += f"; it passes {call.vertices[batch.cycle_vertex - 1]!r}"
    return failure(batch.status, message, batch.error_number, batch.hints, batch.hinted_moves)


def _batches(call: Call) -> Iterator[list[Any]]:
    text = "\0".join([*call.words, *call.further, ""])
    if text.count("\0") != len(call.words) + len(call.further):
        raise ValueError("an argument holds a null character")
    words = text.encode("utf-8", "surrogateescape")
    process = os.getpid()
    is_graph = call.vertices is not None
    channel = _start(words, len(words), len(call.words), call.input, len(call.input), is_graph)
    if channel is None:
        raise OSError("cannot start a thread to count on")
    try:
        while os.getpid() == process:
            batch = _take(channel).contents
            if values := _decode(batch):
                yield values
            if batch.status != 0:
                raise _failure(call, batch)
            if batch.is_last:
                return
        raise RuntimeError("this iterator was begun before a fork, and counts in the other process")
    finally:
        if os.getpid() == process:
            _close(channel)


class Stream(Iterator[Any]):
    """Values that come in batches. A generator would seem complete after an exception."""

    def __init__(self, batches: Iterator[list[Any]]) -> None:
        self._batches = batches
        self._values = iter(next(batches, []))
        self._lock = threading.Lock()
        self._is_broken = False

    def __next__(self) -> Any:
        for value in self._values:
            return value
        with self._lock:
            while not self._is_broken:
                for value in self._values:
                    return value
                self._is_broken = True
                batch = next(self._batches, [])
                self._values, self._is_broken = iter(batch), False
                if not batch:
                    raise StopIteration
        raise RuntimeError("this iterator failed or was interrupted, so its other values are lost")


def stream(call: Call) -> Iterator[Any]:
    """The values, as they are wanted. A failure before the first is raised at once."""
    return Stream(_batches(call))


def run(call: Call) -> list[Any]:
    """All the values."""
    return list(chain.from_iterable(_batches(call)))
