# Times arules' Eclat from a data frame, best of three: Rscript arules.R TABLE.csv SUPPORT
suppressMessages(library(arules))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], colClasses = "factor")
times <- replicate(3, {
  start <- Sys.time()
  found <<- eclat(
    transactions(table), list(support = as.numeric(arguments[2]), maxlen = 100), list(verbose = FALSE)
  )
  as.numeric(Sys.time() - start, units = "secs")
})
cat("\n", min(times), length(found), "\n")
