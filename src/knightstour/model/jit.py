"""Numba, set up once. Importing it is slow, so modules with kernels are imported where they are needed."""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic

from knightstour.model.clock import COMPILING, Clock, report

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the interpreter lock."""
    return _compiled(function)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so that passing arrays around costs no reference counts."""
    return _compiled(function, _nrt=False)


def _compiled(function: Function, **options: bool) -> Function:
    settings = {"nogil": True, "error_model": "numpy", **options}
    try:
        return cast(Function, numba.njit(cache=True, **settings)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache folder is writable.
        return cast(Function, numba.njit(**settings)(function))


def _popcount(_context: Any, bits: Any) -> Any:
    return bits(bits), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _lowest_bit(_context: Any, bits: Any) -> Any:
    return bits(bits), lambda c, builder, _s, args: builder.cttz(args[0], c.get_constant(numba.boolean, 0))


# For use inside kernels: the number of set bits, and the position of the lowest.
popcount: Callable[[int], int] = intrinsic(_popcount)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
# Numba compiles a helper once for each width of its arguments, so kernels widen what they read from arrays.
wide = cast(Callable[[Any], int], np.int64)


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Says when compiling starts, and stops the clocks meanwhile."""

    depth = 0

    def on_start(self, _event: object) -> None:
        if self.depth == 0:
            Clock.compiling_since = time.monotonic()
            report(COMPILING)
        self.depth += 1

    def on_end(self, _event: object) -> None:
        self.depth -= 1
        if self.depth == 0 and Clock.compiling_since:
            Clock.compiling_seconds += time.monotonic() - Clock.compiling_since
            Clock.compiling_since = None


event.register("numba:compile", _CompileWatch())
