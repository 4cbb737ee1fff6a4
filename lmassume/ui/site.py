"""The pages of the app, and their addresses."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    title: str
    # The slots of the browser's storage that it reads.
    slots: tuple[str, ...] = ()
    # Whether the top bar carries the Lab's setup to and from it.
    has_setup: bool = False


HOME = "lab"
PAGES = {
    HOME: Page("Lab", has_setup=True),
    "consequences": Page("Consequences", has_setup=True),
    "lessons": Page("Lessons", ("lessons", "bookmark")),
    "two-predictors": Page("Two predictors"),
    "logistic": Page("Logistic"),
    "practice": Page("Practice", ("record", "answers")),
    "data": Page("Real data", ("models",)),
    "teach": Page("Teach", ("homework",)),
}


def href(address: str) -> str:
    """A page's path and a query, as in "lab?n=30", relative to the page on show."""
    path, mark, query = address.partition("?")
    return f"./{'' if path == HOME else path}{mark}{query}"
