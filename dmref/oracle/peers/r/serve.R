# dmref's protocol, for the adapter whose file is the argument. It sets `package` and `operations`.
suppressMessages(source(commandArgs(trailingOnly = TRUE)))

send <- function(line) {
  writeLines(line)
  flush(stdout())
}

as_json <- function(...) jsonlite::toJSON(list(...), auto_unbox = TRUE)

answer <- function(line) {
  request <- jsonlite::parse_json(line, simplifyVector = TRUE)
  # Whole numbers become doubles, since R's integers overflow past 2^31.
  arguments <- lapply(request[names(request) != "op"], function(value) value + 0)
  if (!is.null(arguments$seed)) set.seed(arguments$seed)
  value <- suppressWarnings(do.call(operations[[request$op]], arguments))
  numbers <- sprintf('"%.17g"', t(value))  # a matrix goes row by row
  numbers[numbers == '"NA"'] <- '"NaN"'
  paste0('{"value": [', paste(numbers, collapse = ","), "]}")
}

version <- paste(packageVersion(package), "on R", getRversion())
send(as_json(protocol = 1, version = version, operations = I(names(operations))))
input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  send(tryCatch(answer(line), error = function(e) as_json(error = conditionMessage(e))))
}
