"""Which ideas matter, and how accuracy grows with data: small runs judged on validation deals.

They need JAX and minutes of training, so their results are stored for the notebook to read.
"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from parlour.bridge.predictor.deal_split import Split
from parlour.bridge.predictor.recipe import Recipe
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.trick_prediction.accuracy import hits, over_deals
from parlour.study.arrays import Floats
from parlour.study.files import json_text, load_json, write_atomically
from parlour.study.paths import DATA, StrPath

SHIPPED_STUDIES = DATA / "predictor_studies.json"
SMALL = Recipe(width=64, depth=3, epochs=8, weight_decay=0.2, batch_size=64, n_endings=0)
SEEDS = (0, 1)
STUDY_DEALS = 5_000
CURVE_DEALS = (625, 1_250, 2_500, STUDY_DEALS)
VARIANTS: dict[str, dict[str, Any]] = {
    "No suit reader": {"n_suits": 0},
    "No weights shared between seats": {"share_seats": False},
    "No mixing blocks": {"depth": 0},
    "Squared error, not ordinal": {"ordinal": False},
    "AdamW, not Muon": {"muon": False, "rate": 0.003},
}
_KIND = "predictor studies"


def run_studies(split: Split, path: StrPath) -> Path:
    """Save the scores of the short recipe on more and more deals, and with each idea removed."""
    from parlour.bridge.predictor.training import train_predictor

    def predictions(n: int, **changes: Any) -> Floats:
        recipes = (replace(SMALL, seed=seed, **changes) for seed in SEEDS)
        trained = (train_predictor(split.train[:n], split.validation, r) for r in recipes)
        return np.stack([predictor.predict(split.validation) for predictor in trained])

    by_size = {n: predictions(n) for n in CURVE_DEALS if n <= len(split.train)}
    variants = {name: predictions(STUDY_DEALS, **changes) for name, changes in VARIANTS.items()}
    curve, ideas = [], []
    for kind in KINDS:
        exact = {
            key: hits(tables, split.validation, kind)
            for key, tables in (by_size | variants).items()
        }
        for n in by_size:
            curve.append({"contracts": kind, "deals": n, **over_deals(exact[n]).columns("exact")})
        for name in variants:
            change = over_deals(exact[name] - exact[STUDY_DEALS])
            ideas.append({"contracts": kind, "variant": name, **change.columns("change")})
    method = {"recipe": asdict(SMALL), "seeds": SEEDS, "deals": STUDY_DEALS}
    return write_atomically(path, json_text(_KIND, 1, method | {"curve": curve, "ideas": ideas}))


def load_studies(
    path: StrPath = SHIPPED_STUDIES,
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The learning curve, the cost of removing each idea, and the method behind both."""
    document = load_json(path, _KIND, 1)
    return pd.DataFrame(document.pop("curve")), pd.DataFrame(document.pop("ideas")), document
