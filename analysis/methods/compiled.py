"""How loops that NumPy cannot do fast are compiled.

numba caches a kernel with those that it calls, but looks only at the caller's file for changes:
after editing a kernel, touch the files that call it.
"""

import numba

# Sums may be reordered, which lets them use vector instructions; NaN keeps its meaning.
compiled = numba.njit(
    nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)
