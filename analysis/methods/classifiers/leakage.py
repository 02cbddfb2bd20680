"""What makes a model look better than it is: identifiers, repeated rows, and columns from the future."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.methods.common.cases import Cases
from analysis.methods.common.columns import as_numbers, column_type
from analysis.methods.rough.intervals import discretise
from fuzzyweb.tables.columns import ID_NAME
from fuzzyweb.text import loose_key

PERSON = re.compile(
    r"(patient|pat|pt|subject|subj|participant|person|respondent|case|record)(id|no|nr|num|number|code)?"
    r"|(p|study|u?subj)?id(no|nr|num|number)?|mrn|rownames|unnamed0"
)
_UNIT = r"(times?|days|weeks|months|years|yrs)"
FOLLOW_UP = re.compile(
    rf"(fu|surv|survival|os|rfs|pfs|dfs|efs|event|death|obs|cens|[sdr])?{_UNIT}(in)?{_UNIT}?"
    rf"|{_UNIT}(to|until|of?follow|survived).*|followup.*|lenfol|tte"
)
FEWEST_PEOPLE = 5
MANY_VALUES = 20  # with fewer, a column such as “site_id” is a category
ERRORS_LEFT = 0.02  # of those that naming the largest class makes, by a column that gives the outcome away
FEWEST_ERRORS = 10  # with fewer to put right, one column may do so by chance
UNLIKELY = 0.05  # twins that chance would give a row, below which its twins are copies


def is_identifier(column: pd.Series, y: np.ndarray) -> bool:
    """By its name, by numbering the rows, or by settling the class in a way that no measurement would."""
    codes, values = pd.factorize(column, sort=True)
    is_number, count, rows = column_type(column) == "number", len(values), int((codes >= 0).sum())
    if count < FEWEST_PEOPLE or (is_number and (as_numbers(values) % 1).any()):
        return False
    if names_people(str(column.name)):
        return True
    if count < MANY_VALUES:
        return False
    if ID_NAME.search(str(column.name)):
        return True
    if is_number and count < 0.9 * (values[-1] - values[0]):  # a serial number skips few values
        return False
    return count == rows or _settles_without_pattern(codes[codes >= 0], y[codes >= 0], ordered=is_number)


def names_people(name: str) -> bool:
    return bool(PERSON.fullmatch(loose_key(name)))


def is_follow_up(column: pd.Series) -> bool:
    """By its name. Its values cannot tell it from a cause, and need not differ by class on average."""
    named = column_type(column) == "number" and FOLLOW_UP.fullmatch(loose_key(str(column.name)))
    return bool(named) and column.nunique() >= FEWEST_PEOPLE and column.min() >= 0


def giveaways(cases: Cases) -> dict[str, float]:
    """The columns that each settle nearly every row's class, with the share that they get right."""
    found, n = {}, len(cases.y)
    if (by_guessing := n - cases.sizes.max()) < FEWEST_ERRORS:
        return {}
    for feature, codes in zip(cases.features, discretise(cases)[1], strict=True):
        counts = np.bincount(codes * cases.k + cases.y, minlength=(codes.max() + 1) * cases.k)
        commonest = counts.reshape(-1, cases.k).max(axis=1)
        right = commonest[commonest > 1].sum()  # a value that occurs once would be unknown when held out
        if n - right <= ERRORS_LEFT * by_guessing:
            found[feature.name] = float(right / n)
    return found


def with_copies_grouped(cases: Cases) -> Cases:
    """Rows that are copies join one group, along with the groups that they were in."""
    if (twins := copies(cases.values)) is None:
        return cases
    if cases.groups is not None:
        size = max(twins.max(), cases.groups.max()) + 1
        links = sparse.coo_array((np.ones(len(twins)), (twins, size + cases.groups)), (2 * size, 2 * size))
        twins = np.unique(sparse.csgraph.connected_components(links, False)[1][twins], return_inverse=True)[1]
    return replace(cases, groups=twins)


def copies(values: np.ndarray) -> np.ndarray | None:
    """A number for each row, the same for copies. None if there are none.

    In a table of a few coarse columns most rows have twins, who are other people. Holding all such twins
    out together would test something else, so twins are copies only where chance cannot explain them.
    """
    n, keys = values.shape[1], np.zeros(values.shape[1], np.uint64)
    for x in values:
        keys = keys * np.uint64(1_000_003) + pd.util.hash_array(np.nan_to_num(x, nan=np.inf) + 0.0)
    kinds = pd.factorize(keys)[0]
    counts = np.bincount(kinds)
    if len(counts) == n:
        return None
    expected = np.full(n, float(n))
    for x in values:
        codes = pd.factorize(x, use_na_sentinel=False)[0]
        expected *= np.bincount(codes)[codes] / n
    # If every row is there twice, and that is no design of equal cells, the whole table was pasted twice.
    pasted = np.gcd.reduce(counts)
    if pasted > 1 and len(counts) >= 2 * MANY_VALUES and not np.allclose(expected, counts[kinds]):
        turns = pd.Series(kinds).groupby(kinds).cumcount().to_numpy()
        return pd.factorize(kinds * n + turns % (counts[kinds] // pasted))[0]
    copied = (counts[kinds] > 1) & (expected < UNLIKELY)
    return pd.factorize(np.where(copied, kinds, n + np.arange(n)))[0] if copied.any() else None


def _settles_without_pattern(codes: np.ndarray, y: np.ndarray, *, ordered: bool) -> bool:
    """Each value has one class, as a person has, while neighbouring values differ as strangers do."""
    count, shares = codes.max() + 1, np.bincount(y) / len(y)
    own = np.zeros(count, int)
    own[codes] = y
    differing = 1 - shares @ shares  # of pairs of rows, by chance
    if (len(y) - count) * differing < FEWEST_ERRORS or np.mean(own[codes] != y) > ERRORS_LEFT * differing:
        return False
    return bool(np.mean(np.diff(own) != 0) > differing / 3) if ordered else len(y) <= MANY_VALUES * count
