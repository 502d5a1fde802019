"""What the calls return: a command's JSON with its keys as attributes, which can show itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any


class Fields(dict[str, Any]):
    """A JSON object whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r} among {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]


def with_attributes(value: Any) -> Any:
    """Return a JSON value with each object in it as `Fields`."""
    if isinstance(value, dict):
        return Fields({name: with_attributes(each) for name, each in value.items()})
    return [*map(with_attributes, value)] if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class Part:
    """One titled part of a result as people read it. Any field may be empty."""

    title: str
    caption: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    left: int = 1
    """How many columns are text. The others are numbers."""
    notes: Sequence[str] = ()
    verdict: str = ""
    log: str = ""

    def lines(self) -> Iterator[str]:
        """Write it as plain text."""
        yield from filter(None, (self.title, self.caption))
        rows = [row for row in (self.headings, *self.rows) if row]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (
                cell.ljust(width) if place < self.left else cell.rjust(width)
                for place, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            yield f"  {'  '.join(cells)}".rstrip()
        yield from filter(None, (*self.notes, self.verdict, self.log))


class Shown(ABC):
    """A result that prints as text, and that a notebook draws."""

    @abstractmethod
    def parts(self) -> list[Part]:
        """Lay it out."""

    def plots(self) -> Sequence[Sequence[str]]:
        """Draw the SVG figures of each of the first parts."""
        return ()

    def __repr__(self) -> str:
        return "\n\n".join("\n".join(part.lines()) for part in self.parts())

    def _repr_html_(self) -> str:
        from arena.pages.page import fragment

        return fragment(parts=self.parts(), plots=self.plots())
