"""The compiled rules and searches. Private: they trust their arguments and check nothing."""
