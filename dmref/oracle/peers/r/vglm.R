package <- "VGAM"
library(VGAM)

# The family's parameters are the shares and the logit of phi = 1 / (1 + sum(alpha)).
fit <- function(rows) {
  alpha <- numeric(ncol(rows))
  used <- colSums(rows) > 0  # it leaves out unused categories
  rows <- rows[rowSums(rows) > 0, used, drop = FALSE]  # it divides each row by its total
  model <- vglm(rows ~ 1, dirmultinomial)
  alpha[used] <- fitted(model)[1, ] * exp(-tail(coef(model), 1))
  alpha
}

operations <- list(fit = fit)
