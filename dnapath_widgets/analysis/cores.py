"""The cores that a run may use."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def usable_cores() -> int:
    """Count cores by affinity and container quota."""
    from joblib import cpu_count

    return cpu_count()


def single_threaded_blas() -> AbstractContextManager[object]:
    """Keep BLAS from starting threads inside the run's own."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy's own BLAS must be loaded to be found.

    return ThreadpoolController()
