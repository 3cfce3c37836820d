"""A table, as both LaTeX and HTML are given it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    """A cell that is centred over `span` columns."""

    text: str
    span: int = 1
    bold: bool = False


Row = list[str | Heading]


@dataclass(frozen=True)
class Table:
    """`columns` has a letter for each: l is text, p wrapped text, r a number, m a marked share.

    A rule divides the `blocks`, and a long table breaks between them where it can.
    """

    name: str
    caption: str
    columns: str
    header: list[Row]
    blocks: list[list[Row]]
