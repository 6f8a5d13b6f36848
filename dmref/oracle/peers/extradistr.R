# R's extraDistr, through dmref's protocol.
library(jsonlite)
library(extraDistr)

# Whole numbers become doubles, since R's integers overflow past 2^31.
total <- function(x) sum(as.double(x))
operations <- list(
  logpmf = function(x, alpha) ddirmnom(x, total(x), alpha, log = TRUE),
  pmf = function(x, alpha) ddirmnom(x, total(x), alpha),
  sample = function(alpha, n, size, seed) {
    set.seed(seed)
    t(rdirmnom(size, n, alpha))  # transposed, so that the numbers go out a draw at a time
  },
  betabinom_logpmf = function(k, n, a, b) dbbinom(k, n, a, b, log = TRUE),
  betabinom_cdf = function(k, n, a, b) pbbinom(k, n, a, b),
  betabinom_sf = function(k, n, a, b) pbbinom(k, n, a, b, lower.tail = FALSE)
)

send <- function(message) {
  cat(toJSON(message, auto_unbox = TRUE), "\n", sep = "")
  flush(stdout())
}

answer <- function(request) {
  value <- do.call(operations[[request$op]], request[names(request) != "op"])
  list(value = sub("^NA$", "NaN", sprintf("%.17g", value)))  # as text, which keeps every bit
}

version <- paste(packageVersion("extraDistr"), "on R", getRversion())
send(list(protocol = 1, version = version, operations = names(operations)))
input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  send(tryCatch(answer(fromJSON(line)), error = function(e) list(error = conditionMessage(e))))
}
