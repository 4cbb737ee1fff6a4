"""Every remedy. One `Remedy` here appears in the Lab, Consequences, Real data and the library."""

from dataclasses import dataclass
from functools import partial

from lmassume.errors import InputError
from lmassume.model import changes
from lmassume.model.changes import Case, Change, bending, raising, refitting, resampling, with_fields
from lmassume.model.fit import Model
from lmassume.model.sample import Sample
from lmassume.stats import estimators, inference
from lmassume.stats.resampling import pairs_bootstrap, randomisation, wild_bootstrap

MEAN, VARIANCE, SHAPE, DEPENDENCE, POINTS = "Mean", "Variance", "Shape", "Dependence", "Unusual points"
# The columns that a remedy can ask for, as the Real data page labels them.
GROUPS, NEW_PREDICTOR, BENT_PREDICTOR = "Groups", "Predictor to add", "Which predictor"


@dataclass(frozen=True)
class Remedy:
    slug: str
    label: str
    target: str
    change: Change
    does: str
    # What it cannot do; shown where it fails.
    limit: str
    # R statements that follow `m <- lm(...)` on the data frame `d`, and leave the result in `result`.
    in_r: str = "result <- coef(summary(m))"
    keeps_slope: bool = True
    predicts_rows: bool = True
    asks_for: str = ""
    # Whether it suits a logistic model too.
    any_family: bool = False
    # It needs a new study, so it exists only for simulated data.
    redesign: bool = False
    # Roughly how many plain fits it costs; bounds the simulations.
    cost: float = 1
    # Whether that cost grows in step with the number of rows.
    pairwise: bool = False
    # What it allows for, although the residuals still show it.
    covers: tuple[str, ...] = ()

    @property
    def in_a_sentence(self) -> str:
        """Its label, with a capital only where that belongs to a name."""
        is_named = any(letter.isupper() for letter in self.label.split()[0][1:])
        return self.label if is_named else self.label[0].lower() + self.label[1:]

    def apply(self, model: Model, sample: Sample, column: str | None = None) -> Model:
        """The one way in, for simulated and real data. `column` is the one that it asks for."""
        if not (self.any_family or model.family.has_noise):
            raise InputError("This remedy is for linear models. A logistic model takes new terms, hc3 or cluster.")
        return self.change(Case(model, sample, column))


_new_mean = partial(Remedy, target=MEAN, keeps_slope=False)
_ONE_SHAPE = "It straightens one shape of curve only, and the slope is no longer per unit of x."
_NEW_SCALE = "It changes the mean and the spread together, so mending one can break the other."
_ERRORS_ONLY = (
    "It mends only the coefficients' intervals and tests: prediction intervals hardly change. "
    "It assumes a correct mean and independent, representative rows."
)
_RESAMPLED = "result <- coef(m)  # lmassume resamples for the intervals, so those would match R's only roughly"

