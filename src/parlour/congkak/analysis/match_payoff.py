"""What each way to end a round is worth in the match, worked back from the last round."""

from dataclasses import replace

from parlour.congkak.analysis.round_tree import Payoff, RoundTree, round_payoff
from parlour.congkak.match import refilled
from parlour.congkak.position import Position
from parlour.congkak.rules import Rules

_EARLIER: dict[tuple[Rules, Payoff], Payoff] = {}


def match_payoffs(rules: Rules, max_nodes: int) -> list[Payoff]:
    """The payoff of each round, from the last to the first. A process solves each only once."""
    payoffs, variant = [round_payoff(rules.total_seeds)], replace(rules, max_rounds=1)
    while len(payoffs) < rules.max_rounds:
        if (key := (variant, payoffs[-1])) not in _EARLIER:
            _EARLIER[key] = _a_round_earlier(*key, max_nodes)
        payoffs.append(_EARLIER[key])
    return payoffs


def match_payoff(position: Position, max_nodes: int) -> Payoff | None:
    """The payoff of the round that `position` is in. None if it is the last, which decides."""
    rules, in_hand = position.rules, position.rival.seeds if position.rival else 0
    if (seeds := position.seeds_left + sum(position.stores) + in_hand) != rules.total_seeds:
        raise ValueError(f"a match has {rules.total_seeds} seeds, but the position has {seeds}")
    if (rounds := rules.max_rounds - position.rounds_played) <= 1:
        return None
    return match_payoffs(replace(rules, max_rounds=rounds), max_nodes)[-1]


def _a_round_earlier(rules: Rules, payoff: Payoff, max_nodes: int) -> Payoff:
    """Solve each board that the next round can start from, given that round's `payoff`."""
    total = rules.total_seeds
    results = list(round_payoff(total))  # it stands for a knockout, and for a tie opened at once
    burnt = None
    for store in range(rules.seeds, total - rules.seeds + 1):
        if 2 * store != total or rules.opening == "sequential":
            start = refilled(rules, (store, total - store))
            if start.burnt != burnt:  # otherwise the board is the same, and so are many proofs
                tree, burnt = RoundTree(start, max_nodes, payoff), start.burnt
            results[store] = tree.solve(tree.turn(start))
    return tuple(results)
