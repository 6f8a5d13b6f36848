package <- "dirmult"
library(dirmult)

fit <- function(rows) {
  alpha <- numeric(ncol(rows))
  alpha[colSums(rows) > 0] <- dirmult(rows, trace = FALSE)$gamma  # it leaves out unused categories
  alpha
}

operations <- list(
  dirichlet_sample = function(alpha, size, seed) rdirichlet(size, alpha),
  fit = fit
)
