import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from parlour.ccnn import CascadeCorrelationRegressor
from parlour.experiments.ccnn_training import beside_layered_net, compare_models


def test_work_counts_weights_epochs_and_rows_and_only_the_net_changes_its_hidden_weights():
    cascade = CascadeCorrelationRegressor(2, solver="momentum", early_stopping=False, max_epochs=5)
    table = compare_models({"C": cascade}, "C", n_train=50, n_test=10, keep_runs=True, n_jobs=1)
    net = MLPRegressor(hidden_layer_sizes=(25,), activation="tanh", solver="sgd", max_iter=4)
    trial = beside_layered_net(table["run"][:, "C"], net, seed=0, n_jobs=1)["no-trump"][0]
    assert trial.cascade["work"].iloc[-1] == 200 * 5 * (53 + 54 + 55 + 8 * (53 + 54))
    assert trial.net["work"].iloc[-1] == 200 * 4 * (53 * 25 + 26)
    assert trial.changed == {"cascade": 0, "net": pytest.approx(1, abs=0.01)}
    assert trial.costs("epoch")[0] == 4
    assert np.isnan(trial._replace(net=trial.net.assign(RMSE=0)).costs("work")[1])
