"""Errors and argument checks shared by the whole suite."""

import sys
import traceback
from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

from parlour.study.paths import PACKAGE


class DataError(ValueError):
    """A file is damaged, of the wrong kind, or written by a newer release."""


def require_int(name: str, value: object, minimum: int = 0, maximum: int | None = None) -> int:
    """Return `value` as an int, or raise a ValueError that names the parameter."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= minimum and (maximum is None or number <= maximum):
            return number
    span = f"of at least {minimum:,}" if maximum is None else f"from {minimum:,} to {maximum:,}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def require_ints(values: Mapping[str, Any], **least: int) -> None:
    """`require_int` for several of the `values`, each given by name with its minimum."""
    for name, minimum in least.items():
        require_int(name, values[name], minimum)


def one_of(name: str, value: str, options: Collection[str]) -> str:
    """Return `value`, or raise a ValueError that names the parameter and its `options`."""
    if value not in tuple(options):
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {value!r}")
    return value


def shorten_refusals() -> None:
    """In a notebook, show an error that Parlour means as its message alone. `%tb` has the rest."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and not shell.custom_exceptions:
        shell.set_custom_exc((ValueError, TypeError, OSError, RuntimeError), _show_error)


def _show_error(shell: Any, kind: type, error: Exception, trace: Any, **_: Any) -> None:
    frames = traceback.extract_tb(trace)
    ours = [frame for frame in frames if frame.filename.startswith(str(PACKAGE))]
    raised = (
        frames[-1] in ours and str(frames[-1].line).startswith("raise ") and not error.__cause__
    )
    about_a_file = ours and getattr(error, "filename", None)
    meant = raised or about_a_file or kind.__module__.startswith("parlour.")
    shell.showtraceback((kind, error, trace), exception_only=meant, running_compiled_code=True)
