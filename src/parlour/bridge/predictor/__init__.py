"""Double dummy tricks predicted by a network, with no search."""

from parlour.bridge.predictor.model import predict_tricks, trick_chances

__all__ = ["predict_tricks", "trick_chances"]
