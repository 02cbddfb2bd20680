# Times clustMixType for mixed_clustering.py: Rscript kproto.R TABLE.csv K STARTS
library(clustMixType)
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
set.seed(0)
time <- system.time(
  kproto(table, as.integer(arguments[2]), nstart = as.integer(arguments[3]), verbose = FALSE)
)
cat("\n", time[["elapsed"]], "\n")
