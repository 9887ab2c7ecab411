"""Plain Python models of the schemes that no well-kept library covers. They share no code with the
compiler, and only judge the cores. Those of real schemes give the submitters' known answers."""

from collections.abc import Mapping

from ringsmith.models import frodo, newhope, ntru, saber, study
from ringsmith.models.common import Model

REAL: Mapping[str, Model] = {**saber.MODELS, **ntru.SETS, **frodo.MODELS, **newhope.MODELS}


def find_model(scheme: str, options: Mapping[str, int | str]) -> Model | None:
    if scheme in ntru.SETS:
        return ntru.model(scheme, options.get("seeding"))
    return study.model(scheme, options) if scheme in study.SETS else REAL.get(scheme)
