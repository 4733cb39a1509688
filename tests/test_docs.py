import re
from importlib import import_module

import nbformat
import pytest
import yaml
from support import ROOT

import wsmd_metric
from wsmd_metric import Settings

PAGES = [ROOT / "README.md", ROOT / "hub_card/README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = [
    "README.md",
    "hub_card/README.md",
    "docs/use.md",
    "docs/from-bertscore.md",
    "docs/strict.md",
    "docs/explanations.md",
    "docs/papers.md",
    "docs/recipes.md",
]


@pytest.mark.parametrize("page", RUNNABLE)
def test_examples_print_what_they_say(page, default, capsys, monkeypatch, tmp_path):
    import evaluate

    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    monkeypatch.chdir(tmp_path)
    blocks, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S), {}
    assert blocks
    for block in blocks:
        exec(block, names)
        promised = re.findall(r"^print\(.*\)  # (.*)$", block, re.M)
        printed = capsys.readouterr().out.splitlines()
        assert [line for line in promised if line not in printed] == [], printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_documented():
    manual = (ROOT / "docs/options.md").read_text()
    assert [name for name in vars(Settings()) if f"`{name}`" not in manual] == []


def test_the_space_is_complete():
    card = (ROOT / "hub_card/README.md").read_text()
    about = yaml.safe_load(card.split("---")[1])
    assert about.keys() >= {"title", "emoji", "colorFrom", "colorTo", "sdk", "tags", "description"}
    assert (ROOT / "hub_card" / about["app_file"]).is_file()
    assert f"gradio=={about['sdk_version']}" in (ROOT / "requirements-dev.txt").read_text()
    assert f"-{wsmd_metric.__version__}-py3" in (ROOT / "hub_card/requirements.txt").read_text()


def test_notebooks_are_stored_with_their_figures():
    notebooks = [nbformat.read(path, 4) for path in (ROOT / "notebooks").glob("*.ipynb")]
    assert len(notebooks) == 3
    for notebook in notebooks:
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert "image/png" in str(outputs) and all(one.output_type != "error" for one in outputs)


def test_the_api_page_lists_exactly_the_public_names():
    from wsmd_metric import ray, sentence_transformers, testing

    page = (ROOT / "docs/api.md").read_text()
    sections = dict(re.findall(r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", page, re.M | re.S))
    listed = {
        title: {
            name
            for cell in re.findall(r"^\| (.*?) \|", table, re.M)
            for name in re.findall(r"`(\w+)", cell)
        }
        for title, table in sections.items()
    }
    assert listed.pop("WSMD") == {name for name in dir(wsmd_metric.WSMD) if name[0] != "_"}
    modules = wsmd_metric, ray, sentence_transformers, testing
    assert listed == {module.__name__: set(module.__all__) for module in modules}
    assert all(hasattr(module, name) for module in modules for name in module.__all__)


def test_the_manual_and_the_notebooks_import_public_names_only():
    for path in [*PAGES, *(ROOT / "notebooks").glob("*.ipynb")]:
        for module, names in re.findall(
            r"from (wsmd_metric[\w.]*) import ([\w, ]+)", path.read_text()
        ):
            assert set(names.split(", ")) <= set(import_module(module).__all__), path
