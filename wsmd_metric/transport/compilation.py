"""How the solver's functions are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def inner_loop(function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no reference counts."""
    return cast(Function, numba.njit(function, _nrt=False, forceinline=True, error_model="numpy"))


def plain_too(function: Function) -> Function:
    """An inner loop that stays a Python function to callers that are not compiled."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True)(function))


def is_compiled(function: Any) -> bool:
    """Whether calling an entry point needs no wait: its code is in memory, or cached on disk."""
    if function.signatures:
        return True
    folder = function.stats.cache_path
    return bool(folder) and any(Path(folder).glob(f"*{function.py_func.__qualname__}*.nbc"))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls: it frees the GIL and is cached on disk."""
    # Numba watches only the function's own file, so the cache's name covers its callees too.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:8]
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # no writable cache folder: compile in each process
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))
