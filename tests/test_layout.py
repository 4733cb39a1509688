import ast
import re
from importlib.util import resolve_name

from support import ROOT

# A part may import only from the lines above its own.
FLOW = [
    {"atomic", "extras", "grouping", "notices", "plotting", "settings"},
    {"inputs", "registration"},
    {"encoder", "text", "transport", "files"},
    {"reading"},
    {"methods", "sample"},
    {"scoring"},
    {"storage", "explanation"},
    {"encoded"},
    {"scorer"},
    {"analysis", "jobs", "reporting", "shared_scorers"},
    {"tuning", "metric", "sentence_transformers", "demo", "ray"},
    {"harness", "rewards", "testing", "training"},
    {"cli"},
    {"__init__", "__main__"},
]
LEVEL = {part: level for level, parts in enumerate(FLOW) for part in parts}


def imported_parts(path):
    """Imports inside functions count too."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}".split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "wsmd_metric")


def test_imports_follow_the_flow():
    imports = {
        (path.relative_to(ROOT).parts[1].removesuffix(".py"), other)
        for path in (ROOT / "wsmd_metric").rglob("*.py")
        for other in imported_parts(path)
    }
    assert ("methods", "transport") in imports
    assert not {
        (one, other) for one, other in imports if one != other and LEVEL[one] <= LEVEL[other]
    }
    assert {other for one, other in imports if one == "transport"} == {"transport"}


def test_only_methods_and_settings_ask_which_method_runs():
    asking = re.compile(r"\.(fusion|method_version)\b|(Default|Paper|Strict)Method")
    paths = [
        path for path in (ROOT / "wsmd_metric").rglob("*.py") if asking.search(path.read_text())
    ]
    assert {path.relative_to(ROOT).parts[1] for path in paths} == {"methods", "settings"}
