"""What the user should hear besides a result: progress, advice and warnings.

Each is a small value of a type of its own, and holds no sentence. `harness.cli.wording` has the
words. A function returns its notices with its result; one that cannot wait calls `tell`.
"""

from typing import ClassVar, Protocol, dataclass_transform


@dataclass_transform(frozen_default=True)
class Notice:
    """A subclass lists its fields as a dataclass does, but is far quicker to define."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.__match_args__ = tuple(cls.__annotations__)  # type: ignore[misc]

    def __init__(self, *values: object) -> None:
        vars(self).update(zip(self.__match_args__, values, strict=True))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __str__(self) -> str:
        return printer.words(self) if printer else repr(self)


class WarningNotice(Notice):
    """A reason why a result may mislead, or why something was not done."""


class Printer(Protocol):
    """What the command line installs. Without one, as under the Python API, nothing is said."""

    def words(self, notice: Notice) -> str:
        """Put the notice into words."""

    def tell(self, notice: Notice) -> None:
        """Say it now."""


printer: Printer | None = None


def tell(notice: Notice) -> None:
    """Pass a notice to the user at once, from any thread."""
    if printer:
        printer.tell(notice)
