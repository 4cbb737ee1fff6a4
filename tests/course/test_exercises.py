import random
from collections import Counter

import pytest

from lmassume.course import forecasts, mysteries
from lmassume.course.mysteries import LEVELS, NAMEABLE
from lmassume.course.record import FAIR, RIGHT, WRONG, Try, difficulty, read_tries, standings
from lmassume.diagnosis.null_residuals import SIZE, line_up
from lmassume.figures.line_up import LINE_UP_PANELS, line_up_plots
from lmassume.simulation.setup import Setup


def mark(setup, guess):
    return mysteries.mark_diagnosis(setup, setup.fit(), guess)


def test_nobody_is_marked_wrong_for_missing_what_is_not_there():
    dice, marks = random.Random(1), Counter()
    for _ in range(150):
        setup = mysteries.mystery(dice, LEVELS[-1], 100, mysteries.kinds_of(list(NAMEABLE)))
        assert mark(setup, setup.scenario).mark == RIGHT
        marks[found := mark(setup, "valid").mark] += 1
        assert found != WRONG or setup.kind_entry.symptom.p_value(setup.fit()) < 0.01
    assert marks.keys() == {RIGHT, FAIR, WRONG}


def test_a_wrong_answer_is_told_why_it_tempts():
    marked = mark(Setup("heteroscedastic", severity=1.0), "non-normal")
    assert marked.mark == WRONG
    assert "heavy tails" in marked.comment


@pytest.mark.parametrize("panel", LINE_UP_PANELS)
def test_a_line_up_has_a_fault_to_hide_and_gives_nothing_away(panel):
    faults = mysteries.kinds_of([slug for slug in NAMEABLE if slug != "valid"], panel)
    batch, _ = line_up(mysteries.mystery(random.Random(2), LEVELS[0], 60, faults).fit(), 3)
    plots = line_up_plots(batch, panel)
    assert len(plots) == SIZE
    assert len({(plot.x, plot.y, len(plot.marks)) for plot in plots}) == 1


def test_the_simulation_picks_the_repair():
    def best(*setup):
        return forecasts.best_remedies(forecasts.candidates(Setup(*setup, 1.0)))

    assert best("heteroscedastic", "fan") == ["wls"]
    assert forecasts.mark_remedy("hc3", best("heteroscedastic", "fan")) == WRONG
    assert forecasts.mark_remedy("", best("hidden", "offset")) == RIGHT


def test_difficulty_follows_the_record():
    def level(marks):
        names = {"r": RIGHT, "f": FAIR, "w": WRONG}
        return difficulty([Try("", "diagnose", "", "", names[each]) for each in marks], "diagnose", 3)

    assert [level(marks) for marks in ("", "rr", "rfrr", "r" * 20, "r" * 20 + "w", "www")] == [0, 0, 1, 2, 1, 0]


def test_only_well_formed_tries_are_read():
    good = {"id": "a", "exercise": "diagnose", "truth": "valid", "guess": "leverage", "mark": WRONG}
    (standing,) = standings(read_tries([good, 3, {"id": "b"}, good | {"truth": []}]))
    assert (standing.right, standing.counted, standing.confusions) == (0, 1, [("leverage", 1)])
    assert read_tries("text") == []
