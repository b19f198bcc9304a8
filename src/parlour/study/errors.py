"""Errors and argument checks shared by the whole suite."""

from numbers import Integral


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
