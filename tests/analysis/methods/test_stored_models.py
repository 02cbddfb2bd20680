"""`models-1.json` has each classifier as a release stored it, with what that release decided."""

import json
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from analysis.methods import CLASSIFIERS

STORED = json.loads((Path(__file__).parents[2] / "stored" / "models-1.json").read_text())


@pytest.mark.parametrize("method", STORED["models"])
def test_a_stored_model_decides_complete_cases_as_it_did(method):
    stored, rows = STORED["models"][method], pd.DataFrame(STORED["rows"])
    model = CLASSIFIERS[method].from_data(stored["model"])
    assert model.predict(rows).tolist() == stored["decisions"]
    assert_allclose(model.predict_proba(rows)[:, 1], stored["memberships"], atol=1e-8)
    assert all(model.explain(rows))
