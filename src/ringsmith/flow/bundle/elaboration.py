"""An export's top modules as slang elaborates them."""

from collections.abc import Iterable, Mapping

from pyslang import Bag
from pyslang.ast import Compilation, CompilationOptions, InstanceSymbol
from pyslang.syntax import SyntaxTree


class Elaboration:
    """It owns the symbols that it hands out, so it must outlive them."""

    def __init__(self, sources: Mapping[str, str], tops: Iterable[str]) -> None:
        # slang keeps only views of these names.
        self._tops = set(tops)
        options = CompilationOptions()
        options.topModules = self._tops
        self._compilation = Compilation(Bag([options]))
        for path, text in sources.items():
            self._compilation.addSyntaxTree(SyntaxTree.fromText(text, path))

    def __getitem__(self, top: str) -> InstanceSymbol:
        tops: Iterable[InstanceSymbol] = self._compilation.getRoot().topInstances
        return {one.name: one for one in tops}[top]
