"""The table of methods. Other packages add theirs under the entry point `gistmill.methods`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gistmill.errors import unknown

if TYPE_CHECKING:
    from gistmill.methods.base import Method

BUILT_IN = {
    "deepgist": "gistmill.methods.deepgist.method:DeepGist",
    "fuzzy": "gistmill.methods.fuzzy:Fuzzy",
    "gist": "gistmill.methods.gist.method:Gist",
    "hybrid": "gistmill.methods.hybrid:Hybrid",
    "kl": "gistmill.methods.kl:KLSum",
    "kmeans": "gistmill.methods.kmeans:KMeans",
    "lead": "gistmill.methods.lead:Lead",
    "lexrank": "gistmill.methods.lexrank:LexRank",
    "lsa": "gistmill.methods.lsa:LSA",
    "patbertsum": "gistmill.methods.patbertsum:PatBertSum",
    "rbm": "gistmill.methods.rbm:RBM",
    "textrank": "gistmill.methods.textrank:TextRank",
}
DEFAULT_METHOD = "gist"


def method_table() -> dict[str, str]:
    """Each method's name and its class, as `module:name`."""
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group="gistmill.methods")} | BUILT_IN


def get_method(name: str) -> "type[Method[Any]]":
    """The class of the built-in or installed method with this name."""
    table = BUILT_IN if name in BUILT_IN else method_table()
    if name not in table:
        raise unknown("method", name, table)
    module, _, attribute = table[name].partition(":")
    return getattr(import_module(module), attribute)
