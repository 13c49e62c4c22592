"""Kernels: hot loops that Numba compiles. Importing Numba is slow, so it waits until a kernel needs it."""

import functools
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL_INPUT = 50_000  # Entries in all the arrays of one call.
_PLAIN_SECONDS = 1.0  # About what it costs to load Numba and the compiled code.
_running_plainly = ContextVar("running_plainly", default=False)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the interpreter lock."""
    return cast(Function, Kernel(function))


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so that passing arrays around costs no reference counts."""
    return cast(Function, Kernel(function, _nrt=False))


def inner_kernel(function: Function) -> Function:
    """A bare kernel that is compiled into its callers, as passing tuples of arrays is slow in a hot loop."""
    return cast(Function, Kernel(function, _nrt=False, forceinline=True))


def thrifty_kernel(function: Function) -> Function:
    """A kernel that runs as plain Python on small arrays, until such runs have cost more than Numba would.

    It and its helpers must give the same result either way: no overflow of narrow integers, and no
    `np.random`. One call must take time roughly in proportion to its arrays, as it cannot switch midway.
    """
    return cast(Function, ThriftyKernel(function))


class Kernel:
    """Stands in for Numba's compiled function, for callers in Python and in other kernels."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self._options = options
        self._compiled: Any = None

    @property
    def compiled(self) -> Any:
        if self._compiled is None:
            from knightstour.runtime.compiler import dispatcher

            self._compiled = dispatcher(self.py_func, self._options)
        return self._compiled

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self.py_func if _running_plainly.get() else self.compiled)(*arguments, **keywords)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when it meets the kernel's name in another kernel."""
        calls_itself = self.py_func.__name__ in self.py_func.__code__.co_names
        return (self.compiled if calls_itself else self._as_helper)._numba_type_

    @functools.cached_property
    def _as_helper(self) -> Any:
        """A form that Python cannot call, as unpacking its arguments is much of the work of compiling."""
        from knightstour.runtime.compiler import dispatcher

        return dispatcher(self.py_func, self._options | {"no_cpython_wrapper": True})

    def __reduce__(self) -> str:
        return self.py_func.__qualname__  # Pickled by name, like a function.


class ThriftyKernel(Kernel):
    plain_seconds = 0.0  # Spent by all of them in this process.

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if not self._is_cheaper_plainly((*arguments, *keywords.values())):
            return super().__call__(*arguments, **keywords)
        started, token = time.thread_time(), _running_plainly.set(True)
        try:
            return self.py_func(*arguments, **keywords)
        finally:
            _running_plainly.reset(token)
            ThriftyKernel.plain_seconds += time.thread_time() - started

    def _is_cheaper_plainly(self, arguments: tuple[Any, ...]) -> bool:
        unpaid = self._compiled is None and self.plain_seconds < _PLAIN_SECONDS
        return unpaid and _entries(arguments) <= _SMALL_INPUT


def _entries(value: object) -> int:
    if isinstance(value, tuple):
        return sum(map(_entries, value))
    return value.size if isinstance(value, np.ndarray) else 0


def popcount(bits: int) -> int:
    """The number of set bits in a 64-bit word. In a compiled kernel it is one instruction."""
    return (int(bits) % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit of a 64-bit word, or 64 if there is none."""
    return popcount(~int(bits) & (int(bits) - 1))


def word_at_byte(words: "np.ndarray[Any, Any]", byte: int) -> int:
    """The 64-bit word that begins at any byte of a contiguous array. In a compiled kernel it is one load."""
    return int(words.view(np.uint8)[byte : byte + 8].view("<i8")[0])


def put_word_at_byte(words: "np.ndarray[Any, Any]", byte: int, word: int) -> None:
    words.view(np.uint8)[byte : byte + 8].view("<i8")[0] = word


def prefetch(array: "np.ndarray[Any, Any]", row: int) -> None:
    """In a compiled kernel, begin to bring that row of the array into the processor's cache."""


@inner_kernel
def scrambled(bits: int) -> int:
    """31 well-mixed bits."""
    bits *= 0x2545F4914F6CDD1D
    return ((bits ^ bits >> 32) * 0x5851F42D4C957F2D >> 32) & 0x7FFFFFFF


# Numba compiles a helper once for each width of its arguments, so kernels widen what they read from arrays.
wide = cast(Callable[[Any], int], np.int64)
unsigned = np.uint64  # As an index, it spares Numba the test for a negative one.
