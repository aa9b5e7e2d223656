"""A `Model` as one safetensors file: its arrays, with its features' names in the metadata."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from gistmill.errors import GistmillError
from gistmill.methods.gist.features.format_1 import FORMAT_1_NAMES
from gistmill.methods.gist.features.names import feature_names
from gistmill.methods.gist.features.table import FeatureNames
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.model import Model
from gistmill.methods.gist.network import Network, Scaling

FORMAT = 1  # of the arrays' names and layout


def save_model(model: Model, path: Path) -> None:
    """Writes `model` to the file `path`."""
    arrays = {
        "version": np.array([FORMAT]),
        "slots": model.lexicon.hashes,
        "rows": model.lexicon.rows,
        **_network_arrays("sentences", model.sentence_network),
        **_network_arrays("grams", model.gram_network),
        "size": model.size_coefficients,
        "knows_queries": np.array([model.knows_queries]),
    }
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    path.write_bytes(save(contiguous, {"features": json.dumps(model.feature_names._asdict())}))


def load_model(path: Path) -> Model:
    """Reads the file `path`, which this release or any earlier one wrote."""
    with safe_open(path, "numpy") as file:
        arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        stored_names = (file.metadata() or {}).get("features")
    if (version := arrays["version"].item()) > FORMAT:
        raise GistmillError(
            f"{path} has format {version}, and this release reads up to {FORMAT}. Upgrade gistmill."
        )
    model = Model(
        feature_names=FeatureNames(**json.loads(stored_names)) if stored_names else FORMAT_1_NAMES,
        lexicon=Lexicon(arrays["slots"], arrays["rows"]),
        sentence_network=_network("sentences", arrays),
        gram_network=_network("grams", arrays),
        size_coefficients=arrays["size"],
        knows_queries=arrays["knows_queries"].item(),
    )
    parts = zip(model.feature_names, feature_names(), strict=True)
    if unknown := [name for used, known in parts for name in used if name not in known]:
        raise GistmillError(
            f"{path} uses features that this release lacks: {', '.join(unknown)}. Upgrade gistmill."
        )
    return model


def _network_arrays(prefix: str, network: Network) -> dict[str, np.ndarray]:
    """Array 0 is the inputs' scaling, and the layers follow."""
    arrays = [np.array(network.scaling), *network.parameters]
    return {f"{prefix}.{number}": array for number, array in enumerate(arrays)}


def _network(prefix: str, arrays: dict[str, np.ndarray]) -> Network:
    scaling, *layers = (arrays[name] for name in sorted(arrays) if name.startswith(f"{prefix}."))
    return Network(Scaling(*scaling), layers)
