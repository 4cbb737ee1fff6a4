# Writes r.json, the numbers that the tests compare with. Run it in this folder: Rscript make_fixtures.R
suppressMessages({library(car); library(lmtest); library(sandwich); library(splines); library(jsonlite)})

set.seed(2027)
n <- 60
x <- sort(round(runif(n, 1, 50), 2))
study <- data.frame(
  x, z = round(rnorm(n) + x / 25, 3), g = sample(c("low", "Mid", "top"), n, TRUE), site = rep(1:12, each = 5),
  w = round(runif(n, 0.5, 3), 2), dose = rep(c(1, 2, 4, 8, 16), 12))
study$y <- round(20 + 2 * x + study$z + (study$g == "top") * 4 + rt(n, 4) * exp(x / 30), 3)
study$sold <- rbinom(n, 1, plogis(x / 10 - 2.5))
study$made <- rbinom(n, 12, plogis(study$z - 1))
study$missed <- 12 - study$made
long <- data.frame(x = round(rexp(130), 3))
long$y <- round(long$x + as.numeric(arima.sim(list(ar = 0.2), 130)), 3)
tables <- list(study = study, long = long, short = head(study, 9))

result <- function(test) c(test$statistic[[1]], test$p.value)
f_row <- function(table) c(table$F[!is.na(table$F)][1], table$`Pr(>F)`[!is.na(table$F)][1])
bins <- function(m, k) cut(fitted(m), quantile(fitted(m), 0:k / k), include.lowest = TRUE)

linear <- function(formula, table, weighted = FALSE) {
  d <- tables[[table]]
  m <- if (weighted) lm(as.formula(formula), d, weights = w) else lm(as.formula(formula), d)
  s <- summary(m)
  outlier <- outlierTest(m, cutoff = Inf, n.max = 1)
  plain <- !weighted && attr(terms(m), "intercept") == 1
  list(
    formula = formula, table = table, weighted = weighted, terms = names(coef(m)),
    tidy = cbind(coef(s), confint(m)),
    robust = sapply(c("HC0", "HC1", "HC2", "HC3"), function(type) sqrt(diag(vcovHC(m, type))), simplify = FALSE),
    glance = c(s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic[[1]], AIC(m), BIC(m), m$df.residual),
    augment = cbind(fitted(m), resid(m), hatvalues(m), influence(m)$sigma, cooks.distance(m), rstandard(m), rstudent(m)),
    confidence = predict(m, d[c(2, 5, 8), ], interval = "confidence", level = 0.9),
    prediction = predict(m, d[c(2, 5, 8), ], interval = "prediction", weights = 1),
    vif = if (plain && length(attr(terms(m), "term.labels")) > 1) I(as.matrix(suppressMessages(vif(m)))[, 1]),
    tests = if (plain) list(
      "shapiro-wilk" = result(shapiro.test(resid(m))), "breusch-pagan" = result(bptest(m)),
      "durbin-watson" = result(dwtest(m)), reset = result(resettest(m)),
      white = result(bptest(m, ~ fitted(m) + I(fitted(m)^2))),
      outlier = c(outlier$rstudent[[1]], min(1, outlier$p[[1]] * nobs(m)))))
}

logistic <- function(formula) {
  m <- glm(as.formula(formula), binomial, study)
  list(formula = formula, tidy = coef(summary(m)), glance = c(m$null.deviance, deviance(m), AIC(m)),
       augment = cbind(predict(m), resid(m), hatvalues(m), cooks.distance(m), rstandard(m)),
       clustered = sqrt(diag(vcovCL(m, cluster = study$site))))
}

panels <- function(table) {
  m <- lm(y ~ x, tables[[table]])
  quartiles <- quantile(rstandard(m), c(0.25, 0.75))
  slope <- diff(quartiles) / diff(qnorm(c(0.25, 0.75)))
  list(table = table, trend = lowess(fitted(m), resid(m)), spread = lowess(fitted(m), sqrt(abs(rstandard(m)))),
       leverage = lowess(hatvalues(m), rstandard(m)), scores = qqnorm(rstandard(m), plot.it = FALSE)$x,
       line = c(quartiles[[1]] - slope * qnorm(0.25), slope), box = boxplot.stats(resid(m))$stats,
       largest = order(-abs(resid(m)))[1:3], influential = order(-cooks.distance(m))[1:3])
}

