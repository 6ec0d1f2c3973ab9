# Times a whole fit by survreg of a CSV whose first column is censored below at 0, and prints the result as JSON.
library(survival)
arguments <- commandArgs(trailingOnly = TRUE)
rows <- as.matrix(read.csv(arguments[2], header = FALSE))
y <- rows[, 1]
x <- rows[, -1]
fit <- function() survreg(Surv(y, y > 0, type = "left") ~ x, dist = "gaussian")
# R's clock ticks in milliseconds, so small fits are timed in batches.
batch <- ceiling(2000 / nrow(rows))
times <- replicate(as.integer(arguments[1]), system.time(for (i in seq_len(batch)) fit())[["elapsed"]])
cat(sprintf('{"milliseconds": %f, "logLikelihood": %.8f}\n', 1000 * min(times) / batch, fit()$loglik[2]))
