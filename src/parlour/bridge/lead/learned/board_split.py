"""Which boards are for training, validation and test. The deal alone decides.

The final fit uses the training and validation boards together.
"""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.deal import Deal
from parlour.bridge.lead.holdings import Ints


class Split(NamedTuple):
    train: list[Board]
    validation: list[Board]
    test: list[Board]


def fingerprint(deal: Deal) -> int:
    """A 32-bit hash of the deal, the same whichever way round the table it is written."""
    turned = (deal.owners - deal.owners[0]) % 4
    return int.from_bytes(hashlib.sha256(turned.tobytes()).digest()[:4], "big")


def deal_numbers(boards: Iterable[Board]) -> Ints:
    """A number from 0 up for each board, shared by the boards of one deal."""
    return np.unique([fingerprint(board.deal) for board in boards], return_inverse=True)[1]


def split_by_deal(boards: Iterable[Board]) -> Split:
    """Split 80:10:10, so that all the tables that played a deal fall on the same side."""
    split = Split([], [], [])
    for board in boards:
        digit = fingerprint(board.deal) % 10
        (split.train if digit < 8 else split.validation if digit == 8 else split.test).append(board)
    return split
