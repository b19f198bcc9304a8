"""The saved form of a fitted estimator: arrays, and its parameters as JSON."""

from pathlib import Path
from typing import Any

import numpy as np

from parlour.ccnn.cascade import Network
from parlour.study.errors import DataError
from parlour.study.files import load_arrays, save_arrays
from parlour.study.paths import StrPath

_VERSION = 2  # version 1 lacks the parameter warm_start
_WEIGHTS = ("mean", "scale", "hidden", "outputs")
_CURVES = ("loss_curve_", "validation_curve_", "history_")


def save(estimator: Any, path: StrPath) -> Path:
    """Write a fitted estimator."""
    arrays = {name: getattr(estimator.network_, name) for name in _WEIGHTS}
    arrays |= {name: getattr(estimator, name) for name in _CURVES}
    for name in ("classes_", "feature_names_in_"):
        if (labels := getattr(estimator, name, None)) is not None:
            arrays[name] = np.array(labels.tolist()) if labels.dtype == object else labels
    parameters = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in estimator.get_params().items()
    }
    if not isinstance(parameters["random_state"], int):
        parameters["random_state"] = None  # a generator's state has moved on since the fit
    meta = {"parameters": parameters, "target_ndim": estimator._target_ndim}
    meta["seed"] = estimator._seed  # of the validation split, which a warm start keeps
    return save_arrays(path, _kind(estimator), _VERSION, arrays, meta)


def restore(estimator: Any, path: StrPath) -> Any:
    """Give a new estimator the parameters and the fitted state in a file."""
    arrays, meta = load_arrays(path, _kind(estimator), _VERSION)
    try:
        estimator.set_params(**meta["parameters"])
        estimator._target_ndim, estimator._seed = meta["target_ndim"], meta.get("seed")
        estimator.network_ = Network(*(arrays[name] for name in _WEIGHTS))
        for name in _CURVES:
            setattr(estimator, name, arrays[name])
        if _kind(estimator) == "cascade classifier":
            estimator.classes_ = arrays["classes_"]
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"{path}: damaged ({error})") from None
    if "feature_names_in_" in arrays:
        estimator.feature_names_in_ = arrays["feature_names_in_"].astype(object)
    estimator.n_features_in_ = len(estimator.network_.mean)
    estimator.n_hidden_ = len(estimator.network_.hidden)
    return estimator


def _kind(estimator: Any) -> str:
    return f"cascade {estimator.__sklearn_tags__().estimator_type}"
