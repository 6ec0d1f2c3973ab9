# Times mclust's choice of k and structure: `choice.R width file-of-doubles`. A lower BIC is better.
library(mclust, quietly = TRUE, warn.conflicts = FALSE) |> suppressMessages()
given <- commandArgs(trailingOnly = TRUE)
cells <- readBin(given[2], "double", file.size(given[2]) / 8)
rows <- matrix(cells, ncol = as.integer(given[1]), byrow = TRUE)

# It is run again if it took under a second, since the first call also loads code.
runs <- c()
while (length(runs) < 3 && sum(runs) < 1) {
  set.seed(1)
  runs <- c(runs, system.time(model <- Mclust(rows, verbose = FALSE))[["elapsed"]])
}
cat(sprintf(
  '{"milliseconds": %f, "bic": %f, "k": %d, "covariance": "%s"}',
  1000 * min(runs), -model$bic, model$G, model$modelName
))
