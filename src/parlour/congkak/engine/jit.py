"""How the engine is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of a structured array. Compiled code passes it as a bare pointer and knows the
# shapes of its fields, so it is much cheaper than separate arrays in a recursive search.
Record = Any

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:8]


@intrinsic
def _handle_signals(context: Any) -> Any:
    """Run Python's pending signal handlers, and leave the kernel if one raises (Ctrl-C)."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        python, shape = context.get_python_api(builder), ir.FunctionType(cgutils.int32_t, [])
        check = cgutils.get_or_insert_function(builder.module, shape, "PyErr_CheckSignals")  # type: ignore[no-untyped-call]
        lock = python.gil_ensure()
        raised = builder.trunc(builder.call(check, []), cgutils.bool_t)
        python.gil_release(lock)
        with builder.if_then(raised, likely=False):
            context.call_conv.return_exc(builder)

    return numba.void(), generate


handle_signals: Any = _handle_signals


def _options(function: Callable[..., Any]) -> dict[str, Any]:
    # The engine allocates nothing, and its searches are a tenth faster without reference counts.
    allocates = not function.__module__.startswith(__package__)
    return {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": allocates}


def inlined(function: Function) -> Function:
    """A helper that is compiled into each kernel that calls it."""
    decorate: Any = register_jitable
    return cast(Function, decorate(forceinline=True, **_options(function))(function))


def kernel(function: Function) -> Function:
    """An entry point, compiled on first use and cached on disk.

    A recursive kernel must call itself with exactly the types that it was called with (so no
    literal arguments), or numba's cache loses the link between the two versions and crashes.
    """
    # Numba watches only the kernel's own file. Its cache is keyed by name, so this makes a
    # change to a shared helper count too.
    function.__qualname__ += f"_{_DIGEST}"
    options: Any = _options(function) | {"nogil": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(**options)(function))
