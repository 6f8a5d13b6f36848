package <- "DirichletMultinomial"
library(DirichletMultinomial)

fit_model <- function(rows, components, seed) {
  rows <- rows[rowSums(rows) > 0, , drop = FALSE]  # it refuses empty rows, which say nothing
  dimnames(rows) <- list(seq_len(nrow(rows)), seq_len(ncol(rows)))
  dmn(rows, components, seed = seed)
}

operations <- list(
  fit = function(rows) fitted(fit_model(rows, 1, 1)),
  fit_mixture = function(rows, components, seed) {
    model <- fit_model(rows, components, seed)
    c(mixturewt(model)$pi, fitted(model))  # a component is a column
  }
)
