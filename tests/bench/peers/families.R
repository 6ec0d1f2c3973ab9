# Times ten starts of poLCA or flexmix: `families.R lca|regression k width file-of-doubles`.
# poLCA's levels count from 1. A regression's response is the last column.
given <- commandArgs(trailingOnly = TRUE)
k <- as.integer(given[2])
cells <- readBin(given[4], "double", file.size(given[4]) / 8)
rows <- as.data.frame(matrix(cells, ncol = as.integer(given[3]), byrow = TRUE))
columns <- names(rows)

starts <- switch(given[1],
  lca = {
    suppressMessages(library(poLCA))
    rows[is.na(rows)] <- NA
    items <- as.formula(paste0("cbind(", toString(columns), ") ~ 1"))
    function() {
      poLCA(items, rows, k, nrep = 10, maxiter = 5000, tol = 1e-10 * nrow(rows), na.rm = FALSE, calc.se = FALSE, verbose = FALSE)$llik
    }
  },
  regression = {
    suppressMessages(library(flexmix))
    line <- reformulate(head(columns, -1), tail(columns, 1))
    control <- list(tolerance = 1e-10, iter.max = 5000, minprior = 0)
    function() stepFlexmix(line, data = rows, k = k, nrep = 10, verbose = FALSE, control = control)@logLik
  }
)
set.seed(1)
seconds <- system.time(best <- starts())[["elapsed"]]
cat(sprintf('{"milliseconds": %f, "logLikelihood": %f}', 1000 * seconds, best))
