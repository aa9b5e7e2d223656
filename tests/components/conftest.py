import pytest

from encoders import tiny_encoder


@pytest.fixture(scope="session", autouse=True)
def embedding_cache(tmp_path_factory):
    """Keeps the tests' embeddings out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GISTMILL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def small_params(encoder):
    """For each method that needs them, parameters that make it quick to train."""
    return {
        "deepgist": {"hidden": 8, "blocks": 1, "epochs": 2},
        "hybrid": {"encoder": encoder, "hidden": 8, "epochs": 2, "batch": 8},
        "kmeans": {"encoder": encoder},
        "patbertsum": {"encoder": encoder, "width": 16, "epochs": 2},
    }
