"""The encoder, the training loop and the networks. Methods import these only when they run."""

from importlib.util import find_spec

from gistmill.errors import GistmillError

_NEEDED = ("torch", "transformers", "diskcache", "platformdirs")

if missing := [name for name in _NEEDED if not find_spec(name)]:
    raise GistmillError(
        f"This method needs {', '.join(missing)}. Install gistmill with its `neural` extra, "
        "as in pip install '.[neural]', or choose another method."
    )
