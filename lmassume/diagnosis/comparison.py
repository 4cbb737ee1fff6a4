"""Sets the rivals against each other: allow for the likeliest, look again, and drop any that a later one explains."""

from dataclasses import dataclass

from lmassume.diagnosis.account import MEAN, POINTS, SHAPE, VARIANCE, Account, Explanation
from lmassume.diagnosis.rivals import evidence_for_logs, likeliest, topics_of
from lmassume.diagnosis.subject import Subject

MOST_EXPLANATIONS = 6
# Two explanations are close when their p-values are within a factor of about 20.
CLOSE = 3.0
# Any long tail makes some rows look odd, and blaming rows is the costlier mistake, so they must win by this much.
ROW_DOUBT = 1.5

Rivals = dict[str, Explanation]


@dataclass(frozen=True)
class Comparison:
    # Each topic's likeliest explanation with nothing allowed for, and with all of the account allowed for.
    at_first: Rivals
    at_last: Rivals
    account: Account

    @property
    def main(self) -> Explanation | None:
        return next(iter(self.account.allowed), None)

    @property
    def explained(self) -> list[str]:
        """The topics that showed at first, and that the account needs no explanation for."""
        shown = [topic for topic, found in self.at_first.items() if found.matters]
        remaining = [topic for topic, found in self.at_last.items() if found.matters]
        return [topic for topic in shown if self.main and not self.account.of(topic) and topic not in remaining]

    @property
    def runner_up(self) -> Explanation | None:
        """One that the account explains away, although it does nearly as well by itself."""
        if not self.main:
            return None
        bar = self.at_first.get(self.main.topic, self.main).evidence - CLOSE
        others = [self.at_first[topic] for topic in self.explained]
        return max((each for each in others if each.evidence > bar), key=lambda each: each.evidence, default=None)


def _rivals(account: Account) -> Rivals:
    topics = [topic for topic in topics_of(account.subject) if topic != SHAPE or not account.of(SHAPE)]
    return {topic: found for topic in topics if (found := likeliest(account, topic))}


def _rows_beat(rows: Explanation, other: Explanation, account: Account) -> bool:
    left = likeliest(account.plus(rows), other.topic)
    if other.topic == SHAPE:
        return rows.evidence > other.evidence + ROW_DOUBT + (max(0, left.evidence) if left else 0)
    # A curve or a spread can reach out to a few rows, and so do well with no support from the others.
    if (other.topic == MEAN or rows.kind == "apart") and not (left and left.matters):
        return True
    return rows.evidence > other.evidence


def _winner(account: Account, rivals: Rivals) -> Explanation | None:
    known = {each.identity for each in account.allowed}
    serious = {topic: each for topic, each in rivals.items() if each.matters and each.identity not in known}
    rows = serious.pop(POINTS, None)
    best = max(serious.values(), key=lambda each: each.evidence, default=None)
    return rows if rows and (best is None or _rows_beat(rows, best, account)) else best


def _first_if_multiplying(subject: Subject, rivals: Rivals) -> Explanation | None:
    """Effects that multiply give a bend, a fan, a long tail and odd rows at once, and any of them may show most.

    If logarithms do better than every rival, the tail and the rows are not where to start.
    """
    if not rivals or evidence_for_logs(subject) < max(each.evidence for each in rivals.values()):
        return None
    found = [each for topic, each in rivals.items() if topic in {MEAN, VARIANCE} and each.matters]
    shape = rivals.get(SHAPE)
    return max(found, key=lambda each: each.evidence, default=shape if shape and shape.matters else None)


def _reconsidered(account: Account, settled: Explanation | None) -> Account:
    """Each explanation is fitted again, now that the later ones are allowed for."""
    for earlier in account.allowed[:-1]:
        rest = account.without(earlier)
        # A shape has no bearing on the mean or the spread, only on which rows are odd.
        bearing = tuple(each for each in rest.allowed if each.topic != SHAPE or earlier.topic == POINTS)
        again = likeliest(Account(account.subject, bearing), earlier.topic)
        if earlier is settled and not (again and again.matters):
            continue
        kept = (again if each is earlier else each for each in account.allowed)
        account = Account(account.subject, tuple(filter(None, kept))) if again and again.matters else rest
    return account


def compare(subject: Subject) -> Comparison:
    account = Account(subject)
    at_first = rivals = _rivals(account)
    if first := _first_if_multiplying(subject, rivals):
        rivals = _rivals(account := account.plus(first))
    while len(account.allowed) < MOST_EXPLANATIONS and (winner := _winner(account, rivals)):
        account = account.plus(winner)
        rivals = _rivals(account)
    return Comparison(at_first, rivals, _reconsidered(account, first))
