# Times C5.0, best of three: Rscript c50.R TABLE.csv rules|tree. The last column is the class.
# Prints the seconds, the size, and the accuracy on each quarter of the rows when it is left out.
library(C50)
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
table[] <- lapply(table, function(x) if (is.logical(x)) factor(x) else x)
table <- table[sapply(table, function(x) length(unique(x)) > 1)] # a constant factor stops C5.0
y <- factor(table[[ncol(table)]])
times <- replicate(if (nrow(table) > 1e5) 1 else 3, {
  start <- Sys.time()
  model <<- C5.0(table[-ncol(table)], y, rules = arguments[2] == "rules")
  as.numeric(Sys.time() - start, units = "secs")
})
accuracies <- sapply(0:3, function(turn) {
  test <- seq_along(y) %% 4 == turn
  rest <- C5.0(table[!test, -ncol(table)], y[!test], rules = arguments[2] == "rules")
  mean(predict(rest, table[test, -ncol(table)]) == y[test])
})
cat("\n", min(times), model$size, mean(accuracies), "\n")
