"""`pytest -p mutant_plugin` runs any test on the RTL with the mutant named in RINGSMITH_MUTANT."""

import os

import mutants

from ringsmith import sources

_name = os.environ["RINGSMITH_MUTANT"]
_path = _name.partition(":")[0]
_text = sources.library()[_path]
(_mutant,) = (m for m in mutants.candidates(_path, _text) if m.name == _name)
sources.library()[_path] = _text[: _mutant.start] + _mutant.changed + _text[_mutant.end :]
