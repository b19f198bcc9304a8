"""Turning a notebook parameter, however it arrived, into its declared type."""

import math
from contextlib import suppress
from numbers import Integral, Real
from os import PathLike, fspath
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import yaml

SCALARS = {"int": int, "float": float, "bool": bool, "str": str, "None": NoneType}
_WORDS = {"true": True, "yes": True, "false": False, "no": False}


class ParameterError(ValueError):
    """A notebook parameter is unknown, or its value has the wrong type."""


def is_supported(kind: Any) -> bool:
    """Whether `kind` is a scalar type, or a list or union of supported types."""
    if get_origin(kind) in (list, Union, UnionType):
        return all(map(is_supported, get_args(kind)))
    return kind in SCALARS.values()


def convert(name: str, value: object, kind: Any) -> Any:
    """`value` as a `kind`. Text is parsed, since command lines and YAML deliver little else."""
    try:
        return _convert(value, kind)
    except (ValueError, yaml.YAMLError):
        raise ParameterError(f"parameter {name} must be {describe(kind)}, not {value!r}") from None


def describe(kind: Any) -> str:
    """The type as a notebook would spell it."""
    return kind.__name__ if kind in SCALARS.values() else str(kind).replace("typing.", "")


def _convert(value: object, kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        if NoneType in get_args(kind) and str(value).lower() in ("", "none", "null"):
            return None
        for part in get_args(kind):
            with suppress(ValueError):
                return _convert(value, part)
        raise ValueError
    if get_origin(kind) is list:
        return [_convert(item, get_args(kind)[0]) for item in _items(value)]
    if kind is str and isinstance(value, str | PathLike):
        return fspath(value)
    if isinstance(value, str):
        value = _WORDS.get(value.lower(), value) if kind is bool else _number(value)
    if isinstance(value, bool) or value is None:
        if isinstance(value, kind) and kind is not int:
            return value
    elif kind is int and isinstance(value, Integral):
        return int(value)
    elif isinstance(value, Real) and math.isfinite(value):
        if kind is float:
            return float(value)
        if kind is int and float(value).is_integer():
            return int(float(value))
        if kind is str:  # papermill reads a folder named 2024 as a number
            return str(value)
    raise ValueError


def _number(text: str) -> float:
    try:
        return int(text)
    except ValueError:
        return float(text)


def _items(value: object) -> list[object]:
    if isinstance(value, str):
        text = value.strip()
        inner = text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text
        return list(yaml.load(f"[{inner}]", Loader=yaml.BaseLoader))  # leaves every item as text
    return list(value) if isinstance(value, list | tuple | range) else [value]
