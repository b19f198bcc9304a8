"""Hashing boards for transposition tables."""

import numpy as np

from parlour.congkak.engine.board import Board
from parlour.congkak.engine.jit import Record, inlined


@inlined
def _absorb(state: int, word: int) -> int:
    bits = (np.uint64(state) ^ np.uint64(word)) * np.uint64(0x9FB21C651E98DF25)
    bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(bits ^ (bits >> np.uint64(32)))  # type: ignore[return-value]


@inlined
def hash_of(game: Record, board: Board, player: int) -> int:
    """A 64-bit key. Who is to move matters only through whose holes are burnt."""
    key = _absorb(_absorb(_absorb(1, game.burnt[player & 1]), board[0]), board[2])
    return _absorb(_absorb(key, board[1]), board[3]) if game.holes > 8 else key
