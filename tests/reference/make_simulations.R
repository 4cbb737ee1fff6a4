# Writes simulations.json: the scenarios simulated in plain R, sharing no code with lmassume.
# Run it in this folder: Rscript make_simulations.R
n <- 250
s <- 0.6
replicates <- 5000

# `centre` and `error` describe the population. `spoil` changes the sample, but not the new observations.
generator <- function(scenario, centre = function(x) 2 * x, error = function(x) 2 * rnorm(length(x)), spoil = identity)
  list(scenario = scenario, centre = centre, error = error, spoil = spoil)
unit <- function(x) (x - 25) / 25

# By kind. The tests check every entry, so a new one needs only a run of this script.
generators <- list(
  plain = generator("valid"),
  quadratic = generator("nonlinear", centre = function(x) 2 * x + 6 * s^2 * (unit(x)^2 - 1 / 3) / sqrt(4 / 45)),
  fan = generator("heteroscedastic",
    error = function(x) 2 * rnorm(length(x)) * exp(2 * s * unit(x)) / sqrt(sinh(4 * s) / (4 * s))),
  skewed = generator("non-normal", error = function(x) 2 * (rlnorm(length(x), -s^2 / 2, s) - 1) / sqrt(expm1(s^2))),
  ar1 = generator("correlated", spoil = function(d) {
    rho <- 0.9 * s
    transform(d, y = 2 * x + 2 * as.numeric(arima.sim(list(ar = rho), n, sd = sqrt(1 - rho^2), n.start = 100)))
  }),
  influential = generator("leverage", spoil = function(d) {
    d[n, ] <- d[n, ] + c(50 * s, 2 * 50 * s - 60 * s)
    d
  }),
  # The hidden variable is 0.7 times the standardised x, which moves the mean, plus noise of its own.
  confounder = generator("hidden",
    centre = function(x) 2 * x + 2 * s * 0.7 * (x - 25) / (50 / sqrt(12)),
    error = function(x) 2 * rnorm(length(x)) + 2 * s * sqrt(0.51) * rnorm(length(x))))

one_study <- function(g) {
  draw <- function(x) data.frame(x, y = g$centre(x) + g$error(x))
  m <- lm(y ~ x, g$spoil(draw(sort(runif(n, 0, 50)))))
  new <- draw((0:99 + runif(100)) / 2)
  inside <- function(value, band) band[, "lwr"] <= value & value <= band[, "upr"]
  prediction <- predict(m, new, interval = "prediction")
  c(slope.bias = coef(m)[["x"]] - 2,
    slope.coverage = prod(confint(m, "x") - 2) <= 0,
    mean.coverage = mean(inside(g$centre(new$x), predict(m, new, interval = "confidence"))),
    prediction.coverage = mean(inside(new$y, prediction)),
    prediction.coverage.high = mean(inside(new$y, prediction)[new$x > 45]),
    prediction.miss.above = mean(new$y > prediction[, "upr"]))
}

average <- function(values) list(value = mean(values), error = sd(values) / sqrt(replicates))
# The error is the variance's, carried over by the delta method.
spread <- function(values) list(value = sd(values), error = average((values - mean(values))^2)$error / (2 * sd(values)))

figures <- function(g) {
  set.seed(2027)  # For each generator, so that adding one leaves the others' figures alone.
  studies <- replicate(replicates, one_study(g))
  list(scenario = g$scenario, figures = c(apply(studies, 1, average), list(slope.sd = spread(studies["slope.bias", ]))))
}

jsonlite::write_json(list(n = n, severity = s, replicates = replicates, kinds = lapply(generators, figures)),
  "simulations.json", auto_unbox = TRUE, digits = I(6))
