package <- "VGAM"
library(VGAM)

operations <- list(
  betabinom_logpmf = function(k, n, a, b) dbetabinom.ab(k, n, a, b, log = TRUE),
  betabinom_pmf = function(k, n, a, b) dbetabinom.ab(k, n, a, b),
  betabinom_cdf = function(k, n, a, b) pbetabinom.ab(k, n, a, b),
  betabinom_logcdf = function(k, n, a, b) pbetabinom.ab(k, n, a, b, log.p = TRUE),
  dirichlet_sample = function(alpha, size, seed) rdiric(size, alpha)
)
operations$betabinom_logpmf_batch <- operations$betabinom_logpmf
