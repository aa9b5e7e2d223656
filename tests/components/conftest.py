import pytest


@pytest.fixture(scope="session")
def small_params():
    """For each method that needs them, parameters that make it quick to train."""
    return {}
