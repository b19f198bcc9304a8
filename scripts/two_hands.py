"""Score the predictor's mean tricks for two hands, on BridgeHand2Vec's table of test pairs.

Usage: python scripts/two_hands.py vectorsnet_test_small.csv
"""

import sys

import numpy as np
import pandas as pd
from tqdm import tqdm

from parlour.bridge import simulate_deals, trick_chances
from parlour.study import mean_interval

LAYOUTS = 48
COLUMNS = [seat + strain for strain in ("S", "H", "D", "C", "NT") for seat in "NS"]


def mean_tricks(north: str, south: str, seed: int) -> np.ndarray:
    chances = trick_chances(simulate_deals(LAYOUTS, seed=seed, north=north, south=south))
    return (chances[:, :, ::2] @ np.arange(14)).mean(axis=0).ravel()


def main(path: str) -> None:
    table = pd.read_csv(path, sep=";")
    pairs = tqdm(table[["N", "S"]].to_numpy(), unit="pair", disable=None)
    ours = np.array([mean_tricks(*pair, seed) for seed, pair in enumerate(pairs)])
    close = np.abs(ours - table[COLUMNS].to_numpy()) <= 0.5
    for kind, results in {"suits": close[:, :8], "no-trump": close[:, 8:]}.items():
        print(f"Within half a trick in {kind}: {mean_interval(results.mean(axis=1)):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
