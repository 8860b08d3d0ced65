"""The tour, the methods and the glossary where the results are not the usual ones."""

import lxml.html
import pytest

import samefold

BRIEFLY = {"resampling": {"folds": 2}, "tuning": {"folds": 2}, "cores": 1, "progress": False}


@pytest.fixture
def page_of(tmp_path):
    def page(example, **settings):
        results = samefold.compare(example, **BRIEFLY | {"studies": []} | settings)
        return lxml.html.parse(results.report(tmp_path / "page.html")).getroot()

    return page


def text(page, anchor):
    return page.get_element_by_id(anchor).text_content()


def test_the_methods_give_the_real_reason_for_the_final_model(page_of):
    page = page_of("moons", models=["logistic_regression", {"kind": "svm_rbf", "calibrate": False}])
    methods = text(page, "data-1-methods")
    assert "Logistic regression, as RBF SVM, otherwise the first choice, gives no prob" in methods


def test_the_tour_names_no_winner_where_nothing_was_learnt(page_of):
    page = page_of("circles", models=["logistic_regression"], metric="log_loss")
    assert "no model is shown to beat the baseline" in text(page, "tour-ranking")
    winners = page.get_element_by_id("tour-folds").xpath(".//tr/td[last()]/text()")
    assert winners == ["Baseline", "Baseline"]


def test_equal_scores_share_a_round_and_a_models_name_is_no_term(page_of):
    names = ["baseline features", "its twin"]
    models = [{"name": name, "kind": "gaussian_nb"} for name in names]
    page = page_of("moons", models=models, resampling={"folds": 2, "repeats": 2})
    assert text(page, "tour-folds").count("2 with the same score") == 2
    assert "did so 2 times" in text(page, "tour-folds")
    [choice] = page.xpath("//p[@class='verdict']/strong")
    assert choice.text == "Use baseline features:" and not len(choice)


@pytest.mark.parametrize("method", ["holdout", "leave_one_out"])
def test_without_folds_to_draw_the_tour_has_no_stop_on_them(page_of, method):
    settings = {"resampling": {"method": method}, "params": {"n_samples": 40}}
    page = page_of("moons", models=[{"kind": "gaussian_nb", "calibrate": False}], **settings)
    assert page.xpath("//*[starts-with(@id, 'tour-')]/@id") == ["tour-fit", "tour-ranking"]
