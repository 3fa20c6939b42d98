"""What import-linter's rule against circles leaves out."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp


def test_no_circle_passes_through_a_packages_own_init():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    graph = grimp.build_graph(*project["tool"]["importlinter"]["root_packages"], cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises CycleError, which names the modules
