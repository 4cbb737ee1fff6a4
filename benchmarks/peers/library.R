# Baseline: R doing the library's jobs. Run: Rscript library.R FILE ROWS. Writes that many diamonds to FILE,
# repeating them if need be, and prints each job's median milliseconds as JSON.
suppressMessages({library(car); library(lmtest); library(sandwich)})
args <- commandArgs(TRUE)
set.seed(1)
rows <- rep_len(sample(nrow(ggplot2::diamonds)), as.integer(args[2]))
write.csv(ggplot2::diamonds[rows, ], args[1], row.names = FALSE)
d <- read.csv(args[1], stringsAsFactors = TRUE)
d$dear <- as.numeric(d$price > 2400)
formula <- log(price) ~ log(carat) + cut + color + clarity
m <- lm(formula, d)

per_row <- function(m) {
  found <- lm.influence(m, do.coef = FALSE)
  list(hat = found$hat, std = rstandard(m, found), stud = rstudent(m, found), cook = cooks.distance(m, found))
}
jobs <- list(
  "read_table" = function() read.csv(args[1]),
  "fit" = function() lm(formula, d),
  "fit, logistic" = function() glm(dear ~ depth + table + cut, binomial, d),
  "tidy, HC3" = function() coeftest(m, vcovHC(m, "HC3")),
  "glance" = function() c(summary(m)$r.squared, AIC(m)),
  "predict" = function() predict(m, d, interval = "prediction"),
  "check" = function() list(bptest(m), dwtest(m), resettest(m), outlierTest(m), if (nobs(m) <= 5000) shapiro.test(resid(m))),
  "vif" = function() vif(m),
  # The numbers behind the four panels, with nothing drawn.
  "fit, augment and plot" = function() {
    m <- lm(formula, d); found <- per_row(m)
    list(lowess(fitted(m), resid(m)), lowess(fitted(m), sqrt(abs(found$std))), lowess(found$hat, found$std))
  })

timed <- function(job) {
  job()
  median(replicate(7, {start <- Sys.time(); job(); 1000 * as.numeric(Sys.time() - start, units = "secs")}))
}
cat(jsonlite::toJSON(lapply(jobs, timed), auto_unbox = TRUE), "\n")
