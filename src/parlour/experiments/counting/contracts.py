"""The 20 results of each deal as 20 rows, each turned to look the same to a model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.cards import Seat, Strain
from parlour.bridge.dataset import load_deals, load_solved_deals
from parlour.bridge.deals import Deals
from parlour.study.errors import require_int
from parlour.study.paths import StrPath

Kind = Literal["suits", "no-trump"]
KINDS: tuple[Kind, ...] = ("suits", "no-trump")
DECLARING_SIDE = [Seat.N, Seat.S]
FEWEST_DEALS = 10  # on either side of a split


@dataclass(frozen=True)
class Outcomes:
    """What the declarer takes in some contracts, and the deal that each came from."""

    tricks: NDArray[np.int8]
    deal: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.tricks)


@dataclass(frozen=True)
class Contracts(Outcomes):
    """Deals turned so that South declares, West leads and the trumps, if any, are spades.

    Attributes
    ----------
    hands : Deals
        One turned deal a row.
    strain : Strain
        Spades or no-trump.
    """

    hands: Deals
    strain: Strain

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Contracts":
        return Contracts(self.tricks[rows], self.deal[rows], self.hands[rows], self.strain)

    @property
    def spades(self) -> NDArray[np.intp]:
        """How many spades North-South hold: their trumps, in a suit contract."""
        return np.asarray(np.isin(self.hands.owners[:, :13], DECLARING_SIDE).sum(axis=1))


def contracts(deals: Deals, kind: Kind) -> Contracts:
    """The 16 suit results, or the 4 no-trump results, of each deal, by strain and then declarer."""
    if kind not in KINDS:
        raise ValueError(f"kind must be 'suits' or 'no-trump', not {kind!r}")
    strains = list(Strain)[:4] if kind == "suits" else [Strain.NT]
    turned = [
        (np.roll(deals.owners, -13 * strain, axis=1) - np.int8(declarer - Seat.S)) % 4
        for strain in strains
        for declarer in Seat
    ]
    return Contracts(
        hands=Deals(np.stack(turned, axis=1).reshape(-1, 52)),
        tricks=deals.solved_tricks[:, strains].ravel(),
        deal=np.repeat(np.arange(len(deals)), len(turned)),
        strain=strains[0],
    )


def load_split(path: StrPath | None, n_train: int, n_test: int, n_jobs: int) -> tuple[Deals, Deals]:
    """The first `n_train` distinct deals for training, and the next `n_test` for testing."""
    n = require_int("n_train", n_train, FEWEST_DEALS) + require_int("n_test", n_test, FEWEST_DEALS)
    deals = load_solved_deals(path, n, n_jobs)
    return deals[:n_train], deals[n_train:]


def draw_split(
    path: StrPath | None, n_train: int, n_test: int, n_seeds: int, seed: int, n_jobs: int
) -> tuple[list[Deals], Deals]:
    """A training set for each seed, and `load_split`'s test deals.

    All the other deals are shuffled and dealt into sets, which overlap only once they run out.
    A file without results is solved no further than `load_split` needs.
    """
    require_int("n_seeds", n_seeds, 1)
    rng = np.random.default_rng(require_int("seed", seed))
    spare, test = load_split(path, n_train, n_test, n_jobs)
    if (deals := load_deals(path).distinct()).tricks is not None:
        spare = deals[np.delete(np.arange(len(deals)), np.s_[n_train : n_train + n_test])]
    order = np.resize(rng.permutation(len(spare)), (n_seeds, n_train))
    return [spare[numbers] for numbers in order], test
