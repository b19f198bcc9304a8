"""Everything fitted on real leads: the network, and the mixtures of leading systems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np

from parlour.bridge.deal import Deal
from parlour.bridge.lead.declarer_play import Choice
from parlour.bridge.lead.declarer_view import View
from parlour.bridge.lead.distribution import HandDistribution
from parlour.bridge.lead.holdings import LENGTH, POINTS, hand_points, subsets, subsets_with
from parlour.bridge.lead.leading_rules import Mixture
from parlour.bridge.lead.learned import play_model
from parlour.bridge.lead.learned.board_split import fingerprint
from parlour.bridge.lead.learned.features import encode, suit_order
from parlour.bridge.lead.learned.lead_net import NOT_LED, forward, point_basis, trait_table
from parlour.bridge.lead.systems import leading_system
from parlour.study.arrays import Floats, Weights
from parlour.study.errors import DataError
from parlour.study.files import array_checksum, load_arrays, save_arrays
from parlour.study.paths import DATA, StrPath

SHIPPED_MODEL = DATA / "lead_model.npz"
FORMAT = 1
_KIND = "lead model"
_BATCH = 256
AGAINST = ("suit", "notrump")


@dataclass(frozen=True, eq=False)
class LeadModel:
    """A fitted model of opening leads. Pass one to `infer_lead` as `model`.

    Attributes
    ----------
    parameters : dict
        The weights of several networks of one shape, stacked along each array's first axis.
    systems : dict
        For ``"suit"`` and ``"notrump"``: each system's share of the leads that follow a system.
    deviations : dict
        For the same two: the chance of deviation from the ``"mixture"`` of those systems, and
        from ``"standard"`` alone.
    seen : frozenset of int
        A hash of each deal that the model was fitted on.
    play : path
        The weights for the defenders' later choices of card, as `refit_play` wrote them.
    """

    parameters: Weights
    systems: dict[str, dict[str, float]]
    deviations: dict[str, dict[str, float]]
    seen: frozenset[int]
    play: StrPath = play_model.SHIPPED_PLAY

    @classmethod
    def load(cls, path: StrPath = SHIPPED_MODEL, play: StrPath = play_model.SHIPPED_PLAY) -> Self:
        """Read a model that `refit` wrote; by default, the shipped one."""
        arrays, meta = load_arrays(path, _KIND, FORMAT)
        try:
            seen = frozenset(arrays.pop("seen").tolist())
            return cls(_single(arrays), meta["systems"], meta["deviations"], seen, play)
        except KeyError as error:
            raise DataError(f"{path}: damaged (it has no {error})") from None

    def save(self, path: StrPath) -> Path:
        """Write the model, with the network's weights rounded to half precision."""
        halved = {name: array.astype(np.float16) for name, array in self.parameters.items()}
        seen = np.array(sorted(self.seen), dtype=np.uint32)
        meta = {"systems": self.systems, "deviations": self.deviations}
        return save_arrays(path, _KIND, FORMAT, {**halved, "seen": seen}, meta)

    @property
    def checksum(self) -> str:
        """SHA-256 of the network's weights."""
        return array_checksum(*(self.parameters[name] for name in sorted(self.parameters)))

    @cached_property
    def choice(self) -> Choice:
        """The chance of each card that a defender plays after the lead."""
        arrays = load_arrays(self.play, play_model.KIND, play_model.FORMAT)[0]
        return partial(play_model.fitted_choice, _single(arrays))

    def has_seen(self, deal: Deal) -> bool:
        """Whether scoring the model on this deal would flatter it."""
        return fingerprint(deal) in self.seen

    def mixture(self, *, notrump: bool) -> Mixture:
        """The fitted mixture of all the systems, as a leading rule."""
        shares = self.systems[AGAINST[notrump]]
        rules = [leading_system(name, notrump=notrump) for name in shares]
        return Mixture(rules, list(shares.values()), self.deviations[AGAINST[notrump]]["mixture"])

    def posterior(self, view: View) -> HandDistribution:
        """The distribution over the leader's hand, from the mean of the networks' scores."""
        return next(self.posteriors([view]))

    def posteriors(self, views: Sequence[View]) -> Iterator[HandDistribution]:
        """`posterior` for each view, with the networks run on many at once."""
        for start in range(0, len(views), _BATCH):
            batch = views[start : start + _BATCH]
            flags = (encode(view, (view.declarer, view.dummy)) for view in batch)
            inputs = [np.array(part, np.float32) for part in zip(*flags, strict=True)]
            passes = [
                forward(dict(zip(self.parameters, member, strict=True)), *inputs)
                for member in zip(*self.parameters.values(), strict=True)
            ]
            means = (np.array(each, np.float64).mean(axis=0) for each in zip(*passes, strict=True))
            yield from map(_hands, batch, *means)


def _hands(view: View, trait_scores: Floats, point_scores: Floats) -> HandDistribution:
    by_suit = trait_scores[np.argsort(suit_order(view))]
    hidden, holdings, weights = view.hidden, [], []
    for suit, mask in enumerate(hidden):
        rank = view.lead.rank if suit == view.lead.suit else NOT_LED
        masks = subsets(mask) if rank == NOT_LED else subsets_with(mask, rank)
        own = by_suit[suit][trait_table()[rank, masks]].sum(axis=1)
        holdings.append(masks)
        weights.append(_weights(own + by_suit[suit][LENGTH[mask ^ masks]]))
    total = hand_points(hidden)
    by_points = point_basis()[total, : total + 1] @ point_scores
    points = tuple(POINTS[masks] for masks in holdings)
    return HandDistribution(hidden, tuple(holdings), tuple(weights), points, _weights(by_points))


@cache
def shipped_model() -> LeadModel:
    return LeadModel.load()


def _single(halved: Weights) -> Weights:
    return {name: array.astype(np.float32) for name, array in halved.items()}


def _weights(scores: Floats) -> Floats:
    weights: Floats = np.exp(scores - scores.max())
    return weights
