# Called by gower.py:  Rscript gower.R TABLE.csv DISTANCES.bin REPEATS
# Prints the seconds that the fastest call of daisy took, and writes its distances.
args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[1], stringsAsFactors = TRUE, na.strings = "")
invisible(loadNamespace("cluster"))
fastest <- Inf
for (turn in seq_len(as.integer(args[3]))) {
  seconds <- system.time(distances <- cluster::daisy(table, metric = "gower"))[["elapsed"]]
  fastest <- min(fastest, seconds)
}
writeBin(as.vector(distances), args[2])
cat(fastest)
