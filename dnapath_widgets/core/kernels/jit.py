"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba.extending

Function = TypeVar("Function", bound=Callable[..., object])

_compile: Any = numba.njit
instruction: Callable[[Any], Any] = numba.extending.intrinsic
"""Declares a function that emits machine code. Kernels call it without its first argument."""


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk.

    Kernels release the interpreter lock and run under one ordinary thread pool: numba's own
    parallel layer can abort the process when it is entered from a background thread.
    """
    return _compile(function, nogil=True, cache=True, error_model="numpy")


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compile(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
