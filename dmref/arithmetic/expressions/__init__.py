"""The graph of operations behind a `Real`, and how it is enclosed or evaluated exactly."""
