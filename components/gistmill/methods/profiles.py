"""What the methods that train a network share: settings for a CPU, and others for a GPU."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from gistmill.errors import GistmillError, unknown
from gistmill.methods.base import Analysis, Method
from gistmill.parameters import Parameter, Params

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder

_MAY_BE_ZERO = {
    *("depth", "encoder_rate", "epochs", "most_passages", "most_steps", "most_tokens"),
    *("warmup", "width"),
}


def fit_settings(**values: Any) -> dict[str, Parameter]:
    """Parameters that shape the training, and that no trial changes."""
    return {name: Parameter(value, stage="fit") for name, value in values.items()}


class Profiled(Method[Analysis]):
    """The parameters' defaults are the `cpu` profile. `profile: gpu` swaps in `gpu_profile`."""

    neural = True
    gpu_profile: ClassVar[Mapping[str, Any]]

    @classmethod
    def resolve(cls, given: Params) -> dict[str, Any]:
        profiles = {"cpu": {}, "gpu": cls.gpu_profile}
        profile = super().resolve(given)["profile"]
        if profile not in profiles:
            raise unknown("profile", profile, profiles)
        params = super().resolve({**profiles[profile], **given})
        for name, value in params.items():
            if cls.parameters[name].stage == "fit" and type(value) in (int, float):
                expected = "0 or more" if name in _MAY_BE_ZERO else "above 0"
                if not (value >= 0 if name in _MAY_BE_ZERO else value > 0):
                    raise GistmillError(f"{name} must be {expected}, not {value!r}.")
        return params

    def revision(self) -> str:
        from gistmill.neural.revision import revision_of

        return revision_of(self.params["encoder"])

    def pretrained_encoder(self) -> "Encoder":
        """The encoder that the parameters name, as it is before training."""
        from gistmill.neural.encoder import Encoder
        from gistmill.neural.hub import locate

        params = self.params
        fine_tunes = params["encoder_rate"] > 0
        return Encoder(locate(params["encoder"]), params["depth"], trainable=fine_tunes)
