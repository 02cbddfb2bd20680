# Called by medoids.py:  Rscript pam.R TABLE.csv K
# Prints the seconds that daisy and one start of FasterPAM took, and the summed distance.
args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[1], stringsAsFactors = TRUE)
library(cluster)
set.seed(0)
fastest <- Inf
for (turn in 1:3) {
  seconds <- system.time(
    found <- pam(daisy(table, metric = "gower"), as.integer(args[2]), variant = "faster")
  )[["elapsed"]]
  fastest <- min(fastest, seconds)
}
cat(fastest, found$objective[["swap"]] * nrow(table))
