"""The folders of the package, and what each may know of the others."""

import ast
import re
from importlib.util import resolve_name

from tests.support import ROOT

PACKAGE = ROOT / "wsmd_metric"

# A part may import only from the lines above its own.
LAYERS = [
    {"plumbing"},
    {"options"},
    {"inputs"},
    {"language"},
    {"text", "models", "transport", "files"},
    {"encoding"},
    {"claims"},
    {"explain"},
    {"method"},
]
PRODUCTS = {"similarity", "paper", "grounding"}
FLOW = [
    *LAYERS,
    PRODUCTS,
    {"scoring", "sample"},
    {"storage"},
    {"scorer", "judge"},
    {"analysis"},
    {"jobs", "reporting"},
    {"tuning", "metric", "sentence_transformers", "integrations", "demo", "ray"},
    {"testing", "cli"},
    {"__init__", "__main__"},
]
LEVEL = {part: level for level, parts in enumerate(FLOW) for part in parts}
SOURCES = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imported_names(path):
    """Yield the full name of all that a file takes from the package, also inside functions."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(SOURCES[path])):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            if module.partition(".")[0] == "wsmd_metric":
                yield from (f"{module}.{alias.name}" for alias in node.names)


def files_that_match(pattern, parts=LEVEL):
    return {
        path.relative_to(PACKAGE).as_posix()
        for path, source in SOURCES.items()
        if part_of(path) in parts and re.search(pattern, source)
    }


def test_imports_follow_the_flow():
    imports = {
        (part_of(path), name.split(".")[1]) for path in SOURCES for name in imported_names(path)
    }
    assert ("similarity", "transport") in imports
    assert not {
        (one, other) for one, other in imports if one != other and LEVEL[one] <= LEVEL[other]
    }
    assert {other for one, other in imports if one == "transport"} == {"transport"}


def test_no_two_modules_import_each_other():
    imports = {
        (module_of(path), name.rpartition(".")[0])
        for path in SOURCES
        for name in imported_names(path)
    }
    assert not {(one, other) for one, other in imports if (other, one) in imports}


def test_no_layer_names_a_product():
    """`similarity` and `default` are ordinary words too, so only their uses as names count."""
    names = (
        r"(?i:grounding|paper|published method|\bstrict(?!=))|`(default|similarity)` preset"
        r"|(Default|Similarity)(Method|Options|Reader)|\.fusion\b"
    )
    assert files_that_match(names, PRODUCTS)
    assert not files_that_match(names, set().union(*LAYERS))


def test_only_one_module_knows_of_earlier_releases():
    knowing = r"(?i)(first|second|earlier) releases?\b|format_version.\] *[<>=]|\bversion [12]\b"
    assert files_that_match(knowing) == {"storage/migrate.py"}


def test_the_tests_mirror_the_package():
    def folders(root):
        return {path.parent.name for path in root.glob("*/*.py")}

    assert folders(ROOT / "tests") - {"stored", "tools"} <= folders(PACKAGE)
    assert folders(ROOT / "tests") >= PRODUCTS
