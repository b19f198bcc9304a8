"""How the engine is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of a structured array. Compiled code passes it as a bare pointer and knows the
# shapes of its fields, so it is much cheaper than separate arrays in a recursive search.
Record = Any

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:8]


def inlined(function: Function) -> Function:
    """A helper that is compiled into each kernel that calls it."""
    decorate: Any = register_jitable
    return cast(Function, decorate(forceinline=True, error_model="numpy")(function))


def kernel(function: Function) -> Function:
    """An entry point, compiled on first use and cached on disk.

    A recursive kernel must call itself with exactly the types that it was called with (so no
    literal arguments), or numba's cache loses the link between the two versions and crashes.
    """
    # Numba watches only the kernel's own file. Its cache is keyed by name, so this makes a
    # change to a shared helper count too.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))
