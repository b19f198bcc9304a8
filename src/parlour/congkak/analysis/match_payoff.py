"""What each way to end a round is worth in the match, worked back from the last round."""

from dataclasses import replace

from parlour.congkak.analysis.round_tree import Payoff, RoundTree, round_payoff
from parlour.congkak.match import refilled
from parlour.congkak.rules import Rules

_EARLIER: dict[tuple[Rules, Payoff], Payoff] = {}


def match_payoff(rules: Rules, rounds_played: int, max_nodes: int) -> Payoff:
    """The payoff of the round that follows `rounds_played`. A process solves each only once."""
    payoff, variant = round_payoff(rules.total_seeds), replace(rules, max_rounds=1)
    for _ in range(rules.max_rounds - rounds_played - 1):
        if (variant, payoff) not in _EARLIER:
            _EARLIER[variant, payoff] = _a_round_earlier(variant, payoff, max_nodes)
        payoff = _EARLIER[variant, payoff]
    return payoff


def _a_round_earlier(rules: Rules, payoff: Payoff, max_nodes: int) -> Payoff:
    """Solve each board that the next round can start from, given that round's `payoff`."""
    total, burnt = rules.total_seeds, None
    results = list(round_payoff(total))  # it stands for a knockout, and for a tie opened at once
    for store in range(rules.seeds, total - rules.seeds + 1):
        if 2 * store != total or rules.opening == "sequential":
            start = refilled(rules, (store, total - store))
            if start.burnt != burnt:  # otherwise the board is the same, and so are many proofs
                tree, burnt = RoundTree(start, max_nodes, payoff), start.burnt
            results[store] = tree.solve(tree.turn(start))
    return tuple(results)
