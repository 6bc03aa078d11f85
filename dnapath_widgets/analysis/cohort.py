"""Which samples are compared, and in what design."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import Design
from ..errors import InputError
from ..io.labels import as_text
from ..prepare.covariates import MIN_GROUP_SIZE, is_categorical
from ..wording import counted, listed
from .annotations import Column, Columns, as_columns, levels_of, look_up

MAX_GROUPS = 20


@dataclass(frozen=True)
class Cohort:
    """The compared samples, sorted by name so that their order in the data decides nothing.

    `membership` has a column for each group, and `strata` one for each thing that two samples
    must share if they are to trade places. The groups of a `continuous` covariate are its halves.
    """

    membership: pd.DataFrame
    covariates: pd.DataFrame
    strata: pd.DataFrame
    paired: bool
    parameters: dict[str, Any]
    notes: tuple[str, ...]
    continuous: pd.Series | None = None

    @property
    def names(self) -> pd.Index:
        return self.membership.index

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.membership.columns)

    @cached_property
    def design(self) -> Design:
        strata = np.zeros(len(self.names), dtype=np.int64)
        if len(self.strata.columns):
            text = self.strata.astype(str)
            strata = text.groupby(list(text.columns)).ngroup().to_numpy()
        covariate = None if self.continuous is None else self.continuous[self.names].to_numpy()
        membership = np.ascontiguousarray(self.membership.T, np.float64)
        return Design(membership, strata, self.paired, covariate)

    def table(self) -> pd.DataFrame:
        """Return each sample's likeliest group, and its probabilities or covariate if any."""
        table = self.membership.idxmax(axis=1).to_frame("group")
        if self.design.is_weighted:
            for number, group in enumerate(self.groups, 1):
                table[f"probability{number}"] = self.membership[group]
        if self.continuous is not None:
            table["covariate"] = self.continuous
        return table

    def design_notes(self) -> list[str]:
        notes = []
        if self.paired:
            noun = "pair" if len(self.groups) == 2 else "subject"
            count = counted(len(self.names) // len(self.groups), noun)
            notes.append(f"Compared {count}, matched by '{self.parameters['paired_by']}'.")
        if "strata" in self.strata:
            count = counted(self.strata["strata"].nunique(), "stratum", "strata")
            notes.append(f"Compared within {count} of '{self.parameters['strata']}'.")
        return notes

    def keep(self, names: pd.Index) -> "Cohort":
        """Keep these samples, less any whose pair is then broken, and check what is left."""
        cohort = self._without(~self.names.isin(names), "")
        if self.paired:
            cohort = cohort._without(cohort._unpaired(), "whose subject is missing from a group")
        if self.continuous is not None:
            cohort = replace(cohort, membership=_halves(self.continuous[cohort.names]))
        cohort._check_sizes()
        return cohort

    def without_unmatched(self) -> "Cohort":
        """Leave out the few samples of a stratum that holds no other group, as in a broken pair.

        No permutation moves them, and aligning them by the others' means makes them outliers.
        """
        if self.paired or self.continuous is not None or self.design.is_weighted:
            return self
        counts = self.membership.groupby(self.design.strata).transform("sum")
        few = counts.sum(axis=1) < MIN_GROUP_SIZE
        unmatched = (few & ((counts > 0).sum(axis=1) == 1)).to_numpy()
        if unmatched.all():
            return self
        cohort = self._without(unmatched, "whose stratum holds no other group")
        cohort._check_sizes()
        return cohort

    def _without(self, dropped: np.ndarray, reason: str) -> "Cohort":
        if not dropped.any():
            return self
        note = (
            f"Left out {counted(dropped.sum(), 'sample')} {reason}: {listed(self.names[dropped])}."
        )
        return replace(
            self,
            membership=self.membership[~dropped],
            covariates=self.covariates[~dropped],
            strata=self.strata[~dropped],
            notes=(*self.notes, note) if reason else self.notes,
        )

    def _unpaired(self) -> np.ndarray:
        subjects = self.strata["paired_by"].astype(object).map(as_text)
        counts = self.membership.groupby(subjects).transform("sum")
        repeated = subjects[(counts > 1).any(axis=1)].unique()
        if len(repeated):
            raise InputError(
                f"paired_by needs one sample for each subject and group, but {listed(repeated)} "
                "have more. Keep one of each, or use strata instead."
            )
        unpaired = (counts == 0).any(axis=1).to_numpy()
        if unpaired.all():
            raise InputError(
                f"No subject in '{self.parameters['paired_by']}' has a sample in each of "
                f"{listed(self.groups)}. Check paired_by, or leave it out."
            )
        return unpaired

    def _check_sizes(self) -> None:
        sizes = self.membership.sum()
        small = sizes[sizes < MIN_GROUP_SIZE - 1e-9]
        if len(small):
            found = ", ".join(f"'{group}' has {size:.3g}" for group, size in small.head(8).items())
            raise InputError(
                f"Each group needs at least {MIN_GROUP_SIZE} samples, but {found}. "
                + " ".join([*self.notes, "Choose larger groups with groups=, or add samples."])
            )


def choose_cohort(
    samples: pd.DataFrame,
    *,
    groupby: Columns,
    groups: Sequence[Any] | None = None,
    covariates: Columns | None = None,
    paired_by: Column | None = None,
    strata: Column | None = None,
    allow_continuous: bool = False,
) -> Cohort:
    samples = samples.sort_index()
    grouping = [look_up(column, samples, "groupby") for column in as_columns(groupby)]
    adjusted = [look_up(column, samples, "covariates") for column in as_columns(covariates)]
    given = {"paired_by": paired_by, "strata": strata}
    blocks = {key: look_up(by, samples, key) for key, by in given.items() if by is not None}
    if not grouping:
        raise InputError(f"groupby must name a column. The columns are {listed(samples.columns)}.")
    if len(grouping) > 1 and "paired_by" in blocks:
        raise InputError("paired_by needs one group for each sample, not group probabilities.")

    continuous = _as_continuous(grouping) if allow_continuous and groups is None else None
    if continuous is None:
        membership = _indicators(grouping[0]) if len(grouping) == 1 else _probabilities(grouping)
    elif "paired_by" in blocks:
        raise InputError(
            f"paired_by needs groups, and '{continuous.name}' is a continuous covariate. "
            "Give the subjects as strata instead."
        )
    else:
        membership = _halves(continuous)
    names = [str(column.name) for column in grouping]
    chosen = _choose_groups(list(membership.columns), groups, listed(names))
    if len(grouping) > 1 and len(chosen) < len(grouping):
        raise InputError("With group probabilities, groups must name all of their columns.")
    cohort = Cohort(
        membership[chosen],
        pd.concat([samples[[]], *adjusted], axis=1),
        pd.DataFrame(blocks, index=samples.index),
        paired="paired_by" in blocks,
        parameters={
            "groupby": names if len(names) > 1 else names[0],
            "groups": chosen if continuous is None else None,
            "covariates": [column.name for column in adjusted] or None,
            **{key: blocks[key].name if key in blocks else None for key in given},
        },
        notes=(),
        continuous=continuous,
    )
    cohort = cohort._without(membership.sum(axis=1).to_numpy() == 0, "with no group label")
    cohort = cohort._without(cohort.membership.sum(axis=1).to_numpy() == 0, "of other groups")
    for column in [*adjusted, *blocks.values()]:
        missing = column[cohort.names].isna().to_numpy()
        cohort = cohort._without(missing, f"with no value of '{column.name}'")
    cohort = _with_subjects_as_pairs(cohort)
    return cohort.keep(cohort.names)


def _with_subjects_as_pairs(cohort: Cohort) -> Cohort:
    """Take a covariate that gives each subject a level, as in ``~ patient + group``, for pairing.

    Regressing it out would leave each group the other's mirror image.
    """
    if cohort.paired or cohort.continuous is not None or cohort.design.is_weighted:
        return cohort
    for name, column in cohort.covariates.items():
        counts = cohort.membership.groupby(column.astype(str)).transform("sum")
        complete = (counts == 1).all(axis=1)
        if counts.max(axis=None) == 1 and complete.mean() > 0.5 and is_categorical(column):
            others = cohort.covariates.drop(columns=name)
            roles = {"covariates": list(others.columns) or None, "paired_by": name}
            note = f"Took the covariate '{name}' for paired_by, as no level recurs in a group."
            return replace(
                cohort,
                covariates=others,
                strata=cohort.strata.assign(paired_by=column),
                paired=True,
                parameters=cohort.parameters | roles,
                notes=(*cohort.notes, note),
            )
    return cohort


def _as_continuous(grouping: list[pd.Series]) -> pd.Series | None:
    """Return a lone column of numbers if it has too many values for them to be groups."""
    column, *others = grouping
    most_groups = max(2, min(MAX_GROUPS, column.count() / MIN_GROUP_SIZE))
    if others or not pd.api.types.is_numeric_dtype(column) or column.nunique() <= most_groups:
        return None
    numbers = column.astype(np.float64)
    if np.isinf(numbers).any():
        raise InputError(f"'{column.name}' has infinite values. Mend or drop them.")
    return numbers


def _halves(numbers: pd.Series) -> pd.DataFrame:
    """Split at the median, whose ties join the smaller half."""
    below, above, tied = (side(numbers.median()) for side in (numbers.lt, numbers.gt, numbers.eq))
    low, high = (below | tied, above) if below.sum() <= above.sum() else (below, above | tied)
    return pd.DataFrame({f"low {numbers.name}": low, f"high {numbers.name}": high}, dtype=float)


def _indicators(column: pd.Series) -> pd.DataFrame:
    levels = levels_of(column)
    labels = column.astype(object).map(as_text, na_action="ignore").to_numpy(dtype=object)
    indicators = labels[:, np.newaxis] == np.array(levels, dtype=object)
    return pd.DataFrame(indicators.astype(np.float64), column.index, levels)


def _probabilities(columns: list[pd.Series]) -> pd.DataFrame:
    table = pd.concat(columns, axis=1)
    if all(map(pd.api.types.is_numeric_dtype, table.dtypes)):
        known = table.dropna().astype(np.float64)
        if (known >= 0).all(axis=None) and np.allclose(known.sum(axis=1), 1, atol=0.02):
            known = known.mask(known < 1e-12, 0.0)
            return known.div(known.sum(axis=1), axis=0).reindex(table.index, fill_value=0.0)
    raise InputError(
        f"Several groupby columns are read as group probabilities, but {listed(table.columns)} "
        "are not numbers from 0 to 1 that sum to 1 in each sample. Name one column of labels."
    )


def _choose_groups(levels: list[str], groups: Sequence[Any] | None, source: str) -> list[str]:
    wanted = [groups] if isinstance(groups, str) else groups
    chosen = levels if wanted is None else [as_text(group) for group in wanted]
    if unknown := [group for group in chosen if group not in levels]:
        raise InputError(f"{source} has no group {listed(unknown)}, only {listed(levels, 30)}.")
    if len(set(chosen)) < max(2, len(chosen)):
        raise InputError(
            f"A comparison needs two or more different groups, not {listed(chosen)}. "
            f"{source} has {listed(levels, 30)}."
        )
    if len(chosen) > MAX_GROUPS:
        raise InputError(
            f"{source} has {len(chosen):,} groups, and at most {MAX_GROUPS} can be compared. "
            "Choose some with groups=, or cut a numeric column into classes first."
        )
    return chosen
