import numpy as np
import pandas as pd
from narwhals.stable.v2 import dependencies
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from samefold.steps.shortcuts import take_shortcuts


def test_the_shortcuts_are_taken_and_change_no_answer(monkeypatch):
    values, target = make_moons(60, noise=0.3, random_state=0)
    frame, asked = pd.DataFrame(values, columns=["a", "b"]), []

    def fitted():
        asked.clear()
        models = RandomForestClassifier(5), MLPClassifier(5, tol=1, n_iter_no_change=2)
        fits = [model.set_params(random_state=0).fit(frame, target) for model in models]
        assert all(list(fit.feature_names_in_) == ["a", "b"] for fit in fits)
        return [fit.predict_proba(frame) for fit in fits]

    for name in ("is_into_dataframe", "is_into_series"):
        ask = getattr(dependencies, name)
        monkeypatch.setattr(dependencies, name, lambda x, ask=ask: asked.append(type(x)) or ask(x))
    before = fitted()
    assert np.ndarray in asked
    take_shortcuts()
    np.testing.assert_array_equal(fitted(), before)
    assert np.ndarray not in asked
