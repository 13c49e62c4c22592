"""Lanes: several words side by side, which a kernel works on at once with vector instructions.

They take the operators of integers. An integer beside them stands for itself in every lane, a comparison
gives -1 where it holds and 0 elsewhere, and a shift past the width gives 0. For use in kernels only.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numba.np.numpy_support import as_dtype

Lanes = Any
_INDEX = ir.IntType(32)


def word_type(bits: int) -> np.dtype[Any]:
    """The narrowest word that has so many bits. NumPy keeps one of more than 64 as plain bytes."""
    size = max(4, 2 ** (bits - 1).bit_length() // 8)
    return np.dtype(f"u{size}" if size <= 8 else f"S{size}")


def lane_count(word: np.dtype[Any]) -> int:
    return max(1, 64 // word.itemsize)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    def __init__(self, array: Any) -> None:
        word = as_dtype(array.dtype)
        self.bits, self.count = 8 * word.itemsize, lane_count(word)
        super().__init__(f"lanes of {self.bits} bits")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.IntType(kind.bits), kind.count))


def _compile_as(function: Any, count: int, emit: Callable[..., Any], result: Any = None) -> Any:
    """Compile calls of the function, with `count` arguments, to what `emit` writes.

    The first is lanes, or an array with lanes as its rows. Integers after lanes are spread over them.
    """

    def typer(first: Any) -> Any:
        if isinstance(first, _LanesType) or function in (load, store):
            return result or (first if isinstance(first, _LanesType) else _LanesType(first))
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(signature.args[0], _LanesType):
            return emit(builder, *(_spread(builder, value, values[0].type) for value in values))
        start = context.make_array(signature.args[0])(context, builder, values[0]).data
        rows = builder.bitcast(start, context.get_value_type(_LanesType(signature.args[0])).as_pointer())
        emitted = emit(builder, builder.gep(rows, [values[1]]), *values[2:])
        return context.get_dummy_value() if result is numba.none else emitted

    typers = [lambda a: typer(a), lambda a, _b: typer(a), lambda a, _b, _c: typer(a)]
    type_callable(function)(lambda _context: typers[count - 1])
    first = numba.types.Array if function in (load, store) else _LanesType
    lower_builtin(function, first, *[numba.types.Any] * (count - 1))(lower)


def _spread(builder: Any, value: Any, vector: Any) -> Any:
    if value.type == vector:
        return value
    resize = builder.trunc if value.type.width > vector.element.width else builder.sext
    alone = builder.insert_element(vector(None), resize(value, vector.element), _INDEX(0))
    return builder.shuffle_vector(alone, alone, ir.VectorType(_INDEX, vector.count)(None))


def _llvm(builder: Any, name: str, *values: Any) -> Any:
    vector = values[0].type
    kind = ir.FunctionType(vector, [value.type for value in values])
    name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _all(vector: Any, number: int) -> Any:
    return vector.type([number] * vector.type.count)


def _shift(name: str, builder: Any, words: Any, by: Any) -> Any:
    within = builder.icmp_unsigned("<", by, _all(by, by.type.element.width))
    return builder.select(within, getattr(builder, name)(words, by), words.type(None))


def _compare(sign: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.sext(builder.icmp_signed(sign, left, right), left.type)


def _top_bit(builder: Any, words: Any) -> Any:
    width = words.type.element.width
    if width > 32:
        return builder.sub(_all(words, width - 1), _llvm(builder, "ctlz", words, cgutils.false_bit))
    # AVX2 cannot count zeros, but a float's exponent tells as much. Bit 31 makes the float negative.
    floats = builder.bitcast(
        builder.sitofp(words, ir.VectorType(ir.FloatType(), words.type.count)), words.type
    )
    exponents = builder.sub(builder.lshr(floats, _all(words, 23)), _all(words, 127))
    return _llvm(builder, "smin", exponents, _all(words, 31))


def _which(builder: Any, words: Any) -> Any:
    flags = builder.icmp_signed("!=", words, words.type(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(words.type.count)), ir.IntType(64))


def _item(builder: Any, words: Any, lane: Any) -> Any:
    word = builder.extract_element(words, builder.trunc(builder.extract_element(lane, _INDEX(0)), _INDEX))
    return builder.zext(builder.trunc(word, _INDEX), ir.IntType(64))


def load(array: Any, row: int) -> Lanes:
    """One row of a contiguous array that is `lane_count` words wide."""


def store(array: Any, row: int, lanes: Lanes) -> None:
    """Write such a row."""


def where(condition: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """In each lane `then` if the condition is not 0, else `otherwise`."""


def least(lanes: Lanes, others: Lanes) -> Lanes:
    """The lesser in each lane."""


def top_bit(lanes: Lanes) -> Lanes:
    """The position of the highest set bit in each lane, or less than 0. The next bit must be clear."""


def bit_count(lanes: Lanes) -> Lanes:
    """How many bits are set in each lane."""


def which(lanes: Lanes) -> Any:
    """An integer with a bit for each lane that is not 0."""


def item(lanes: Lanes, lane: int) -> Any:
    """What one lane holds, as an integer. It must be less than 2**32."""


_compile_as(item, 2, _item, numba.int64)
_compile_as(load, 2, lambda builder, row: builder.load(row, align=1))
_compile_as(store, 3, lambda builder, row, lanes: builder.store(lanes, row, align=1), numba.none)
_compile_as(where, 3, lambda b, flags, *both: b.select(b.icmp_signed("!=", flags, flags.type(None)), *both))
_compile_as(least, 2, lambda builder, *both: _llvm(builder, "smin", *both))
_compile_as(top_bit, 1, _top_bit)
_compile_as(bit_count, 1, lambda builder, words: _llvm(builder, "ctpop", words))
_compile_as(which, 1, _which, numba.int64)
_compile_as(operator.invert, 1, ir.IRBuilder.not_)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<"}.items():
    _compile_as(getattr(operator, _name), 2, functools.partial(_compare, _sign))
for _name, _emit in {
    "and": ir.IRBuilder.and_,
    "or": ir.IRBuilder.or_,
    "add": ir.IRBuilder.add,
    "sub": ir.IRBuilder.sub,
    "lshift": functools.partial(_shift, "shl"),
    "rshift": functools.partial(_shift, "lshr"),
}.items():
    _compile_as(getattr(operator, f"__{_name}__"), 2, _emit)
    _compile_as(getattr(operator, f"__i{_name}__"), 2, _emit)
