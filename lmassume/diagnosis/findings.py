"""What a diagnosis says on one topic."""

from dataclasses import dataclass

from lmassume.diagnosis.account import COLLINEARITY, DESIGN, MEAN, POINTS, SHAPE, VARIANCE
from lmassume.diagnosis.descriptions import Alike
from lmassume.diagnosis.steps import Step

MAIN, ALSO, EXPLAINED, SMALL, QUIET, UNKNOWN = "main", "also", "explained", "small", "quiet", "unknown"
# For the reader, from the most pressing to the least.
STATUSES = {
    MAIN: "main finding",
    ALSO: "also present",
    EXPLAINED: "a side effect",
    SMALL: "too small to matter",
    UNKNOWN: "cannot tell",
    QUIET: "no clear sign",
}
HANDLED = "allowed for"
TITLES = {
    DESIGN: "Dependence between rows",
    POINTS: "Unusual rows",
    MEAN: "The form of the mean",
    VARIANCE: "Unequal variance",
    SHAPE: "The shape of the errors",
    COLLINEARITY: "Collinearity",
}


@dataclass(frozen=True)
class Finding:
    topic: str
    status: str
    text: str
    # Positions in the whole fit, worst first.
    rows: tuple[int, ...] = ()
    terms: tuple[str, ...] = ()
    advice: str = ""
    steps: tuple[Step, ...] = ()
    alike: Alike | None = None
    # Whether the remedy in force allows for it.
    is_handled: bool = False

    @property
    def title(self) -> str:
        return TITLES[self.topic]

    @property
    def word(self) -> str:
        return HANDLED if self.is_handled else STATUSES[self.status]

    @property
    def needs_attention(self) -> bool:
        return self.status in {MAIN, ALSO} and not self.is_handled

    @property
    def next(self) -> str:
        return " ".join(filter(None, [self.advice, *map(str, self.steps)]))
