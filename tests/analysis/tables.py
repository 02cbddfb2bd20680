"""Made-up tables in the shape of real ones on which classifiers have gone wrong."""

import numpy as np
import pandas as pd
from scipy.special import expit


def ship(seed=0):
    """Survival goes by sex and class, children fare better, and a fifth of the ages are missing."""
    rng = np.random.default_rng(seed)
    sex, travel = (
        rng.choice(["female", "male"], 1300, p=[0.36, 0.64]),
        rng.choice(3, 1300, p=[0.25, 0.21, 0.54]),
    )
    age = rng.gamma(4, 7.5, 1300).round()
    log_odds = np.where(sex == "female", np.take([3.3, 2, 0], travel), np.take([-0.7, -1.8, -1.8], travel))
    lived = rng.random(1300) < expit(log_odds + 1.5 * (age < 12))
    X = pd.DataFrame({"sex": sex, "age": age, "travel": np.take(["1st", "2nd", "3rd"], travel)})
    return X.assign(age=X.age.mask(rng.random(1300) < 0.2)), pd.Series(
        np.where(lived, "yes", "no"), name="lived"
    )


def wide_genotypes():
    X = pd.DataFrame(np.random.default_rng(0).integers(3, size=(40, 500))).add_prefix("g")
    return X, pd.Series(np.where(X.g400 >= 1, "case", "control"), name="y")


def animals():
    """Milk alone marks the mammals, and feathers the birds. Other traits go with them, but not always."""
    rng, kinds = np.random.default_rng(0), np.repeat(["mammal", "bird", "fish", "reptile"], [41, 20, 14, 6])
    usual = {"hair": [0.93, 0, 0, 0.1], "eggs": [0.05, 1, 1, 0.9], "flies": [0.05, 0.8, 0, 0]}
    usual |= {
        "milk": [1, 0, 0, 0],
        "feathers": [0, 1, 0, 0],
        "fins": [0.1, 0, 1, 0],
        "teeth": [0.95, 0, 1, 0.8],
    }
    usual |= {"two legs": [0.15, 1, 0, 0]}
    codes = pd.factorize(kinds)[0]
    X = pd.DataFrame({n: np.where(rng.random(81) < np.take(p, codes), "yes", "no") for n, p in usual.items()})
    return X, pd.Series(kinds, name="kind")


def rare_illness(rows=3000, seed=0):
    """About one in twenty is ill, and the true risks have an AUC near 0.8."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 5)).round(2), columns=["marker", "pressure", *"abc"])
    ill = rng.random(rows) < expit(-3.6 + X.marker + 0.7 * X.pressure)
    return X, pd.Series(np.where(ill, "yes", "no"), name="ill")


def trial(rows=600, seed=0):
    """The hazard rises with bili and age. The new assay came late, so its rows were followed only briefly."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 3)).round(2), columns=["bili", "age", "noise"])
    late = rng.random(rows) < 0.4
    death = rng.exponential(5 * np.exp(-table.bili - 0.5 * table.age))
    lost = np.where(late, rng.uniform(0.2, 1.5, rows), rng.uniform(5, 12, rows))
    return table.assign(
        new_assay=np.where(late, "yes", "no"),
        died=np.where(death < lost, "yes", "no"),
        years=np.minimum(death, lost).round(2),
    )


def visits(people=120):
    """Each person has five visits that are much alike, and an outcome that no column foretells."""
    rng, person = np.random.default_rng(0), np.arange(people).repeat(5)
    own = rng.normal(size=(people, 4))[person] + rng.normal(0, 0.01, (len(person), 4))
    table = pd.DataFrame(own.round(3), columns=[*"abcd"])
    return table.assign(id=person + 101, status=rng.choice(["ill", "well"], people)[person])
