"""Numba, set up once, with a cache of compiled kernels that never gives stale or damaged code."""

import hashlib
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import caching, cgutils, event, serialize
from numba.core.runtime import rtsys
from numba.extending import lower_builtin, type_callable

from knightstour.runtime.clock import COMPILING, Clock, report
from knightstour.runtime.kernels import lowest_bit, popcount, prefetch, put_word_at_byte, word_at_byte
from knightstour.runtime.sources import fingerprint, is_as_on_disk

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def dispatcher(function: Callable[..., Any], options: dict[str, bool]) -> Any:
    """The function as Numba runs it: loaded or compiled when it first meets each type of arguments."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if is_as_on_disk(function.__module__):
        with suppress(RuntimeError):  # Neither the package's folder nor the user's cache folder is writable.
            compiled._cache = _KernelCache(function, options)
    return compiled


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], options: dict[str, bool]) -> None:
        super().__init__(function)
        self._cache_file = _KernelFiles(Path(self.cache_path), function, options)

    def load_overload(self, signature: object, context: object) -> Any:
        """Numba's own first imports its whole compiler, though stored code needs only the allocator."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, code: object) -> None:
        with suppress(OSError):  # The disk is full, say. The kernel runs all the same.
            super().save_overload(signature, code)


class _KernelFiles:
    """Takes the place of Numba's own files, which have no checksum and notice edits to one source only.

    Each compiled form of a kernel is a file MODULE.PYTHON.VERSION.FORM.kernel. It begins with a checksum of
    its name and contents, so one that is damaged, or still being written, counts as missing.
    """

    def __init__(self, folder: Path, function: Callable[..., Any], options: dict[str, bool]) -> None:
        self._folder = folder
        self._kernel = f"{function.__qualname__} {sorted(options.items())}"
        self._module = function.__module__.rpartition(".")[2]
        self._any_version = f"{self._module}.{sys.implementation.cache_tag}"
        version = _short_hash(fingerprint(function.__module__), numba.__version__, np.__version__)
        self._this_version = f"{self._any_version}.{version}"

    def load(self, key: object) -> Any:
        file = self._file(key)
        with suppress(OSError):
            stored = file.read_bytes()
            checksum, contents = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(file, contents):
                stored_key, code = pickle.loads(contents)
                return code if stored_key == key else None
        return None

    def save(self, key: object, code: object) -> None:
        self._remove_stale()
        file, contents = self._file(key), serialize.dumps((key, code))
        file.write_bytes(_checksum(file, contents) + contents)

    def _file(self, key: object) -> Path:
        form = _short_hash(self._kernel, key, numba.config.BOUNDSCHECK)
        return self._folder / f"{self._this_version}.{form}.kernel"

    def _remove_stale(self) -> None:
        for pattern in (f"{self._any_version}.*.kernel", f"{self._module}.*.nb[ic]"):
            for file in self._folder.glob(pattern):
                if not file.name.startswith(self._this_version):
                    with suppress(OSError):
                        file.unlink()


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _checksum(file: Path, contents: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + contents).digest()


def _as_instruction(function: Callable[[int], int], emit: Callable[..., Any]) -> None:
    """Compile calls of the function, from one integer to another of its type, to what `emit` writes."""
    type_callable(function)(lambda _context: lambda bits: bits)
    lower_builtin(function, numba.types.Integer)(emit)


_as_instruction(popcount, lambda _context, builder, _signature, words: builder.ctpop(words[0]))
_as_instruction(
    lowest_bit,
    lambda context, builder, _signature, words: builder.cttz(
        words[0], context.get_constant(numba.boolean, 0)
    ),
)


def _word_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Every processor that Numba supports is little-endian, and can reach a word at any byte."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first_byte = builder.bitcast(array.data, context.get_value_type(numba.types.voidptr))
    word_pointer = context.get_value_type(numba.types.CPointer(numba.int64))
    return builder.bitcast(builder.gep(first_byte, [arguments[1]]), word_pointer)


def _load_word(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_word_address(context, builder, signature, arguments), align=1)


def _store_word(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _word_address(context, builder, signature, arguments), align=1)
    return context.get_dummy_value()


type_callable(word_at_byte)(lambda _context: lambda _words, _byte: numba.int64)
lower_builtin(word_at_byte, numba.types.Array, numba.int64)(_load_word)
type_callable(put_word_at_byte)(lambda _context: lambda _words, _byte, _word: numba.none)
lower_builtin(put_word_at_byte, numba.types.Array, numba.int64, numba.int64)(_store_word)


def _emit_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first_byte = builder.bitcast(array.data, cgutils.voidptr_t)
    address = builder.gep(first_byte, [builder.mul(arguments[1], builder.extract_value(array.strides, 0))])
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *3 * [cgutils.int32_t]])
    hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # To be read, kept near, and as data.
    builder.call(
        builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind), [address, *hints]
    )
    return context.get_dummy_value()


type_callable(prefetch)(lambda _context: lambda _array, _row: numba.none)
lower_builtin(prefetch, numba.types.Array, numba.int64)(_emit_prefetch)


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
