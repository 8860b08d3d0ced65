"""LightGBM and XGBoost need the system's OpenMP library, which pip cannot install."""

import re
import shlex
import shutil
import sys
from pathlib import Path

# The first of these programs that is installed tells the kind of Linux.
ON_LINUX = {
    "apt-get": "sudo apt-get install libgomp1",
    "dnf": "sudo dnf install libgomp",
    "yum": "sudo yum install libgomp",
    "zypper": "sudo zypper install libgomp1",
    "pacman": "sudo pacman -S gcc-libs",
    "apk": "sudo apk add libgomp",
}


def missing_openmp(error: BaseException) -> str | None:
    """What to do, if that is why an import failed."""
    if not (found := re.search(r"\blibg?omp\.(so[.\d]*\d|so|dylib)", str(error))):
        return None
    fault = f"it needs the OpenMP library {found[0]}, which is not installed."
    return f"{fault} {f'Run `{command}`' if (command := _command()) else 'Install it'}."


def _command() -> str | None:
    if sys.platform == "darwin":
        return "brew install libomp"
    # In its own environment, conda needs no administrator.
    conda = next(filter(shutil.which, ("conda", "mamba", "micromamba")), None)
    if conda and Path(sys.prefix, "conda-meta").is_dir():
        return shlex.join([conda, "install", "-p", sys.prefix, "-c", "conda-forge", "libgomp"])
    return next((command for tool, command in ON_LINUX.items() if shutil.which(tool)), None)
