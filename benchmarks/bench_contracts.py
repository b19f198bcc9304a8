"""Simulation: the dealer against endplay's, and ranking contracts against the solver."""

from endplay.dealer import generate_deals
from endplay.evaluate import hcp, is_balanced
from harness import cpu_seconds, report
from threadpoolctl import threadpool_limits

from parlour.bridge import Shown, best_contracts, random_deals, simulate_deals, solve


def dealer_against_endplay() -> None:
    """endplay gets the constraint as a Python function, the faster of the two forms it takes."""

    def opens_no_trump(deal) -> bool:
        return 15 <= hcp(deal.north) <= 17 and is_balanced(deal.north)

    theirs = cpu_seconds(lambda: list(generate_deals(opens_no_trump, produce=100, seed=0))) / 100
    opener = Shown(points=(15, 17), balanced=True)
    ours = cpu_seconds(lambda: simulate_deals(10_000, north=opener)) / 10_000
    report(
        "Dealing a balanced 15-17 against endplay's dealer",
        theirs / ours,
        "times as fast",
        at_least=100,
        detail=f"{1 / ours:,.0f} deals a second, 10,000 at a time, against {1 / theirs:,.0f}",
    )


def contracts_against_solver() -> None:
    deals = simulate_deals(1000, north="AK52.K3.QJ94.A72", south=Shown(points=(8, 9)))
    ours = cpu_seconds(lambda: best_contracts(deals))
    solve(deals[:1], n_jobs=1)  # loads the solver
    table = cpu_seconds(lambda: solve(random_deals(20), n_jobs=1), repeats=1) / 20
    report(
        "best_contracts on 1,000 deals, in double dummy tables",
        ours / table,
        at_most=5,
        detail=f"{ours:.2f} s against {table:.2f} s a table",
    )


def main() -> None:
    with threadpool_limits(1):
        dealer_against_endplay()
        contracts_against_solver()


if __name__ == "__main__":
    main()
