# Labels each row with a model saved by Mixwell. Needs jsonlite.
if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
# READ

# Reads 1,200.5, $5, (300) and 12%; <1 as 0.5, and >9 as 9. Any other text is missing.
numbers <- function(cells, comma) {
  cells <- chartr("\uff01-\uff5e", "!-~", cells)
  below <- grepl("^[<\u2264\u2266]", cells)
  cells <- sub("^[<>\u2264-\u2267]=?", "", cells, perl = TRUE)
  group <- if (comma) "[.'\u2019\\h]" else "[,'\u2019\\h]"
  text <- gsub("(US|R|A|C|HK|NT)?\\$|[%\\p{Sc}\uc6d0\u5186\u5143]|USD|EUR|GBP|JPY|KRW|CHF", "", cells, perl = TRUE)
  text <- gsub(sprintf("(?<=\\d)%s(?=\\d{3}|\\d\\d%s\\d)|^\\h+|\\h+$", group, group), "", text, perl = TRUE)
  text <- sub("^[\u2212\u2013](.*)|^\\((.*)\\)$|(.*)-$", "-\\1\\2\\3", text, perl = TRUE)
  if (comma) text <- chartr(",.", ".,", text)
  values <- suppressWarnings(as.numeric(text)) / ifelse(grepl("%", cells), 100, 1)
  ifelse(below & values > 0, values / 2, values)
}

columns <- unlist(model$columns)
x <- do.call(cbind, sapply(columns, function(name) numbers(table[[name]], name %in% decimal_commas), simplify = FALSE))
x[!is.finite(x)] <- NA
for (name in names(model$transform)) {
  transform <- model$transform[[name]]
  # A value that the transform cannot take is missing.
  x[which(x[, name] <= c(log = 0, log1p = -1, asinh = -Inf, sqrt = -5e-324)[[transform]]), name] <- NA
  x[, name] <- list(log = log, log1p = log1p, asinh = asinh, sqrt = sqrt)[[transform]](x[, name])
}

# Log weight plus log density, over the cells that each row has. Column 1 is the noise.
scores <- matrix(-Inf, nrow(x), length(model$weights) + 1)
for (rows in split(seq_len(nrow(x)), do.call(paste, unname(as.data.frame(is.na(x)))))) {
  seen <- !is.na(x[rows[1], ])
  d <- sum(seen)
  if (model$noise > 0) scores[rows, 1] <- log(model$noise) + sum(log(unlist(model$noiseBox$densities))[seen])
  for (j in seq_along(model$weights)) {
    scores[rows, j + 1] <- log(model$weights[[j]])
    if (d == 0) next
    root <- chol(matrix(unlist(model$covariances[[j]]), ncol(x))[seen, seen])
    centred <- t(x[rows, seen, drop = FALSE]) - unlist(model$means[[j]])[seen]
    distance <- colSums(backsolve(root, centred, transpose = TRUE)^2)
    v <- model$degreesOfFreedom[[j]]
    kernel <- if (is.null(v)) -(distance + d * log(2 * pi)) / 2 else
      lgamma((v + d) / 2) - lgamma(v / 2) - d / 2 * log(v * pi) - (v + d) / 2 * log1p(distance / v)
    scores[rows, j + 1] <- scores[rows, j + 1] - sum(log(diag(root))) + kernel
  }
}

cluster <- max.col(scores, ties.method = "first") - 1
print(base::table(cluster))
