"""What `python -m parlour train` does."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from parlour.bridge.dataset import load_solved_deals
from parlour.bridge.predictor.deal_split import split_deals
from parlour.bridge.predictor.recipe import Recipe
from parlour.experiments.trick_prediction.accuracy import accuracy_table
from parlour.experiments.trick_prediction.studies import SHIPPED_STUDIES, run_studies


def retrain(out: Path, deals: str | None, settings: Mapping[str, str], studies: bool) -> None:
    """Train a predictor by the recipe with these settings, save it, and print its scores."""
    recipe = Recipe.from_settings(settings)
    if not (find_spec("jax") and find_spec("optax")):
        raise ValueError("training needs JAX and Optax: install Parlour's `train` extra")
    from parlour.bridge.predictor.training import train_predictor

    split = split_deals(load_solved_deals(deals))
    predictor = train_predictor(split.train, split.validation, recipe)
    print(f"Saved {predictor.save(out)}, trained on {len(split.train):,} deals")
    scores = accuracy_table({"validation": predictor.predict(split.validation)}, split.validation)
    print(scores.droplevel("model")[["exact", "within 1", "RMSE"]].round(4), "(validation deals)")
    if studies:
        print(f"Saved {run_studies(split, out.with_name(SHIPPED_STUDIES.name))}")
