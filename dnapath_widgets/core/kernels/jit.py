"""How kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numba.extending
from numba.core.caching import FunctionCache
from numba.core.codegen import get_host_cpu_features

Function = TypeVar("Function", bound=Callable[..., object])

# Numba can be told to compile for another processor than this one, as it is on Binder.
_TARGET = numba.config.CPU_FEATURES  # type: ignore[attr-defined]
HAS_AVX512 = "+avx512f" in (get_host_cpu_features() if _TARGET is None else _TARGET)

_SOURCE_DIGEST = sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:8]
_STEP = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_compile: Any = numba.njit
instruction: Callable[[Any], Any] = numba.extending.intrinsic
"""Declares a function that emits machine code. Kernels call it without its first argument."""


class _Cache(FunctionCache):
    """Machine code on disk. A file that cannot be read or written only costs a compilation."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # It unpickles the index too, and the disk may be full.
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk.

    Kernels release the interpreter lock and run under one ordinary thread pool: numba's own
    parallel layer can abort the process when it is entered from a background thread.
    """
    # Numba names its cache after the function and checks only that one file. With the digest
    # in the name, an upgrade that changes only a step cannot leave old machine code in use.
    # The last digit keeps the two layouts apart where the tests compile both for one processor.
    function.__qualname__ += f"_{_SOURCE_DIGEST}{HAS_AVX512:d}"
    compiled = _compile(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
        compiled._cache = _Cache(function)
    return compiled


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compile(function, **_STEP)


def inlined(function: Function) -> Function:
    """Compile a step into each of its callers, so that its arguments stay in registers."""
    return _compile(function, forceinline=True, **_STEP)
