"""Hashes of the code and libraries that decide results. Work is redone when its hash changes."""

import ast
import inspect
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import gistmill
import gistmill_registry
from gistmill.hashing import digest
from gistmill.methods import BUILT_IN, get_method

_COMPONENTS = Path(gistmill.__file__).parent
_REGISTRY = Path(gistmill_registry.__file__).parent
_FLOWS = Path(__file__).parents[1]

# Folders that only show, schedule or use results, such as `cli` and `reports`, are in neither.
_DATA_CODE = (_COMPONENTS, _FLOWS / "data", _FLOWS / "workspace" / "settings.py")
_MODEL_CODE = (*_DATA_CODE, _REGISTRY, _FLOWS / "models", _FLOWS / "training")

# Sentences, tokens, stems and language detection.
_TEXT_LIBRARIES = ("sentencex", "regex", "pystemmer", "pycld2")
# The readers of tables, documents and dates, MinHash, and the checks.
_DATA_LIBRARIES = (
    *("pyarrow", "python-calamine", "pypdfium2", "python-docx", "trafilatura", "w3lib"),
    *("python-dateutil", "rensa", "pandas", "great-expectations"),
)
# ROUGE and its stemmer, the sampler of trials, and the methods' arithmetic.
_MODEL_LIBRARIES = ("rouge-score", "rapidfuzz", "nltk", "optuna", "numpy", "scipy", "scikit-learn")
# Encoders and part-of-speech taggers.
_NEURAL_LIBRARIES = ("torch", "transformers", "tokenizers", "textblob", "underthesea", "rjieba")


def data_code_version() -> str:
    """With a corpus and the settings, it decides a dataset version."""
    return digest(_code(_DATA_CODE), _releases(*_TEXT_LIBRARIES, *_DATA_LIBRARIES))


def model_code_version() -> str:
    """With a dataset version and the settings, it decides a model and its verdict."""
    return digest(_code(_MODEL_CODE), _releases(*_TEXT_LIBRARIES, *_MODEL_LIBRARIES))


def method_code_version(name: str) -> str:
    """The same, with a neural method's libraries, and the file of another package's method."""
    method = get_method(name)
    own_file = [] if name in BUILT_IN else [Path(inspect.getfile(method))]
    libraries = _releases(*_NEURAL_LIBRARIES) if method.neural else {}
    return digest(model_code_version(), _code(own_file), libraries)


def installed_version() -> str:
    """Changes with any edit at all. It is quicker, and enough to tell if a batch may resume."""
    texts = [file.read_text("utf-8") for file in _files((_COMPONENTS, _REGISTRY, _FLOWS))]
    libraries = *_TEXT_LIBRARIES, *_DATA_LIBRARIES, *_MODEL_LIBRARIES, *_NEURAL_LIBRARIES
    return digest(texts, _releases(*libraries))


def _releases(*libraries: str) -> dict[str, str]:
    """Of those that are installed. A build's suffix, as in torch 2.13.0+cpu, is left out."""
    releases = {}
    for library in libraries:
        with suppress(metadata.PackageNotFoundError):
            releases[library] = metadata.version(library).partition("+")[0]
    return releases


def _files(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in sorted(path.rglob("*.py")) or [path]]


def _code(paths: Iterable[Path]) -> list[str]:
    return [_syntax_hash(file) for file in _files(paths)]


@cache  # a process goes on running the code that it imported, whatever happens to the file
def _syntax_hash(file: Path) -> str:
    """Ignores comments, docstrings and layout."""
    return digest(_outline(ast.parse(file.read_bytes())))


def _outline(node: object) -> object:
    """Unlike `ast.dump` it omits empty fields, which differ between releases of Python."""
    if isinstance(node, list):
        return [_outline(child) for child in node if not _is_docstring(child)]
    if isinstance(node, ast.AST):
        fields = ((name, _outline(value)) for name, value in ast.iter_fields(node))
        return [type(node).__name__, *(field for field in fields if field[1] not in (None, []))]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
