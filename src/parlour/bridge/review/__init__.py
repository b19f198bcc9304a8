"""Looking back over a session's boards: what was bid, what could be made, and par."""
