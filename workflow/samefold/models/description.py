"""What a recipe does, as parameters for MLflow and as words for the methods paragraph."""

import json
import re
from collections.abc import Mapping
from typing import Any

from samefold.config.models import printable
from samefold.messages import counted, listing, quoted
from samefold.models.catalogue import grid_of, kind_of, params_of
from samefold.models.encoders import ENCODERS
from samefold.models.preprocessing import inputs_of
from samefold.models.recipe import Recipe


def parameters_of(recipe: Recipe) -> dict[str, object]:
    spec, point = recipe.model, recipe.operating_point
    own = _own_search(recipe)
    when = "where it helps" if spec.kind or recipe.is_weighted else "decision scores only"
    members = {member.model.name: parameters_of(member) for member in recipe.members}
    settings = {
        "kind": spec.kind,
        "estimator": printable(spec.estimator) or kind_of(spec).estimator,
        "score": spec.score if isinstance(spec.score, str | None) else json.dumps(spec.score),
        "features": json.dumps(spec.features, ensure_ascii=False) if spec.features else None,
        "select": spec.select,
        **_preprocessing(recipe),
        "seed": recipe.seed,
        "tune": json.dumps(printable(spec.tune or own)) if spec.tune or own else None,
        "tuned_for": recipe.metric if spec.tune else "log_loss" if own else None,
        "calibrate": (spec.calibrate or when) if recipe.may_calibrate else None,
        "rare_classes": "by prevalence" if recipe.finds_rare_classes and not point else None,
        "members": json.dumps(members, ensure_ascii=False) if members else None,
        "class_weights": "balanced" if recipe.is_weighted else None,
        "operating_point": point and "{} {}".format(*point.demand),
    }
    given = {name: value for name, value in settings.items() if value is not None}
    params = {name: value for name, value in params_of(spec).items() if name not in own}
    return given | {f"params.{name}": printable(value) for name, value in params.items()}


def _preprocessing(recipe: Recipe) -> dict[str, object]:
    if (inputs := inputs_of(recipe.model)) is None:
        own = "its own" if recipe.model.estimator is not None else "none"
        return {"scaling": "its members'" if recipe.members else own}
    steps = {
        f"preprocessing.{role}": ", ".join(x.name for x in encoder.steps if x.applies(inputs))
        for role, encoder in ENCODERS.items()
    }
    components = "added" if inputs.adds_components else None
    added = {"components": components, "sentence_encoder": inputs.sentence_encoder}
    return {"scaling": inputs.scaling, **steps} | {f"preprocessing.{x}": added[x] for x in added}


def _own_search(recipe: Recipe) -> dict[str, list[object]]:
    return {} if recipe.model.tune else grid_of(recipe.model)


def model_in_words(recipe: Recipe, title: str) -> str:
    """Its class, each parameter that is set and not searched, and its own columns."""
    spec, kind = recipe.model, kind_of(recipe.model)
    if isinstance(spec.score, dict):
        columns = (f"{quoted(name)} for {quoted(label)}" for label, name in spec.score.items())
        return f"{title} (the existing score in {listing(columns, len(spec.score))})"
    if spec.score:
        return f"{title} (the existing score in {quoted(spec.score)})"
    searched = {kind.aliases.get(name, name) for name in grid_of(spec)}
    fixed = {name: value for name, value in params_of(spec).items() if name not in searched}
    if kind.words and not fixed:
        return kind.words
    source = printable(spec.estimator) or ("" if recipe.members else kind.estimator.split(".")[-1])
    details = [source, *settings_in_words(fixed)]
    if spec.features:
        details.append(f"on {listing(map(quoted, spec.features), len(spec.features))} only")
    if spec.select:
        details.append(f"with up to {counted(spec.select, 'selected feature')}")
    if (inputs := inputs_of(spec)) and inputs.sentence_encoder:
        details.append(f"with the sentence encoder {inputs.sentence_encoder} for any text")
    return f"{title} ({', '.join(filter(None, details))})" if any(details) else title


def settings_in_words(settings: Mapping[str, Any], sign: str = "=") -> list[str]:
    return [f"{name} {sign} {_value(value)}" for name, value in printable(settings).items()]


def _value(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("estimator"), str):
        return f"{value['estimator']}({', '.join(settings_in_words(value.get('params') or {}))})"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    # A blank or a sign, such as a separator, could not be told from the sentence around it.
    return value if isinstance(value, str) and re.fullmatch(r"\w.*[\w)\]]", value) else repr(value)
