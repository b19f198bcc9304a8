"""The trick predictor beside the DDS solver, on one core."""

from harness import peak_megabytes, report

from parlour.bridge import load_deals
from parlour.bridge.predictor.model import SHIPPED_PREDICTOR, Predictor
from parlour.experiments.trick_prediction.accuracy import tables_a_second

MILLION = """
from parlour.bridge import predict_tricks, random_deals
predict_tricks(random_deals(1_000_000))
"""


def main() -> None:
    rates = tables_a_second(Predictor.load(), load_deals(n=10_000), n_solved=60)
    detail = f"{rates['network']:,.0f} against {rates['solver']:.2f} tables a second"
    report(
        "Prediction against DDS",
        rates["network"] / rates["solver"],
        "times",
        at_least=800,
        detail=detail,
    )
    report("Weights", SHIPPED_PREDICTOR.stat().st_size / 1e6, "MB", at_most=10)
    report("Peak memory for a million deals", peak_megabytes(MILLION), "MB", at_most=2000)


if __name__ == "__main__":
    main()
