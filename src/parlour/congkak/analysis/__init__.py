"""What a position is worth: to a depth, within a budget, exactly, and in the opening."""
