"""The classifiers that a user would try in place of ours, each with the preparation that it needs."""

import warnings

import numpy as np
import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from wittgenstein import RIPPER

warnings.filterwarnings("ignore", module="interpret|wittgenstein")


def logistic_regression():
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=1000))


def explainable_boosting():
    """With 2 bags in place of its 14, which makes it seven times as quick."""
    return ExplainableBoostingClassifier(outer_bags=2, n_jobs=1)


class Ripper:
    """For two classes. It learns rules for the rarer, and takes no missing cells."""

    def fit(self, X, y):
        self.classes_, sizes = np.unique(y, return_counts=True)
        self.rarer, self.medians = sizes.argmin(), X.median(numeric_only=True)
        self.model = RIPPER(random_state=0)
        self.model.fit(self._filled(X), (y == self.classes_[self.rarer]).to_numpy(int), pos_class=1)
        self.rules_ = self.model.ruleset_.rules
        return self

    def predict_proba(self, X):
        matched = np.array(self.model.predict(self._filled(X)), bool)
        return np.eye(2)[np.where(matched, self.rarer, 1 - self.rarer)]

    def _filled(self, X):
        words = {
            name: X[name].astype(object).fillna("?").astype(str) for name in X if name not in self.medians
        }
        return pd.DataFrame(dict(X.fillna(self.medians)) | words).reset_index(drop=True)
