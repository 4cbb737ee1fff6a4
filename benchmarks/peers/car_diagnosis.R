# For each sample of a CSV, the topic whose test in car (or Shapiro-Wilk) gives the smallest p-value, if that passes 5%
# after Bonferroni's correction for the four.
samples <- read.csv(commandArgs(TRUE)[1])
for (one in split(samples[-1], samples$sample)) {
  one <- one[colSums(is.na(one)) == 0]
  m <- lm(y ~ ., data = one)
  capture.output(bends <- na.omit(car::residualPlots(m, plot = FALSE)[, 2]))
  p <- c(
    mean = min(bends) * length(bends) / ifelse(ncol(one) == 2, 2, 1),  # With one predictor its two tests are the same.
    variance = car::ncvTest(m)$p,
    shape = shapiro.test(resid(m))$p.value,
    points = min(car::outlierTest(m)$bonf.p, 1, na.rm = TRUE)
  )
  cat(if (min(p) < 0.05 / 4) names(which.min(p)) else "none", "\n")
}
