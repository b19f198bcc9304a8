"""A script that answers questions with DDS: a line of JSON in, a line of JSON out.

It imports neither Parlour nor NumPy, so that it starts at once. A hand is four bit masks with
the two in bit 0, and a card is its index in the deck.
"""

import json
import os
import signal
import sys
import threading
import time
from importlib.util import find_spec, module_from_spec
from queue import SimpleQueue
from typing import Any

Hands = list[list[int]]


def table(dds: Any, hands: Hands) -> list[list[int]]:
    """The declarer's tricks, by strain and declarer."""
    results = dds.ddTableResults()
    dds.CalcDDtable(dds.ddTableDeal(_holdings(hands)), results)
    return [list(row) for row in results.resTable]


def choices(
    dds: Any, hands: Hands, strain: int, leader: int, trick: list[int], which: str
) -> list[tuple[int, int]]:
    """Cards that can join `trick`, each with the tricks still to come for its side.

    `which` cards are wanted is "one" of the best, all the "best", or "every" one.
    """
    position = dds.deal(strain, leader, *_suits_and_ranks(trick), _holdings(hands))
    found = dds.futureTricks()
    dds.SolveBoard(position, -1, ("one", "best", "every").index(which) + 1, 1, found, 0)
    return [
        (13 * found.suit[i] + rank, found.score[i])
        for i in range(found.cards)
        for rank in range(13)
        if (1 << found.rank[i] | found.equals[i]) & 4 << rank  # one card stands for its equals
    ]


def trace(dds: Any, hands: Hands, strain: int, leader: int, play: list[int]) -> list[int]:
    """The declarer's tricks before the play and after each card, but for the last trick's."""
    position, found = dds.deal(strain, leader, remainCards=_holdings(hands)), dds.solvedPlay()
    dds.AnalysePlayBin(position, dds.playTraceBin(len(play), *_suits_and_ranks(play)), found, 0)
    return list(found.tricks[: found.number])


def par(dds: Any, tricks: list[list[int]], dealer: int, vulnerability: int) -> list[Any]:
    """North-South's score, and each way to it: level, strain, seats, and tricks to spare."""
    found = dds.parResultsMaster()
    dds.DealerParBin(dds.ddTableResults(tuple(map(tuple, tricks))), found, dealer, vulnerability)
    ways = found.contracts[: found.number if found.score else 0]
    # Here alone DDS puts no-trump first.
    return [
        found.score,
        [(w.level, (w.denom - 1) % 5, w.seats, w.overTricks - w.underTricks) for w in ways],
    ]


def _holdings(hands: Hands) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(mask << 2 for mask in hand) for hand in hands)


def _suits_and_ranks(cards: list[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return tuple(card // 13 for card in cards), tuple(card % 13 + 2 for card in cards)


def _load_dds(folder: str) -> Any:
    sys.path.append(folder)
    package = find_spec("endplay")
    assert package is not None
    sys.modules["endplay"] = module_from_spec(package)  # unrun: the rest takes a second to import
    from endplay import _dds as dds

    dds.SetMaxThreads(1)  # it takes every core otherwise
    return dds


def _listen(questions: "SimpleQueue[str]") -> None:
    for line in sys.stdin:
        questions.put(line)
    os._exit(0)  # the caller is gone, however it went, and a search may be under way


def _serve(folder: str) -> None:
    # Ctrl-C reaches this process too. It ends a search, unless the caller ignores it.
    ignored = signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    at_work = signal.SIG_IGN if ignored else signal.SIG_DFL
    signal.signal(signal.SIGINT, at_work)  # the first question is already waiting
    questions: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[questions], daemon=True).start()
    dds, clock = _load_dds(folder), 0.0
    while True:
        name, *arguments = json.loads(questions.get())
        signal.signal(signal.SIGINT, at_work)
        answer = globals()[name](dds, *arguments)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        before, clock = clock, time.process_time()
        print(json.dumps([answer, clock - before]), flush=True)


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)  # a normal exit would wait on the listener's hold of stdin
