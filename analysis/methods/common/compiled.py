"""How loops that NumPy cannot do fast are compiled, and shared among the cores.

numba caches a kernel with those that it calls, but looks only at the caller's file for changes:
after editing a kernel, touch the files that call it.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numba

TASKS_AT_ONCE = 4  # however many cores there are, since each task holds its own working memory

# Sums may be reordered, which lets them use vector instructions; NaN keeps its meaning.
compiled = numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
# With sums in the order written, so that equal inputs give equal results wherever they stand.
in_order = numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})


@contextmanager
def threads(most: int = 1_024) -> Iterator[ThreadPoolExecutor]:
    """A pool that ends with its computation, so that no fork ever inherits one."""
    cores = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    with ThreadPoolExecutor(min(cores, most)) as pool:
        yield pool


def in_threads[A, B](work: Callable[[A], B], tasks: Iterable[A], worth_it: bool = True) -> Iterator[B]:
    """`map`, on the cores. Small tasks are not worth it: they only queue for the interpreter."""
    with threads(TASKS_AT_ONCE) as pool:
        yield from (pool.map if worth_it else map)(work, tasks)
