"""Load a skops archive that another version of scikit-learn, or of this package, may have written.

scikit-learn 1.10 gave trees categorical splits: `Tree` takes a fourth argument, its nodes have two
more fields, and trees and forests have more attributes. skops stores all of these as they were.
"""

import inspect
import json
import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.tree._tree import NODE_DTYPE

from samefold.migration.model_file import migrated
from samefold.models.stored_rows import NOTE, parts_in, stores_rows

INDEX = "schema.json"
# These grow with the columns, and skops takes 0.1 ms and 3 kB for each number or text.
AS_JSON = ("development", "features", "scores", "reference", "background")
# In an MLflow model, the package's copy has a name of its own.
PACKAGE = __name__.partition(".")[0]
HAS_CATEGORICAL_SPLITS = "split_kind" in NODE_DTYPE.names
CATEGORICAL_ATTRIBUTES = (
    "is_categorical_",
    "_preprocessor",
    "_categorical_encoder",
    "_categorical_counts",
)
# scikit-learn's codes.
NO_CHILD = NOT_CATEGORICAL = LEAF = -1
NUMERIC_SPLIT = 0


def types_in(path: Path) -> list[str]:
    """The types in the file that skops does not trust by itself."""
    import skops.io  # It imports all of scikit-learn, which takes a second.

    return list(skops.io.get_untrusted_types(file=path))


def is_numpy_function(name: str) -> bool:
    """skops trusts these only by the installed NumPy's name for them, which has changed."""
    module, _, function = name.rpartition(".")
    is_numpys = module in ("numpy", "numpy._core._multiarray_umath")
    return is_numpys and isinstance(vars(np).get(function), np.ufunc)


def load_archive(path: Path, trusted: Sequence[str]) -> dict[str, Any]:
    import skops.io

    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}

    def translated(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(module := node.get("__module__"), str):
            node["__module__"] = _in_this_package(module)
        if node.get("__loader__") == "TreeNode":
            _translate_tree(node, files)
        return node

    files[INDEX] = json.dumps(json.loads(files[INDEX], object_hook=translated)).encode()
    with ZipFile(buffer := BytesIO(), "w") as archive:
        while files:
            archive.writestr(*files.popitem())
    with warnings.catch_warnings():
        # The saved model says so once, not once for each of its parts.
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        contents = skops.io.load(buffer, trusted=list(map(_in_this_package, trusted)))
    for part in list(parts_in(contents)):
        if isinstance(part, BaseEstimator) and type(part).__module__.startswith("sklearn."):
            _add_missing_attributes(part)
    contents |= {
        key: json.loads(contents[key]) for key in AS_JSON if isinstance(contents.get(key), str)
    }
    return migrated(contents, stores_rows, NOTE)


def _in_this_package(name: str) -> str:
    package, dot, rest = name.partition(".")
    return f"{PACKAGE}{dot}{rest}" if package == "samefold" else name


def _translate_tree(tree: dict[str, Any], files: dict[str, bytes]) -> None:
    arguments = tree["__reduce__"]["args"]["content"]
    if (len(arguments) > 3) == HAS_CATEGORICAL_SPLITS:
        return

    def read(array: dict[str, Any]) -> Any:
        return np.load(BytesIO(files[array["file"]]), allow_pickle=False)

    def written(array: Any) -> dict[str, str]:
        np.save(buffer := BytesIO(), array, allow_pickle=False)
        files[name := f"translated_{len(files)}.npy"] = buffer.getvalue()
        kind = {"__class__": "ndarray", "__module__": "numpy", "__loader__": "NdArrayNode"}
        return kind | {"type": "numpy", "file": name}

    state = tree["content"]["content"]
    old = read(state["nodes"])
    new = np.zeros(old.shape, NODE_DTYPE)
    for field in set(old.dtype.names) & set(NODE_DTYPE.names):
        new[field] = old[field]
    if HAS_CATEGORICAL_SPLITS:
        new["split_kind"] = np.where(old["left_child"] == NO_CHILD, LEAF, NUMERIC_SPLIT)
        features = int(arguments[0]["content"])
        arguments.append(written(np.full(features, NOT_CATEGORICAL, dtype=np.intp)))
    elif (read(arguments.pop()) != NOT_CATEGORICAL).any():
        raise ValueError("its trees split on categories, which the installed version cannot do")
    state["nodes"] = written(new)


def _add_missing_attributes(estimator: Any) -> None:
    """A parameter that the saving version lacked gets its default."""
    parameters = inspect.signature(type(estimator)).parameters
    missing = {name: each.default for name, each in parameters.items()}
    if "categorical_features" in parameters and not hasattr(estimator, "categorical_features"):
        missing |= dict.fromkeys(CATEGORICAL_ATTRIBUTES)
    for name, default in missing.items():
        if default is not inspect.Parameter.empty and not hasattr(estimator, name):
            setattr(estimator, name, default)