m <- lm(y ~ x, study)
reweighted <- m
for (step in 1:2) {
  variance <- lm(log(resid(reweighted)^2) ~ x + I(x^2), study)
  reweighted <- lm(y ~ x, study, weights = exp(-fitted(variance)))
}
rho <- acf(resid(m), 1, plot = FALSE)$acf[2]
huber <- MASS::rlm(y ~ x, study, maxit = 50)
remedies <- list(
  hc3 = coeftest(m, vcovHC(m, "HC3"))[, ],
  wls = coef(summary(reweighted)),
  gls = coef(summary(nlme::gls(y ~ x, study, nlme::corAR1(rho + (2 + 4 * rho) / n, fixed = TRUE)))),
  "newey-west" = coeftest(m, NeweyWest(m, lag = 3, prewhite = FALSE))[, ],
  cluster = coeftest(m, vcovCL(m, cluster = study$site), df = 11)[, ],
  "cluster-means" = coef(summary(lm(y ~ x, aggregate(cbind(x, y) ~ site, study, mean)))),
  robust = coef(summary(MASS::rlm(y ~ x, study, psi = MASS::psi.bisquare, init = coef(huber), maxit = 50))),
  "leave-out" = coef(summary(lm(y ~ x, study[-which.max(cooks.distance(m)), ]))),
  polynomial = coef(summary(lm(y ~ poly(x, 3), study))),
  spline = coef(summary(lm(y ~ ns(x, 6), study))),
  "log-x" = coef(summary(lm(y ~ log(x), study))),
  "sqrt-y" = coef(summary(lm(sqrt(y) ~ x, study))))

groups <- lm(y ~ g, study)
doses <- lm(y ~ dose, study)
profile <- MASS::boxcox(m, seq(-2, 2, 0.1), plotit = FALSE)
pdf(NULL)
write_json(list(
  version = R.version.string, tables = tables,
  linear = list(
    linear("y ~ x", "study"), linear("y ~ x", "long"), linear("y ~ x", "short"), linear("y ~ x + z + g", "study"),
    linear("log(y) ~ x * g + I(z^2)", "study"), linear("y ~ (x + z + w)^2 - x:w", "study"),
    linear("sqrt(y) ~ poly(x, 3) + factor(dose)", "study"), linear("y ~ ns(x, 4) + scale(z)", "study"),
    linear("y ~ 0 + g + g:x", "study"), linear("y ~ x + g", "study", weighted = TRUE)),
  logistic = lapply(c("sold ~ x", "sold ~ x + g", "cbind(made, missed) ~ z + log(x)"), logistic),
  panels = lapply(names(tables), panels), remedies = remedies,
  grouped = list(
    list("y ~ g", "levene", f_row(leveneTest(resid(groups), factor(study$g)))),
    list("y ~ x", "levene", f_row(leveneTest(resid(m), bins(m, 5)))),
    list("y ~ dose", "lack-of-fit", f_row(anova(doses, lm(y ~ factor(dose), study)))),
    list("y ~ x", "lack-of-fit", f_row(anova(m, lm(y ~ x + bins(m, 10), study))))),
  dfbetas = list(
    plain = dfbetas(lm(y ~ x + g, study)), weighted = dfbetas(lm(y ~ x + g, study, weights = w)),
    logistic = dfbetas(glm(sold ~ x, binomial, study))),
  added_variables = unname(avPlots(lm(y ~ x + z + g, study))),
  # What car's crPlots draws.
  partial_residuals = t(residuals(lm(y ~ poly(x, 2) + z + g, study), "partial")),
  box_cox = profile$y - max(profile$y),
  ridge = coef(MASS::lm.ridge(y ~ x + z, study, lambda = c(0, 3, 40)))[, -1],
  mahalanobis = mahalanobis(study[c("x", "z")], colMeans(study[c("x", "z")]), cov(study[c("x", "z")]))
), "r.json", auto_unbox = TRUE, digits = I(12), dataframe = "columns", rownames = FALSE, null = "null")
