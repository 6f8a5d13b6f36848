"""One run of a check, from its options to its report."""
