"""The oracle: it judges an implementation against the true values. Start at `checking`.

what to ask      domain, regimes, hard_cases, operations, cases, corpora, settings
whom to ask      protocol, targets, channels, worker, peers
how to judge     grades, expectations, values; events, samplers; fitters
how to explain   outcomes, shrinking, causes, snippets
what comes out   report, wording, baselines, scorecard, accuracy, vectors
"""
