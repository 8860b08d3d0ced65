import yaml

from samefold.config import Config
from samefold.steps.config_text import config_as_used


def test_a_cohort_keeps_the_keys_that_were_set_even_to_their_defaults():
    cohorts = [{"path": "b.csv", "header": True}, "c.csv"]
    dataset = {"path": "a.csv", "target": "y", "header": False, "external": cohorts}
    kept = yaml.safe_load(config_as_used(Config(datasets=[dataset])))
    own, inheriting = Config(**kept).datasets[0].external
    assert own.header is True and "header" in own.model_fields_set
    assert "header" not in inheriting.model_fields_set
