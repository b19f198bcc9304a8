"""Fitting every model on an archive of played boards, and the record of how each one did."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.formats import read_boards
from parlour.bridge.lead.declarer_view import View, usable
from parlour.bridge.lead.leading_rules import fit_mixture
from parlour.bridge.lead.learned.board_split import fingerprint, split_by_deal
from parlour.bridge.lead.learned.lead_model import AGAINST, SHIPPED_MODEL, LeadModel
from parlour.bridge.lead.learned.lead_scores import Score, contenders, score_models
from parlour.bridge.lead.systems import SYSTEMS, leading_system
from parlour.study.errors import DataError, require_int
from parlour.study.files import json_text, load_json, write_atomically
from parlour.study.paths import StrPath

EPOCHS = 16
MEMBERS = 3  # networks, whose scores are averaged
_FOLDS = 25  # each network is stopped on one of these, and fitted on the rest
MIN_DEALS = 5  # in each of the three parts
_KIND = "lead figures"
_COLUMNS = {
    "led_suit": "Led suit",
    "other_suits": "Other suits",
    "calibration_error": "Calibration error",
    "certain_and_wrong": "Certain and wrong",
}


@dataclass(frozen=True)
class HeldOutFigures:
    """Every model's score on an archive's test deals. It is stored beside the weights."""

    model_checksum: str
    boards: dict[str, int]
    deals: dict[str, int]
    settings: dict[str, int]
    scores: dict[str, Score]

    @classmethod
    def load(cls, weights: StrPath = SHIPPED_MODEL) -> Self:
        """Read the figures that belong to a weights file; by default, the shipped one."""
        path = figures_path(weights)
        document = load_json(path, _KIND, 1)
        try:
            scores = {name: Score.from_json(record) for name, record in document["scores"].items()}
            facts = {
                key: document[key] for key in ("model_checksum", "boards", "deals", "settings")
            }
            return cls(**facts, scores=scores)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DataError(f"{path}: damaged ({error})") from None

    def markdown(self) -> str:
        """The table of docs/leads.md."""
        rows = [["Model", *_COLUMNS.values()], ["---"] * (len(_COLUMNS) + 1)]
        for name, score in self.scores.items():
            formats = {key: ".1%" if key == "certain_and_wrong" else ".3f" for key in _COLUMNS}
            rows.append([name, *(format(getattr(score, k), spec) for k, spec in formats.items())])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def figures_path(weights: StrPath) -> Path:
    return Path(weights).with_suffix(".json")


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
    split = split_by_deal(filter(usable, read_boards(archive)))
    boards = {part: len(members) for part, members in split._asdict().items()}
    deals = {part: len(_fingerprints(members)) for part, members in split._asdict().items()}
    if min(deals.values()) < MIN_DEALS:
        raise DataError(
            f"{archive}: too few deals with a contract and an opening lead ({sum(deals.values())}) "
            f"to leave {MIN_DEALS} each for validation and test; a good fit takes thousands"
        )
    log("; ".join(f"{part}: {boards[part]:,} boards of {deals[part]:,} deals" for part in boards))
    model = fit_model([*split.train, *split.validation], epochs, seed, log)
    scores = score_models(contenders(model), split.test, seed)
    figures = HeldOutFigures(
        model.checksum, boards, deals, {"epochs": epochs, "seed": seed}, scores
    )
    model.save(weights)
    write_atomically(figures_path(weights), json_text(_KIND, 1, _rounded(asdict(figures))))
    figures = HeldOutFigures.load(weights)
    log(f"Test deals: log loss for each hidden card, with 95% intervals\n{figures.markdown()}")
    log(f"Wrote {weights} and {figures_path(weights)}")
    return figures


def fit_model(
    train: Sequence[Board],
    epochs: int,
    seed: int,
    log: Callable[[str], object],
) -> LeadModel:
    """Fit the networks and the mixtures on `train`."""
    from parlour.bridge.lead.learned.lead_training import Examples, fit_network  # loads numba

    examples, other_seats = Examples.of(train), Examples.from_other_seats(train)
    folds = np.unique([fingerprint(board.deal) for board in train], return_inverse=True)[1] % _FOLDS
    members = []
    for member in range(MEMBERS):
        log(f"Network {member + 1} of {MEMBERS}")
        fitted = folds != member
        members.append(
            fit_network(
                examples.take(np.flatnonzero(fitted)),
                other_seats.take(np.flatnonzero(fitted.repeat(3))),
                examples.take(np.flatnonzero(~fitted)),
                epochs,
                [seed, member],
                log,
            )
        )
    # Score the weights as they will be stored.
    parameters = {
        name: np.array([member[name] for member in members], np.float16).astype(np.float32)
        for name in members[0]
    }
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
