"""Fitting every model on an archive of played boards, and the record of how each one did."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from parlour.bridge.board import Board
from parlour.bridge.formats import read_boards
from parlour.bridge.lead.declarer_view import View, usable
from parlour.bridge.lead.leading_rules import fit_mixture
from parlour.bridge.lead.learned.board_split import Split, fingerprint, split_by_deal
from parlour.bridge.lead.learned.lead_model import AGAINST, SHIPPED_MODEL, LeadModel
from parlour.bridge.lead.learned.lead_scores import (
    SUMMARY,
    Score,
    contenders,
    impossible_leads,
    score_models,
    score_table,
)
from parlour.bridge.lead.systems import SYSTEMS, leading_system
from parlour.study.errors import DataError, require_int
from parlour.study.files import json_text, load_json, write_atomically
from parlour.study.paths import StrPath
from parlour.study.stats import Interval

EPOCHS = 16
MIN_DEALS = 5  # in each of the three parts
_KIND, _FORMAT = "lead figures", 2


@dataclass(frozen=True)
class HeldOutFigures:
    """Every model's score on an archive's test deals. It is stored beside the weights."""

    model_checksum: str
    boards: dict[str, int]
    deals: dict[str, int]
    settings: dict[str, int]
    scores: dict[str, Score]
    impossible: dict[str, Interval] = field(default_factory=dict)  # early records lack it

    @classmethod
    def load(cls, weights: StrPath = SHIPPED_MODEL) -> Self:
        """Read the figures that belong to a weights file; by default, the shipped one."""
        path = Path(weights).with_suffix(".json")
        document = load_json(path, _KIND, _FORMAT)
        try:
            scores = {name: Score.from_json(record) for name, record in document["scores"].items()}
            facts = {
                key: document[key] for key in ("model_checksum", "boards", "deals", "settings")
            }
            shares = {name: Interval(*v) for name, v in document.get("impossible", {}).items()}
            return cls(**facts, scores=scores, impossible=shares)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DataError(f"{path}: damaged ({error})") from None


def refit(
    archive: StrPath,
    weights: StrPath = SHIPPED_MODEL,
    epochs: int = EPOCHS,
    seed: int = 0,
    log: Callable[[str], object] = print,
) -> HeldOutFigures:
    """Fit the learned model and the mixtures on an archive, and score them on deals held out.

    Parameters
    ----------
    archive
        Any file or folder that `read_boards` reads. Boards with no opening lead are left out.
    weights
        The ``.npz`` file to write. The figures go beside it, as ``.json``.
    epochs
        Passes over the boards, for each network. It keeps its best on a few deals set aside.
    seed
        Seeds the fitting. The split depends on the deals alone.
    log
        Receives progress and the table of figures, a line at a time.
    """
    require_int("epochs", epochs, 1)
    require_int("seed", seed)
    if Path(weights).suffix != ".npz":
        raise ValueError(f"weights must name an .npz file, not {weights}")
    if not (find_spec("jax") and find_spec("optax")):
        raise ValueError("fitting needs JAX and Optax: install Parlour's `train` extra")
    split = _read_split(archive, log)
    fit_model([*split.train, *split.validation], epochs, seed, log).save(weights)
    return _record(weights, split, {"epochs": epochs, "seed": seed}, log)


def rescore(
    archive: StrPath, weights: StrPath = SHIPPED_MODEL, log: Callable[[str], object] = print
) -> HeldOutFigures:
    """Write a fitted model's figures again, from the archive's test deals."""
    settings = HeldOutFigures.load(weights).settings
    return _record(weights, _read_split(archive, log), settings, log)


def _read_split(archive: StrPath, log: Callable[[str], object]) -> Split:
    split = split_by_deal(filter(usable, read_boards(archive)))
    boards, deals = _sizes(split)
    if min(deals.values()) < MIN_DEALS:
        raise DataError(
            f"{archive}: too few deals with a contract and an opening lead ({sum(deals.values())}) "
            f"to leave {MIN_DEALS} each for validation and test; a good fit takes thousands"
        )
    log("; ".join(f"{part}: {boards[part]:,} boards of {deals[part]:,} deals" for part in boards))
    return split


def _sizes(split: Split) -> tuple[dict[str, int], dict[str, int]]:
    """The number of boards in each part, and of deals."""
    parts = split._asdict().items()
    return {p: len(boards) for p, boards in parts}, {p: len(_fingerprints(b)) for p, b in parts}


def _record(
    weights: StrPath, split: Split, settings: dict[str, int], log: Callable[[str], object]
) -> HeldOutFigures:
    model, path = LeadModel.load(weights), Path(weights).with_suffix(".json")
    scores = score_models(contenders(model), split.test, settings["seed"])
    boards, deals = _sizes(split)
    shares = impossible_leads(split.test)
    figures = HeldOutFigures(model.checksum, boards, deals, settings, scores, shares)
    write_atomically(path, json_text(_KIND, _FORMAT, _rounded(asdict(figures))))
    table = score_table({"test deals": scores})[SUMMARY].round(4)
    log(f"Log loss for each hidden card, and calibration\n{table.to_string()}")
    log(f"The weights are in {weights}, and these figures in {path}")
    return HeldOutFigures.load(weights)


def fit_model(
    train: Sequence[Board], epochs: int, seed: int, log: Callable[[str], object]
) -> LeadModel:
    """Fit the networks and the mixtures on `train`."""
    from parlour.bridge.lead.learned.lead_training import fit_networks  # loads JAX and numba

    parameters = fit_networks(train, epochs, seed, log)
    systems, deviations = {}, {}
    for notrump, against in zip((False, True), AGAINST, strict=True):
        leads = observed_leads(train, notrump=notrump) or observed_leads(train, notrump=not notrump)
        rules = {name: leading_system(name, notrump=notrump) for name in SYSTEMS}
        mixture = fit_mixture(list(rules.values()), leads)
        standard = fit_mixture([rules["standard"]], leads)
        systems[against] = dict(zip(rules, mixture.weights, strict=True))
        deviations[against] = {"mixture": mixture.deviation, "standard": standard.deviation}
    return LeadModel(parameters, systems, deviations, _fingerprints(train))


def observed_leads(boards: Sequence[Board], *, notrump: bool) -> list[tuple[str, str]]:
    """The holding and the rank led from it, on the boards in no-trump or on those in a suit."""
    views = ((board.deal, View.of(board)) for board in boards)
    return [
        (deal.holding(view.seat.left, view.lead.suit), str(view.lead)[1])
        for deal, view in views
        if view.notrump == notrump
    ]


def _fingerprints(boards: Sequence[Board]) -> frozenset[int]:
    return frozenset(fingerprint(board.deal) for board in boards)


def _rounded(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _rounded(value) for key, value in content.items()}
    if isinstance(content, tuple):
        return [_rounded(value) for value in content]
    return round(content, 6) + 0.0 if isinstance(content, float) else content
