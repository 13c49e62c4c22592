"""runtime/compiler.py replaces private parts of Numba. These tests name the part, if a new Numba moves it."""

import inspect

import numba
import pytest
from numba.core import caching, event, serialize

from knightstour.runtime.compiler import dispatcher

MOVED = f"Numba {numba.__version__} has changed this: mend runtime/compiler.py, or lower the bound on Numba"


def double(number):
    return 2 * number


def test_a_dispatcher_asks_its_cache_and_the_cache_asks_its_files():
    calls = []

    class Files:
        def load(self, key):
            calls.append("load")

        def save(self, key, code):
            calls.append("save")
            assert serialize.dumps((key, code)), MOVED

    compiled, cache = numba.njit(double), caching.FunctionCache(double)
    assert hasattr(compiled, "_cache") and hasattr(cache, "_cache_file") and cache.cache_path, MOVED
    assert len(inspect.signature(cache.save_overload).parameters) == 2, MOVED
    assert len(inspect.signature(cache._load_overload).parameters) == 2, MOVED
    compiled._cache, cache._cache_file = cache, Files()
    assert compiled(21) == 42
    assert calls == ["load", "save"], MOVED


@pytest.mark.parametrize("option", ["_nrt", "forceinline", "no_cpython_wrapper", "no_cfunc_wrapper"])
def test_the_options_of_kernels_exist(option):
    assert hasattr(numba.njit(double).targetdescr.options, option), MOVED


def test_a_kernel_can_stand_in_for_a_dispatcher():
    class StandIn:
        _numba_type_ = dispatcher(double, {})._numba_type_

    assert isinstance(numba.typeof(StandIn()), numba.types.Dispatcher), MOVED


def test_compiling_is_announced():
    with event.install_recorder("numba:compile") as recorder:
        numba.njit(double)(1)
    assert recorder.buffer, MOVED
