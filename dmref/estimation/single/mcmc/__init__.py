"""The posterior of alpha, by Markov chain Monte Carlo. Nothing here is proved."""
