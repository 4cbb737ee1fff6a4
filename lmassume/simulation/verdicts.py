"""The one rule that turns simulated figures into words, for the Lab, Consequences and Practice."""

from dataclasses import dataclass
from functools import lru_cache

from lmassume.errors import InputError
from lmassume.simulation import monte_carlo
from lmassume.simulation.monte_carlo import GRID, REGIONS, Measure, Study
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import Array
from lmassume.wording import figure, level_percent, percent, sentence, to_error

HOLDS, WIDE, STRAINED, BREAKS, UNSCORED = "holds", "needlessly wide", "strained", "breaks", "not scored"
# From best to worst.
WORDS = (UNSCORED, HOLDS, WIDE, STRAINED, BREAKS)
GOALS = ("The estimate", "The confidence interval and test", "The prediction interval")

# The long run has a seed of its own, so that a verdict does not change with the sample on show.
SEED = 20_270_101


@dataclass(frozen=True)
class Verdict:
    goal: str
    word: str
    evidence: str


def worst(*words: str) -> str:
    return max(words, key=WORDS.index, default=UNSCORED)


def judge_bias(bias: Measure, spread: float) -> str:
    if abs(bias.value) <= 3 * bias.error or abs(bias.value) < 0.25 * spread:
        return HOLDS
    return STRAINED if abs(bias.value) <= spread else BREAKS


def judge_misses(misses: Measure, nominal: float, trials: int) -> str:
    times = misses.value / nominal
    # Few misses give a small measured error, which would make any shortfall look certain: use the nominal rate's.
    error = misses.error / min(1, times**0.5) if misses.error else (nominal * (1 - nominal) / trials) ** 0.5
    if abs(misses.value - nominal) <= 3 * error:
        return HOLDS
    # At a low level the ratio cannot reach 2.5, so catching under half of what was promised also breaks.
    if times > 2.5 or 1 - misses.value < (1 - nominal) / 2:
        return BREAKS
    return STRAINED if times > 1.5 else WIDE if times < 0.5 else HOLDS


def judge_coverage(coverage: Measure, level: float, trials: int) -> str:
    return judge_misses(Measure(1 - coverage.value, coverage.error), 1 - level, trials)


def _estimate(study: Study) -> tuple[str, str]:
    found, parts = study.measures, []
    if bias := found.get("slope.bias"):
        word = judge_bias(bias, found["slope.sd"].value)
        blur = bias.error * (20 if word == HOLDS else 1)  # Digits that are only noise would suggest a bias.
        average, truth = (to_error(study.true_slope + shift, blur) for shift in (bias.value, 0))
        parts.append((word, f"the slope averages {average} against a true {truth}"))
    if bias := found.get("mean.bias.worst"):
        word, size = judge_bias(bias, spread := found["mean.sd.worst"].value), abs(bias.value)
        side, times = "high" if bias.value > 0 else "low", figure(size / spread)
        off = f"near x = {GRID[study.worst_place]:.0f} the fit runs {figure(size)} too {side} ({times} times its SD)"
        parts.append((word, "the fit is centred on the mean of y" if word == HOLDS else off))
    if not parts:
        return UNSCORED, "After a power of y, the fit no longer estimates this slope or mean."
    # What fails comes first, so that the sentence cannot seem to dispute the verdict.
    words, clauses = zip(*sorted(parts, key=lambda part: part[0] == HOLDS), strict=True)
    return worst(*words), sentence((", although " if words[0] != HOLDS == words[-1] else ", and ").join(clauses))


def _interval(study: Study) -> tuple[str, str]:
    found = {name: study.measures[key] for name in ("slope", "mean") if (key := f"{name}.coverage") in study.measures}
    if not found:
        return UNSCORED, "The intervals are on the transformed scale, so only predictions are scored."
    caught = [f"the true {name} {percent(coverage.value)}" for name, coverage in found.items()]
    caught[0] += " of the time"
    text = f"{level_percent(study.setup.level)} intervals catch {', and '.join(caught)}."
    return worst(*(judge_coverage(coverage, study.setup.level, study.replicates) for coverage in found.values())), text


def _prediction(study: Study) -> tuple[str, str]:
    found, level = study.measures, study.setup.level
    if "prediction.coverage" not in found:
        return UNSCORED, "This method gives no interval for a single new observation."
    regions = {name: found[f"prediction.coverage.{name}"] for name in REGIONS}
    tails = [found["prediction.miss.below"], found["prediction.miss.above"]]
    by_region = [judge_coverage(coverage, level, 2 * study.replicates) for coverage in regions.values()]
    by_tail = [judge_misses(misses, (1 - level) / 2, len(GRID) * study.replicates) for misses in tails]
    words = by_region + by_tail
    word = WIDE if set(words) == {WIDE} else worst(*(HOLDS if each == WIDE else each for each in words))
    text = f"{level_percent(level)} intervals catch {percent(found['prediction.coverage'].value)} of new points"
    if word in {STRAINED, BREAKS} and word in by_region and not (word in by_tail and WIDE in by_tail):
        name, coverage = min(regions.items(), key=lambda item: item[1].value)
        return word, f"{text}, and {percent(coverage.value)} at {name} x."
    if word in {STRAINED, BREAKS}:
        below, above = (percent(misses.value, 0) for misses in tails)
        return (
            word,
            f"{text}, but {below} fall below and {above} above; each should be {level_percent((1 - level) / 2)}.",
        )
    return word, f"{text}."


def judge(study: Study) -> tuple[Verdict, ...]:
    rules = (_estimate, _interval, _prediction)
    return tuple(Verdict(goal, *rule(study)) for goal, rule in zip(GOALS, rules, strict=True))


@lru_cache(maxsize=48)
def _study(setup: Setup) -> Study:
    return monte_carlo.run(setup, monte_carlo.replicates_for(setup), SEED)


def long_run(setup: Setup) -> Study:
    """Every replicate's scores, about half a megabyte; shared by all visitors."""
    return _study(setup.long_run())


@lru_cache(maxsize=256)
def _null_p_values(setup: Setup) -> Array:
    return monte_carlo.p_values_of_truth(setup, monte_carlo.replicates_for(setup), SEED)


def null_p_values(setup: Setup) -> Array:
    return _null_p_values(setup.long_run())


@dataclass(frozen=True)
class Summary:
    verdicts: tuple[Verdict, ...]
    measures: dict[str, Measure]
    replicates: int


@lru_cache(maxsize=4096)
def _summary(setup: Setup) -> Summary:
    study = _study(setup)
    return Summary(judge(study), study.measures, study.replicates)


def summary(setup: Setup) -> Summary:
    """Small enough to keep for thousands of setups."""
    return _summary(setup.long_run())


def summary_or_reason(setup: Setup) -> Summary | str:
    """For a list of remedies, of which some may not apply."""
    try:
        return summary(setup)
    except InputError as error:
        return str(error)
