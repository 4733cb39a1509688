import doctest
import inspect
import re
from importlib import import_module

import nbformat
import pytest
import yaml

import wsmd_metric
from tests.support import ROOT
from wsmd_metric import Settings, Trouble

PAGES = [*ROOT.glob("*.md"), ROOT / "hub_card/README.md", *ROOT.glob("docs/*.md")]
PAGES.sort()
RUNNABLE = [
    "README.md",
    "hub_card/README.md",
    "docs/similarity.md",
    "docs/method.md",
    pytest.param("docs/judge.md", marks=pytest.mark.full),
]


@pytest.mark.parametrize("page", RUNNABLE)
def test_examples_print_what_they_say(page, strict, capsys, monkeypatch, tmp_path):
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


def readme_block(language, number=0):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[number]


def test_the_readme_has_the_real_failure(strict):
    names = {}
    exec(readme_block("python", 1), names)
    with pytest.raises(AssertionError) as failure:
        names["test_the_return_window"]()
    assert readme_block("text") == f"AssertionError: {failure.value}\n"


@pytest.mark.full
def test_the_readme_has_the_real_output_of_the_command(wsmd, strict, own_checker):
    command, output = readme_block("console").split("\n", 1)
    assert wsmd(*command.split()[2:]).out == output


def test_the_readme_has_the_real_scores_of_its_example(default):
    rows = re.findall(
        r"^\| (The postman .*?) \| .* \| \**([\d.]+)", (ROOT / "README.md").read_text(), re.M
    )
    texts, scores = zip(*rows, strict=True)
    found = default.similarities(texts, ["The dog chased the postman."] * 2)
    assert tuple(f"{score:.2f}" for score in found) == scores


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{path}#{anchor}"


def test_every_option_is_documented():
    manual = (ROOT / "docs/reference.md").read_text()
    assert [name for name in vars(Settings()) if f"`{name}`" not in manual] == []


def test_the_space_is_complete():
    card = (ROOT / "hub_card/README.md").read_text()
    about = yaml.safe_load(card.split("---")[1])
    assert about.keys() >= {"title", "emoji", "colorFrom", "colorTo", "sdk", "tags", "description"}
    assert (ROOT / "hub_card" / about["app_file"]).is_file()
    assert f"gradio=={about['sdk_version']}" in (ROOT / "requirements-dev.txt").read_text()
    assert f"-{wsmd_metric.__version__}-py3" in (ROOT / "hub_card/requirements.txt").read_text()


def test_notebooks_are_stored_with_their_output():
    notebooks = [nbformat.read(path, 4) for path in (ROOT / "notebooks").glob("*.ipynb")]
    assert len(notebooks) == 4
    for notebook in notebooks:
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert outputs and all(one.output_type != "error" for one in outputs)


def test_the_api_page_lists_exactly_the_public_names():
    from wsmd_metric import ray, sentence_transformers, testing

    page = (ROOT / "docs/reference.md").read_text()
    sections = dict(re.findall(r"^### `([\w.]+)`\n(.*?)(?=^##|\Z)", page, re.M | re.S))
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


def public_callables():
    """Every public class and function, and the methods and properties that the classes define."""
    from wsmd_metric import ray, sentence_transformers, testing

    for module in (wsmd_metric, ray, sentence_transformers, testing):
        for name in module.__all__:
            if callable(found := getattr(module, name)):
                yield name, found
                for member, value in vars(found).items() if inspect.isclass(found) else ():
                    value = getattr(value, "fget", getattr(value, "__func__", value))
                    if member[0] != "_" and inspect.isfunction(value):
                        yield f"{name}.{member}", value


def undocumented_arguments(found):
    """Return the arguments that have no entry in the docstring, as in `name: What it is.`

    A docstring of one line has no entries, and names its arguments in backticks.
    """
    described = inspect.getdoc(found) or ""
    if found is wsmd_metric.WSMD:
        described += inspect.getdoc(found.__init__)
    pattern = r"^ {4}\**(\w+): \S" if "\n" in described else r"`(\w+)`"
    documented = {"self", "cls", *re.findall(pattern, described, re.M)}
    return [name for name in inspect.signature(found).parameters if name not in documented]


def test_the_public_api_documents_its_arguments():
    lacking = {}
    for name, found in public_callables():
        is_flag_or_warning = inspect.isclass(found) and issubclass(found, Warning | Trouble)
        if not found.__doc__ or found.__doc__.startswith(f"{name}("):
            lacking[name] = "no docstring"
        elif not (is_flag_or_warning or found is Settings) and undocumented_arguments(found):
            lacking[name] = undocumented_arguments(found)
    assert lacking == {}


def test_an_argument_that_is_only_mentioned_counts_as_undocumented():
    def search(text, top):
        """Find the top text.

        Args:
            text: What to look for, at the top.
        """

    assert undocumented_arguments(search) == ["top"]


def test_help_and_editors_show_every_option():
    parameters = inspect.signature(wsmd_metric.WSMD).parameters
    assert list(parameters)[0] == "preset" and parameters.keys() > vars(Settings()).keys()
    assert "structure_weight: λ, from 0" in wsmd_metric.WSMD.__init__.__doc__


@pytest.mark.parametrize("needs_grounding", [False, pytest.param(True, marks=pytest.mark.full)])
def test_the_examples_in_docstrings(needs_grounding, strict):
    names = {name: found for name, found in public_callables() if "." not in name}
    runner = doctest.DocTestRunner()
    for name, found in public_callables():
        text = found.__doc__ or ""
        if ">>>" in text and needs_grounding == ('WSMD("grounding")' in text):
            runner.run(doctest.DocTestParser().get_doctest(text, dict(names), name, None, 0))
    assert runner.tries > 3 and not runner.failures
