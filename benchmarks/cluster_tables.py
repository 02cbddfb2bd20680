"""Tables whose groups, or lack of them, are known: made up from a seed, or real and labelled."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

SIZES = [*product((50, 80, 300), (2, 5, 20)), (1_000, 10), (3_000, 3)]  # rows, columns

# Each turns normal columns z into another kind of table, and adds no groups.
SHAPES: dict[str, Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]] = {
    "normal": lambda z, _: z,
    "lognormal": lambda z, _: z.apply(np.exp),
    "uniform": lambda z, _: z.apply(ndtr),
    "five-point ratings": lambda z, _: z.round().clip(-2, 2),
    "yes or no": lambda z, rng: z > rng.uniform(-0.7, 0.7, z.shape[1]),
    "a fifth of cells missing": lambda z, rng: z.mask(rng.random(z.shape) < 0.2),
    "with a category": lambda z, rng: z.assign(high=z[0] + rng.normal(size=len(z)) > 0),
}
# Each gives the centres of k groups.
ARRANGEMENTS: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    "at random in 2 columns": lambda k, rng: rng.normal(size=(k, 2)),
    "at random in 4 columns": lambda k, rng: rng.normal(size=(k, 4)),
    "at random in 10 columns": lambda k, rng: rng.normal(size=(k, 10)),
    "on a grid": lambda k, _: np.column_stack(np.divmod(np.arange(k), 2 + (k > 4))),
    "on a ring": lambda k, _: np.column_stack([f(np.arange(k) * 2 * np.pi / k) for f in (np.cos, np.sin)]),
    "on a slanting line": lambda k, _: np.outer(np.arange(k), [1, 1, 1]),
    "beside 8 columns of noise": lambda k, _: np.eye(k, k + 8),
}
# R's package and table, its label, and the columns to leave out.
LABELLED = {
    "tuning": [
        ("datasets::iris", "Species", ""),
        ("palmerpenguins::penguins", "species", "island sex year"),
        ("dslabs::olive", "region", "area"),
        ("dslabs::brca", "y", ""),
        ("DAAG::ais", "sex", "sport"),
        ("MASS::biopsy", "class", "ID"),
        ("MASS::fgl", "type", ""),
        ("ISLR::Auto", "origin", "name"),
    ],
    "untouched": [
        ("Stat2Data::Hawks", "Species", "Month Day Year CaptureTime ReleaseTime BandNumber Age Sex"),
        ("dslabs::olive", "area", "region"),
        ("heplots::Diabetes", "group", ""),
        ("heplots::Pottery2", "Region", "Site Kiln"),
        ("carData::Pottery", "Site", ""),
        ("openintro::possum", "pop", "site sex"),
        ("ISLR::College", "Private", ""),
        ("carData::Prestige", "type", "census"),
        ("carData::Duncan", "type", ""),
        ("MASS::crabs", "sp", "sex index"),
        ("carData::UN", "group", "region"),
        ("MASS::cats", "Sex", ""),
    ],
}


def clouds(shape: str, correlations: tuple[float, ...], seed: int) -> Iterator[pd.DataFrame]:
    for at, ((rows, columns), r) in enumerate(product(SIZES, correlations)):
        rng = np.random.default_rng([seed, at, *shape.encode()])
        common, own = rng.normal(size=(rows, 1)), rng.normal(size=(rows, columns))
        yield SHAPES[shape](pd.DataFrame(np.sqrt(r) * common + np.sqrt(1 - r) * own), rng)


def groups(arrangement: str, k: int, apart: float, rows: int, seed: int) -> pd.DataFrame:
    """The nearest two are `apart` deviations apart, and the largest is up to twice the smallest."""
    rng = np.random.default_rng([seed, k, int(apart), *arrangement.encode()])
    centres, sizes = ARRANGEMENTS[arrangement](k, rng), rng.uniform(1, 2, k)
    nearest = min(np.linalg.norm(centres[i] - centres[j]) for i in range(k) for j in range(i))
    places = centres[rng.choice(k, rows, p=sizes / sizes.sum())] * apart / nearest
    return pd.DataFrame(places + rng.normal(size=places.shape))
