import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from parlour.ccnn import CascadeCorrelationClassifier as Classifier
from parlour.ccnn import CascadeCorrelationRegressor as Regressor
from parlour.study.errors import DataError
from parlour.study.files import load_arrays, save_arrays


@pytest.mark.parametrize(
    ("kind", "units", "target"),
    [
        (Regressor, 0, lambda y: y),
        (Regressor, np.int64(3), lambda y: np.column_stack([y, -y])),
        (Classifier, 3, lambda y: pd.Series(np.where(y > 0, "up", "down"), dtype=object)),
        (Classifier, 3, lambda y: np.column_stack([y > 0, y > 1])),
    ],
)
def test_a_loaded_model_is_the_saved_one(tmp_path, curved, kind, units, target):
    X = pd.DataFrame(curved[0], columns=["a", "b", "c"])
    saved = kind(units, n_candidates=2).fit(X, target(curved[1]))
    loaded = kind.load(saved.save(tmp_path / "model.npz"))
    assert vars(loaded).keys() == vars(saved).keys()
    assert loaded.get_params() == saved.get_params()
    np.testing.assert_array_equal(list(loaded.staged_predict(X)), list(saved.staged_predict(X)))
    np.testing.assert_array_equal(loaded.history_, saved.history_)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(X[["b", "a", "c"]])


def test_wrong_and_damaged_files_are_refused(tmp_path, curved):
    path = Regressor(1, random_state=np.random.default_rng(0)).fit(*curved).save(tmp_path / "m.npz")
    with pytest.raises(DataError, match=r"m\.npz: holds 'cascade regressor'"):
        Classifier.load(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(DataError, match=r"m\.npz: damaged"):
        Regressor.load(path)


def test_an_unfitted_model_is_not_saved(tmp_path):
    with pytest.raises(NotFittedError):
        Regressor().save(tmp_path / "model.npz")


def test_a_file_of_version_1_loads_and_grows_on(tmp_path, curved):
    saved = Regressor(2, early_stopping=False).fit(*curved)
    arrays, meta = load_arrays(saved.save(tmp_path / "new.npz"), "cascade regressor", 2)
    del meta["parameters"]["warm_start"]
    loaded = Regressor.load(save_arrays(tmp_path / "old.npz", "cascade regressor", 1, arrays, meta))
    assert loaded.get_params() == saved.get_params()
    loaded.set_params(warm_start=True, max_hidden=3).fit(*curved)
    assert (loaded.network_.hidden[:2, :-1] == saved.network_.hidden).all()
