"""The models that are learned from people's leads and play, their fitting and their scores."""
