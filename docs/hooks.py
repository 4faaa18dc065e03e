"""A MkDocs hook that lays the source out as it is installed, for the API pages.

The folders install inside the namespace `freebooter`, which is no folder here. mkdocstrings reads files and
imports nothing, so it is given a copy in that shape.
"""

import shutil
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "build/api/freebooter"  # mkdocs.yml names its parent.


def on_startup(**_: Any) -> None:
    """Make the package's folder, since mkdocstrings drops a search path that is missing when it starts."""
    PACKAGE.mkdir(parents=True, exist_ok=True)


def on_pre_build(**_: Any) -> None:
    """Copy each installed folder into the package."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    shutil.rmtree(PACKAGE, ignore_errors=True)
    for folder in project["tool"]["setuptools"]["package-dir"].values():
        shutil.copytree(ROOT / folder, PACKAGE / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (PACKAGE / "__init__.py").touch()
