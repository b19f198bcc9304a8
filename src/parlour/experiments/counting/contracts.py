"""The 20 results of each deal as 20 rows, each turned to look the same to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.cards import Seat, Strain
from parlour.bridge.dataset import load_deals, load_solved_deals
from parlour.bridge.deals import Deals
from parlour.bridge.encodings import Inputs, Part, encode
from parlour.study.arrays import Floats
from parlour.study.errors import require_int
from parlour.study.paths import StrPath

Kind = Literal["suits", "no-trump"]
KINDS: tuple[Kind, ...] = ("suits", "no-trump")
STRAINS = {"suits": slice(4), "no-trump": slice(4, 5), "all": slice(5)}  # of each scope
FEWEST_DEALS = 10  # on either side of a split


@dataclass(frozen=True)
class Contracts:
    """A row a contract, turned so that South declares, West leads and any trumps are spades."""

    tricks: NDArray[np.int8]  # that the declarer takes
    deal: NDArray[np.intp]  # that the row came from
    hands: Deals  # without their results
    no_trump: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.tricks)

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Contracts":
        return Contracts(self.tricks[rows], self.deal[rows], self.hands[rows], self.no_trump[rows])

    @property
    def strain(self) -> Strain:
        """Spades or no-trump, for contracts of one kind."""
        return Strain.NT if self.no_trump.any() else Strain.S

    @property
    def spades(self) -> NDArray[np.intp]:
        """How many spades North-South hold: their trumps, in a suit contract."""
        return np.asarray((self.hands.owners[:, :13] & 1 == 0).sum(axis=1))

    def inputs(self, parts: Sequence[Part]) -> Inputs:
        """What a model reads: these encodings and, if the kinds are mixed, a flag for no-trump."""
        X = encode(self.hands, *parts)
        return X if self.no_trump.all() == self.no_trump.any() else np.c_[X, self.no_trump]


def contracts(deals: Deals, kind: str) -> Contracts:
    """Each deal's 16 suit results, 4 no-trump results or "all" 20, by strain and then declarer."""
    if kind not in STRAINS:
        raise ValueError(f"kind must be 'suits' or 'no-trump', or 'all', not {kind!r}")
    strains = list(Strain)[STRAINS[kind]]
    turned = [  # & 3 is % 4, and several times as fast
        (np.roll(deals.owners, -13 * strain, axis=1) - np.int8(declarer - Seat.S)) & 3
        for strain in strains
        for declarer in Seat
    ]
    return Contracts(
        hands=Deals(np.stack(turned, axis=1).reshape(-1, 52)),
        tricks=deals.solved_tricks[:, strains].ravel(),
        deal=np.repeat(np.arange(len(deals)), len(turned)),
        no_trump=np.tile(np.repeat(strains, 4) == Strain.NT, len(deals)),
    )


def by_scope(pieces: Sequence[Floats]) -> dict[str, Floats]:
    """Values for the rows of every scope, from those of each kind in turn or those of "all"."""
    shape, n_deals = pieces[0].shape[:-1], sum(piece.shape[-1] for piece in pieces) // 20
    table = np.concatenate([piece.reshape(*shape, n_deals, -1, 4) for piece in pieces], axis=-2)
    return {scope: table[..., kept, :].reshape(*shape, -1) for scope, kept in STRAINS.items()}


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


def provenance(sets: Sequence[Deals], test: Deals, seed: int) -> dict[str, Any]:
    """The sizes, seed and checksums of a `draw_split`."""
    sizes = {"n_train": len(sets[0]), "n_test": len(test), "n_seeds": len(sets), "seed": int(seed)}
    return sizes | {"training deals": sum(sets[1:], sets[0]).checksum, "test deals": test.checksum}
