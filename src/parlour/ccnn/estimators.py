"""Cascade-correlation as a scikit-learn regressor and classifier."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_array, column_or_1d

from parlour.ccnn.base import SHARED_DOCS, BaseCascade
from parlour.ccnn.outputs import Link, activate
from parlour.study.arrays import Floats


class CascadeCorrelationRegressor(MultiOutputMixin, RegressorMixin, BaseCascade):  # type: ignore[misc]
    __doc__ = f"""Fahlman and Lebiere's cascade-correlation network, for regression.

    Tanh units are added one at a time. Each reads the inputs and all earlier units, and is frozen
    once installed. The outputs are linear, and the loss is the mean squared error.
    {SHARED_DOCS}"""

    def predict(self, X: ArrayLike) -> Floats:
        """Predict y."""
        return self._shaped(self._scores(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[Floats]:
        """Yield the predictions with no hidden unit, with one, and so on up to `n_hidden_`."""
        return map(self._shaped, self._staged_scores(X))

    def _shaped(self, scores: Floats) -> Floats:
        return scores[:, 0] if self._target_ndim == 1 else scores

    def _targets(self, y: NDArray[Any], reset: bool) -> Floats:
        targets: Floats = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        if reset:
            self._target_ndim = targets.ndim
        return targets.reshape(len(targets), -1)

    def _link(self) -> Link:
        return "identity"


class CascadeCorrelationClassifier(ClassifierMixin, BaseCascade):  # type: ignore[misc]
    __doc__ = f"""Fahlman and Lebiere's cascade-correlation network, for classification.

    Tanh units are added one at a time. Each reads the inputs and all earlier units, and is frozen
    once installed. Two classes share a logistic output, more get a softmax, and a matrix of 0s
    and 1s gets a logistic output for each label. The loss is the log loss.
    {SHARED_DOCS}    classes_ : array
        The class labels; for a matrix of labels, its column numbers.
    """

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the likeliest class of each row."""
        return self._labels(self._scores(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Predict the chance of each class in `classes_`."""
        return self._chances(self._scores(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """Yield the predictions with no hidden unit, with one, and so on up to `n_hidden_`."""
        return map(self._labels, self._staged_scores(X))

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """Yield the chances with no hidden unit, with one, and so on up to `n_hidden_`."""
        return map(self._chances, self._staged_scores(X))

    def _chances(self, scores: Floats) -> Floats:
        chances = activate(scores, self._link(), axis=1)
        return np.hstack([1 - chances, chances]) if self._is_binary() else chances

    def _labels(self, scores: Floats) -> NDArray[Any]:
        if self._target_ndim == 2:
            return (scores > 0).astype(int)
        return np.asarray(self.classes_[self._chances(scores).argmax(axis=1)])

    def _targets(self, y: Any, reset: bool) -> Floats:
        check_classification_targets(y)
        if type_of_target(y) == "multilabel-indicator":
            labels = np.asarray(y.toarray() if issparse(y) else y, dtype=np.float64)
            if not np.isin(labels, (0, 1)).all():
                raise ValueError("a matrix of labels must hold only 0s and 1s")
            if reset:
                self._target_ndim, self.classes_ = 2, np.arange(labels.shape[1])
            return labels
        y = column_or_1d(y, warn=True)
        if reset:
            self._target_ndim, self.classes_ = 1, np.unique(y)
        elif unseen := np.setdiff1d(y, self.classes_).tolist():
            raise ValueError(f"y_val has classes that y lacks: {unseen}")
        columns = self.classes_[1:] if self._is_binary() else self.classes_
        return np.asarray(y[:, None] == columns, dtype=np.float64)

    def _is_binary(self) -> bool:
        return self._target_ndim == 1 and len(self.classes_) == 2

    def _link(self) -> Link:
        return "logistic" if self._is_binary() or self._target_ndim == 2 else "softmax"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
