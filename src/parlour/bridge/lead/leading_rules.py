"""Leading rules as black boxes, and mixtures of them fitted by likelihood."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from parlour.bridge.lead.holdings import Ints, holding_text
from parlour.study.arrays import Floats

Rule = Callable[[str], str | Mapping[str, float]]
"""From a holding such as ``"KJ64"`` to the rank led, or to chances such as ``{"4": 0.9, ...}``."""

_SUM_TOLERANCE = 1e-6


def any_card(holding: str) -> dict[str, float]:
    """Lead any card of the holding, each as often as the next."""
    return dict.fromkeys(holding, 1 / len(holding))


def lead_chances(rule: Rule, holding: str) -> Mapping[str, float]:
    """Ask a rule about a holding, and check that its answer makes sense."""
    if isinstance(rule, Mixture):
        return rule._chances(holding)  # its parts were checked as it was blended
    answer = rule(holding)
    if isinstance(answer, str) and len(answer) == 1 and answer in holding:
        return {answer: 1.0}
    if not isinstance(answer, Mapping) or not answer.keys() <= set(holding):
        raise ValueError(
            f"from {holding} the leading rule gave {answer!r}; "
            "it must give a rank of that holding, or a dict from such ranks to chances"
        )
    if not abs(sum(answer.values()) - 1) <= _SUM_TOLERANCE or min(answer.values()) < 0:
        raise ValueError(
            f"from {holding} the leading rule gave {answer!r}; "
            "chances must sum to 1, with none below 0"
        )
    return answer


def likelihoods(rule: Rule, holdings: Ints, lead: str) -> Floats:
    """Return the chance that `rule` leads the rank `lead` from each of `holdings`."""
    answers = (lead_chances(rule, holding_text(mask)) for mask in holdings.tolist())
    return np.array([chances.get(lead, 0.0) for chances in answers], dtype=np.float64)


class Mixture:
    """A leader who follows one of several rules, and sometimes none.

    Parameters
    ----------
    rules
        The rules that the leader may follow. Each is asked about a holding only once.
    weights
        Their relative frequencies; equal by default.
    deviation
        The chance that the leader ignores them all and leads any card of the suit.

    Examples
    --------
    >>> Mixture([lambda holding: holding[0]], deviation=0.5)("K4")
    {'K': 0.75, '4': 0.25}
    """

    def __init__(
        self, rules: Sequence[Rule], weights: Sequence[float] | None = None, deviation: float = 0.0
    ) -> None:
        shares = np.ones(len(rules)) if weights is None else np.array(weights, dtype=float)
        if shares.shape != (len(rules),) or not 0 < shares.sum() < np.inf or shares.min() < 0:
            raise ValueError(
                f"weights must hold one number for each of the {len(rules)} rules, "
                f"none below 0 and some above, not {shares.tolist()}"
            )
        if not 0 <= deviation <= 1:
            raise ValueError(f"deviation must be a chance from 0 to 1, not {deviation}")
        self.rules = tuple(rules)
        self.weights: tuple[float, ...] = tuple((shares / shares.sum()).tolist())
        self.deviation = deviation
        self._known: dict[str, Mapping[str, float]] = {}

    def __call__(self, holding: str) -> dict[str, float]:
        return dict(self._chances(holding))

    def _chances(self, holding: str) -> Mapping[str, float]:
        if holding not in self._known:
            blend = dict.fromkeys(holding, self.deviation / len(holding))
            for rule, weight in zip(self.rules, self.weights, strict=True):
                for rank, chance in lead_chances(rule, holding).items():
                    blend[rank] += (1 - self.deviation) * weight * chance
            self._known[holding] = blend
        return self._known[holding]


def fit_mixture(rules: Sequence[Rule], leads: Sequence[tuple[str, str]]) -> Mixture:
    """Find the weights and the deviation that make the observed leads most likely.

    Parameters
    ----------
    rules
        The rules to mix.
    leads
        Pairs of a holding and the rank led from it, such as ``("KJ64", "4")``.
    """
    if not rules or not leads:
        raise ValueError("fitting a mixture needs at least one rule and one lead")
    counts = Counter(leads)
    for holding, rank in counts:
        if rank not in set(holding):
            raise ValueError(f"the {rank} cannot have been led from {holding!r}")
    components = [*rules, any_card]
    chances = np.array(
        [[lead_chances(rule, held).get(rank, 0.0) for rule in components] for held, rank in counts]
    )
    frequencies = np.array(list(counts.values())) / len(leads)
    shares = np.full(len(components), 1 / len(components))
    for _ in range(10_000):  # expectation-maximisation; the log-likelihood is concave
        previous, shares = shares, shares * (frequencies / (chances @ shares) @ chances)
        if np.abs(shares - previous).max() < 1e-8:
            break
    weights = shares[:-1].tolist() if shares[:-1].any() else None
    return Mixture(rules, weights, deviation=min(float(shares[-1]), 1.0))
