"""Declarations from which `compare`, the pickers and the command line learn about options."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any, Protocol, TypeVar

import numpy as np

from ..errors import InputError
from ..wording import listed


@dataclass(frozen=True)
class Option:
    """One keyword of `compare`.

    Attributes
    ----------
    kind
        ``bool``, ``int``, ``float`` or ``str``.
    default
        ``None`` means off or automatic, and is then also a valid value.
    help
        One sentence for a biologist.
    choices, minimum, maximum
        The values allowed; both limits are included.
    """

    name: str
    kind: type
    default: Any
    help: str
    choices: tuple[Any, ...] = ()
    minimum: float = -inf
    maximum: float = inf

    def check(self, value: Any) -> Any:
        """Return the value as a plain Python one, or say what was expected."""
        value = value.item() if isinstance(value, np.generic) else value
        value = inf if isinstance(value, str) and value == "inf" else value  # As JSON holds it.
        if value is None and self.default is None:
            return None
        if self.choices or self.kind is bool:
            choices = self.choices or (True, False)
            if value in choices:
                return choices[choices.index(value)]
            expected = "one of " + ", ".join(map(repr, choices))
        else:
            numeric = isinstance(value, Integral if self.kind is int else Real)
            if numeric and not isinstance(value, bool) and self.minimum <= value <= self.maximum:
                return self.kind(value)
            expected = "a whole number" if self.kind is int else "a number"
            upper = "up" if self.maximum == inf else f"to {self.maximum:,.15g}"
            expected += f" from {self.minimum:,.15g} {upper}"
        raise InputError(f"{self.name} must be {expected}, not {value!r}.")


def settle(options: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the value given for each option, and fill in the defaults."""
    return {option.name: option.check(given.get(option.name, option.default)) for option in options}


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Record = TypeVar("Record", bound=_Named)


class Registry(Mapping[str, Record]):
    """The measures or the methods, by name."""

    def __init__(self, kind: str, records: Iterable[Record]) -> None:
        self._kind = kind
        self._records = {record.name: record for record in records}

    def register(self, record: Record) -> None:
        """Offer a record to `compare`, the pickers and the command line.

        Parameters
        ----------
        record
            A `Measure` or a `Method`. It replaces any record of the same name.
        """
        self._records[record.name] = record

    def find(self, name: object) -> Record:
        """Look a record up by name.

        Parameters
        ----------
        name
            Its name, in upper or lower case.

        Returns
        -------
        Measure or Method
            The record.

        Raises
        ------
        InputError
            If there is none. The message lists the names that there are.
        """
        records = {known.casefold(): record for known, record in self.items()} | self._records
        if not isinstance(name, str) or name.casefold() not in records:
            raise InputError(
                f"There is no {self._kind} {name!r}. Choose one of {listed(self, len(self))}."
            )
        return records.get(name, records[name.casefold()])

    def __getitem__(self, name: str) -> Record:
        return self._records[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)
