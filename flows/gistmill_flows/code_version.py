"""A hash of the source that makes datasets and models."""

import inspect
from functools import cache
from pathlib import Path

import gistmill
import gistmill_registry
from gistmill.hashing import digest
from gistmill.methods import BUILT_IN, get_method


@cache
def code_version() -> str:
    packages = [
        Path(file).parent for file in (gistmill.__file__, gistmill_registry.__file__, __file__)
    ]
    return digest([path.read_text("utf-8") for p in packages for path in sorted(p.rglob("*.py"))])


def method_code_version(name: str) -> str:
    """The same, with the method's own file if it comes from another package."""
    if name in BUILT_IN:
        return code_version()
    return digest(code_version(), Path(inspect.getfile(get_method(name))).read_text("utf-8"))
