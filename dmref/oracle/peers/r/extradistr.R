package <- "extraDistr"
library(extraDistr)

operations <- list(
  logpmf = function(x, alpha) ddirmnom(x, sum(x), alpha, log = TRUE),
  logpmf_batch = function(x, alpha) ddirmnom(x, rowSums(x), alpha, log = TRUE),
  pmf = function(x, alpha) ddirmnom(x, sum(x), alpha),
  sample = function(alpha, n, size, seed) rdirmnom(size, n, alpha),
  betabinom_logpmf = function(k, n, a, b) dbbinom(k, n, a, b, log = TRUE),
  betabinom_pmf = function(k, n, a, b) dbbinom(k, n, a, b),
  betabinom_cdf = function(k, n, a, b) pbbinom(k, n, a, b),
  betabinom_sf = function(k, n, a, b) pbbinom(k, n, a, b, lower.tail = FALSE),
  betabinom_logcdf = function(k, n, a, b) pbbinom(k, n, a, b, log.p = TRUE),
  betabinom_logsf = function(k, n, a, b) pbbinom(k, n, a, b, lower.tail = FALSE, log.p = TRUE),
  dirichlet_logpdf = function(p, alpha) ddirichlet(p, alpha, log = TRUE),
  dirichlet_sample = function(alpha, size, seed) rdirichlet(size, alpha)
)
operations$betabinom_logpmf_batch <- operations$betabinom_logpmf
operations$betabinom_cdf_batch <- operations$betabinom_cdf
