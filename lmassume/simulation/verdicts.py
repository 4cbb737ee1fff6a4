"""The one rule that turns simulated figures into words, for the Lab, Consequences and Practice."""

from dataclasses import dataclass
from typing import Protocol

from lmassume.simulation.measures import REGIONS, Measure, Study
from lmassume.simulation.population import PLACES
from lmassume.wording import figure, level_percent, percent, split_unit, to_error

HOLDS, WIDE, STRAINED, BREAKS, UNSCORED = "holds", "needlessly wide", "strained", "breaks", "not scored"
# From best to worst.
WORDS = (UNSCORED, HOLDS, WIDE, STRAINED, BREAKS)
GOALS = ("The estimate", "The confidence interval and test", "The prediction interval")
_RIGHT_HEIGHT = "The line's height is right on average."


class Names(Protocol):
    """What an example, or a student's own model, calls things."""

    @property
    def yname(self) -> str: ...

    def in_slope_units(self, text: str, /) -> str: ...

    def in_y_units(self, text: str, /) -> str: ...

    def place_in_words(self, x: float, /) -> str: ...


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


def _slope(study: Study, setting: Names) -> tuple[str, str]:
    bias = study.measures["slope.bias"]
    word = judge_bias(bias, study.measures["slope.sd"].value)
    if word == HOLDS:
        truth = figure(study.true_slope, 3) if study.true_slope else "0"
        return word, f"The slope is right on average: {setting.in_slope_units(truth)}."
    # Two digits of the bias, if the simulation has them.
    blur = max(bias.error, abs(bias.value) / 20)
    size, average, truth = (
        to_error(value, blur) for value in (abs(bias.value), study.true_slope + bias.value, study.true_slope)
    )
    side = "high" if bias.value > 0 else "low"
    if study.true_slope * (study.true_slope + bias.value) > 0:
        side = "steep" if bias.value * study.true_slope > 0 else "flat"
    return word, f"The slope is too {side} by {setting.in_slope_units(size)}: it averages {average}, not {truth}."


def _height(study: Study, setting: Names) -> tuple[str, str]:
    bias, spread = study.measures["mean.bias.worst"], study.measures["mean.sd.worst"].value
    word = judge_bias(bias, float(study.yardsticks[study.worst_place]))
    if judge_bias(bias, spread) == HOLDS:
        return word, _RIGHT_HEIGHT
    off = f"too {'high' if bias.value > 0 else 'low'} by {setting.in_y_units(figure(abs(bias.value)))}"
    if word == HOLDS:
        return word, f"The line runs {off}, which is little beside the noise."
    return word, f"The line runs {off} at {setting.place_in_words(study.places[study.worst_place])}."


def _estimate(study: Study, setting: Names) -> tuple[str, str]:
    rules = {"slope.bias": _slope, "mean.bias.worst": _height}
    parts = [rule(study, setting) for measure, rule in rules.items() if measure in study.measures]
    if not parts:
        return UNSCORED, "In some samples the fit has no finite height once the power of y is undone."
    # What fails comes first, so that the words cannot seem to dispute the verdict.
    words, sentences = zip(*sorted(parts, key=lambda part: -WORDS.index(part[0])), strict=True)
    if words[0] == HOLDS and sentences[1:] == (_RIGHT_HEIGHT,):
        sentences = (sentences[0], "So is the line's height.")
    return words[0], " ".join(sentences)


def _interval(study: Study, setting: Names) -> tuple[str, str]:
    measures, level = study.measures, study.experiment.level
    mean = f"the typical {split_unit(setting.yname)[0]}" if study.is_transformed else "the true mean"
    targets = {"slope.coverage": "the true slope", "mean.coverage": mean}
    found = {target: measures[key] for key, target in targets.items() if key in measures}
    word = worst(*(judge_coverage(coverage, level, study.replicates) for coverage in found.values()))
    sentences = []
    if study.true_slope == 0 and "slope.rejection" in measures:
        del found["the true slope"]
        alarms, promised = percent(measures["slope.rejection"].value), level_percent(1 - level)
        sentences.append(f"The test finds an effect that is not there in {alarms} of samples; it promises {promised}.")
    if caught := [f"{target} {percent(coverage.value)}" for target, coverage in found.items()]:
        caught[0] += " of the time"
        sentences.append(f"{level_percent(level)} intervals catch {', and '.join(caught)}.")
    return word, " ".join(sentences)


def _prediction(study: Study, setting: Names) -> tuple[str, str]:
    found, level = study.measures, study.experiment.level
    if "prediction.coverage" not in found:
        return UNSCORED, "This method gives no interval for a single new observation."
    regions = {name: found[f"prediction.coverage.{name}"] for name in REGIONS}
    tails = [found["prediction.miss.below"], found["prediction.miss.above"]]
    by_region = [judge_coverage(coverage, level, 2 * study.replicates) for coverage in regions.values()]
    by_tail = [judge_misses(misses, (1 - level) / 2, PLACES * study.replicates) for misses in tails]
    words = by_region + by_tail
    word = WIDE if set(words) == {WIDE} else worst(*(HOLDS if each == WIDE else each for each in words))
    text = f"{level_percent(level)} intervals catch {percent(found['prediction.coverage'].value)} of new points"
    if word in {STRAINED, BREAKS} and word in by_region and not (word in by_tail and WIDE in by_tail):
        name, coverage = min(regions.items(), key=lambda item: item[1].value)
        if found["prediction.coverage"].value - coverage.value < 0.01:
            return word, f"{text}."
        place = setting.place_in_words(study.places[REGIONS[name]].mean())
        return word, f"{text}, but only {percent(coverage.value)} at {place}."
    if word in {STRAINED, BREAKS}:
        below, above = (percent(misses.value, 0) for misses in tails)
        return (
            word,
            f"{text}, but {below} fall below and {above} above; each should be {level_percent((1 - level) / 2)}.",
        )
    return word, f"{text}."


def judge(study: Study, setting: Names) -> tuple[Verdict, ...]:
    """In the setting's names and units."""
    rules = (_estimate, _interval, _prediction)
    return tuple(Verdict(goal, *rule(study, setting)) for goal, rule in zip(GOALS, rules, strict=True))
