"""How this package compiles its loops."""

from typing import Any

from numba import njit

# Without numba's runtime a kernel cannot allocate, but neither does it count references to every
# array at every call, which would take longer than the work itself.
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
kernel = njit(**_OPTIONS)
inlined = njit(**_OPTIONS, forceinline=True)