REMEDIES = {
    remedy.slug: remedy
    for remedy in (
        _new_mean(
            "polynomial",
            "Cubic polynomial",
            change=bending("poly", 3),
            asks_for=BENT_PREDICTOR,
            any_family=True,
            cost=5,
            does="Adds the square and the cube of x. The model is still linear in its coefficients.",
            limit="A cubic cannot follow a sharp corner or a long plateau.",
        ),
        _new_mean(
            "spline",
            "Spline",
            change=bending("ns", 6),
            asks_for=BENT_PREDICTOR,
            any_family=True,
            cost=30,
            does="Joins six cubic pieces smoothly, so the data choose the curve.",
            limit="A smooth curve still rounds off sharp bends, and it needs many rows.",
        ),
        _new_mean(
            "log-x",
            "Log of x",
            change=bending("log"),
            asks_for=BENT_PREDICTOR,
            any_family=True,
            does="Fits y to the logarithm of x.",
            limit=_ONE_SHAPE,
        ),
        _new_mean(
            "sqrt-x",
            "Square root of x",
            change=bending("sqrt"),
            asks_for=BENT_PREDICTOR,
            any_family=True,
            does="Fits y to the square root of x.",
            limit=_ONE_SHAPE,
        ),
        _new_mean(
            "log-y",
            "Log of y",
            change=raising(0),
            does="Fits the logarithm of y, so effects multiply.",
            limit=_NEW_SCALE,
            cost=2,
        ),
        _new_mean(
            "sqrt-y",
            "Square root of y",
            change=raising(0.5),
            does="Fits the square root of y.",
            limit=_NEW_SCALE,
            cost=2,
        ),
        _new_mean(
            "box-cox",
            "Box-Cox power of y",
            change=raising("box-cox"),
            cost=25,
            does="Tries powers of y from −2 to 2 and keeps the most likely.",
            limit=_NEW_SCALE,
        ),
        Remedy(
            "add-predictor",
            "Add the missing predictor",
            MEAN,
            changes.add_predictor,
            "Puts the hidden variable in the model, which takes knowing of it and measuring it.",
            "It helps only if the variable added is the one that was missing.",
            asks_for=NEW_PREDICTOR,
            any_family=True,
            cost=2,
        ),
        Remedy(
            "interaction",
            "Add an interaction",
            MEAN,
            changes.add_interaction,
            "Lets the slope of the first predictor depend on the second.",
            "It allows a twist, but no bend.",
            any_family=True,
            cost=2,
        ),
        Remedy(
            "hc3",
            "HC3 standard errors",
            VARIANCE,
            with_fields(uncertainty=changes.robust_errors(3)),
            "Keeps the line, and lets each row's own residual stand for its variance.",
            _ERRORS_ONLY,
            'result <- lmtest::coeftest(m, sandwich::vcovHC(m, type = "HC3"))',
            any_family=True,
            covers=("variance",),
            cost=2,
        ),
        Remedy(
            "wls",
            "Weighted least squares",
            VARIANCE,
            refitting(estimators.estimated_weights),
            "Estimates how the spread changes along the fit, and trusts the quiet rows more.",
            "It assumes a correct mean and independent, representative rows, and its weights are only estimates.",
            "along <- fitted(m)\nfor (step in 1:2) {\n"
            "  d$.weight <- exp(-fitted(lm(log(resid(m)^2) ~ along + I(along^2))))\n"
            "  m <- update(m, weights = .weight)\n}\nresult <- coef(summary(m))",
            cost=6,
        ),
        Remedy(
            "pairs-bootstrap",
            "Pairs bootstrap",
            VARIANCE,
            resampling(pairs_bootstrap),
            "Refits on rows drawn again with replacement, and reads the interval off those slopes.",
            "It is a large-sample method that treats rows as independent. Predictions hardly change.",
            _RESAMPLED,
            covers=("variance",),
            cost=150,
        ),
        Remedy(
            "wild-bootstrap",
            "Wild bootstrap",
            VARIANCE,
            resampling(wild_bootstrap),
            "Refits with each residual's sign flipped at random, so each keeps its own x.",
            "It is a large-sample method that treats rows as independent. Predictions hardly change.",
            _RESAMPLED,
            covers=("variance",),
            cost=20,
        ),
        Remedy(
            "permutation",
            "Randomisation test",
            VARIANCE,
            resampling(partial(randomisation, studentised=False)),
            "Shuffles the residuals among the rows to see what slopes chance gives.",
            "Shuffling assumes that any residual could belong to any row, which unequal variance and dependence deny.",
            _RESAMPLED,
            cost=80,
        ),
        Remedy(
            "studentised-permutation",
            "Studentised randomisation",
            VARIANCE,
            resampling(partial(randomisation, studentised=True)),
            "Shuffles the residuals, and divides each shuffled slope by its own HC3 standard error.",
            _ERRORS_ONLY,
            _RESAMPLED,
            covers=("variance",),
            cost=100,
        ),
        Remedy(
            "quantile-prediction",
            "Prediction from residual quantiles",
            SHAPE,
            with_fields(quantile_prediction=True),
            "Builds the prediction interval from the residuals' own quantiles, not from a normal curve.",
            "It needs many rows, and the same error distribution at every x.",
            covers=("shape",),
            cost=2,
        ),
        Remedy(
            "theil-sen",
            "Theil-Sen slope",
            SHAPE,
            changes.theil_sen,
            "Takes the median of the slopes between all pairs of points.",
            "It gives an interval for the slope alone, and assumes independent errors of one distribution.",
            "x <- model.matrix(m)[, 2]\ny <- model.response(model.frame(m))\n"
            'slopes <- outer(y, y, "-") / outer(x, x, "-")\nslope <- median(slopes[is.finite(slopes)])\n'
            "result <- c(median(y - slope * x), slope)",
            predicts_rows=False,
            covers=("shape", "points"),
            cost=1,
            pairwise=True,
        ),
        Remedy(
            "gls",
            "GLS with AR(1) errors",
            DEPENDENCE,
            refitting(estimators.autoregressive),
            "Estimates how much of each error carries over to the next row, and takes that part out.",
            "It needs rows in time order, and errors that fade in this one way.",
            "e <- resid(m)\nrho <- sum(e[-1] * e[-length(e)]) / sum(e^2)\n"
            "rho <- max(-0.99, min(0.99, rho + (2 + 4 * rho) / length(e)))\n"
            "X <- model.matrix(m)[, !is.na(coef(m)), drop = FALSE]\ny <- model.response(model.frame(m))\n"
            "result <- coef(summary(nlme::gls(y ~ 0 + X, correlation = nlme::corAR1(rho, fixed = TRUE))))",
            cost=3,
        ),
        Remedy(
            "newey-west",
            "Newey-West errors",
            DEPENDENCE,
            with_fields(uncertainty=lambda fit: inference.newey_west(fit.solution)),
            "Keeps the line, and lets the standard errors count correlation between nearby rows.",
            "It is a partial remedy: it counts only a few lags, and underestimates those.",
            "lag <- floor(4 * (nobs(m) / 100)^(2 / 9))\n"
            "result <- lmtest::coeftest(m, sandwich::NeweyWest(m, lag = lag, prewhite = FALSE))",
            covers=("series", "variance"),
            cost=2,
        ),
        Remedy(
            "cluster",
            "Cluster-robust errors",
            DEPENDENCE,
            changes.grouping(uncertainty=changes.cluster_errors),
            "Keeps the line, and treats each group, not each row, as one independent unit.",
            "It needs many groups, and groups that are independent of each other.",
            "result <- lmtest::coeftest(m, sandwich::vcovCL(m, cluster = group), df = length(unique(group)) - 1)",
            any_family=True,
            asks_for=GROUPS,
            covers=("groups", "variance"),
            cost=2,
        ),
        Remedy(
            "cluster-means",
            "Cluster means",
            DEPENDENCE,
            changes.grouping(prepare=changes.cluster_means),
            "Averages each group into one row, and fits those.",
            "It predicts group means, not individuals, and suits groups of similar size.",
            "d[] <- lapply(d, function(v) if (is.numeric(v)) ave(v, group) else v)\n"
            "m <- update(m, data = d[!duplicated(group), ])\nresult <- coef(summary(m))",
            predicts_rows=False,
            asks_for=GROUPS,
            cost=2,
        ),
        Remedy(
            "better-design",
            "Better design",
            DEPENDENCE,
            with_fields(),
            "Runs the study again with x assigned in random order, so shared errors no longer line up with x.",
            "It protects the slope. The height of the line is still less certain than the formulas say.",
            redesign=True,
        ),
        Remedy(
            "robust",
            "Robust fit (bisquare)",
            POINTS,
            refitting(estimators.bisquare),
            "Gives less weight to rows far from the line, and none to those very far.",
            "It describes the bulk of the data: its intervals ignore real tails, and a lone far-out x can still "
            "capture it.",
            "X <- model.matrix(m)[, !is.na(coef(m)), drop = FALSE]\ny <- model.response(model.frame(m))\n"
            "start <- MASS::rlm(X, y, maxit = 50)\n"
            "result <- coef(summary(MASS::rlm(X, y, psi = MASS::psi.bisquare, init = coef(start), maxit = 50)))",
            covers=("shape", "points"),
            cost=20,
        ),
        Remedy(
            "leave-out",
            "Leave out the most influential point",
            POINTS,
            with_fields(prepare=changes.without_most_influential),
            "Refits without the row of largest Cook's distance. That needs a reason from outside the data, such as a "
            "recording error.",
            "Deleting a row only because it is extreme makes the intervals too narrow.",
            "worst <- which.max(cooks.distance(m))\nm <- update(m, data = d[-worst, ])\nresult <- coef(summary(m))",
            cost=3,
        ),
    )
}


def find_remedy(slug: str) -> Remedy:
    if slug not in REMEDIES:
        raise InputError(f"The remedy must be one of {', '.join(REMEDIES)}; got “{slug}”.")
    return REMEDIES[slug]
