import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
import threadpoolctl
import torch
from hypothesis import settings

# Before evaluate is imported, so that tests leave the user's registration alone.
_modules = tempfile.TemporaryDirectory(prefix="wsmd-modules-")
os.environ["HF_MODULES_CACHE"] = _modules.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

gc.set_threshold(200_000)  # each full collection walks all of torch and transformers

if "PYTEST_XDIST_WORKER" in os.environ:  # threads that outnumber the cores wait on each other
    torch.set_num_threads(1)
    threadpoolctl.threadpool_limits(1)
    os.environ |= dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1"
    )

# These take longest, so the workers start on them and end together.
_SLOWEST_FILES = (
    "test_page.py",
    "test_verdict_page.py",
    "test_transport.py",
    "test_on_ray.py",
    "test_loss.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in _SLOWEST_FILES)
    for item in items:
        if {"german", "data_folder", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.full)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        only_this_machine = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[only_this_machine, "--disable-gpu"]
        )


@pytest.fixture(scope="session")
def data_folder():
    folder = Path(os.environ.get("WSMD_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the data folder {folder} is missing; set WSMD_DATA")
    return folder


@pytest.fixture(scope="session")
def paws():
    from wsmd_metric import paws_sample

    return paws_sample()


@pytest.fixture(scope="session")
def default():
    from wsmd_metric import WSMD

    return WSMD()


@pytest.fixture(scope="session")
def strict(default):
    from wsmd_metric import WSMD

    return WSMD("strict")


@pytest.fixture(scope="session")
def checker(strict):
    """`grounding` with the classifier of `strict`, which the quick tier has."""
    from tests.support import SMALL_CLASSIFIER
    from wsmd_metric import WSMD

    return WSMD("grounding", entailment_model=SMALL_CLASSIFIER)


@pytest.fixture(scope="session")
def own_checker(default):
    """`grounding` with its own classifier. Tests that use it are in the full tier."""
    from wsmd_metric import WSMD

    return WSMD("grounding")


@pytest.fixture(scope="session")
def german():
    """Keeps the multilingual model loaded. Tests that use it are in the full tier."""
    from wsmd_metric import WSMD

    return WSMD(lang="de")


@pytest.fixture(scope="session")
def small():
    from tests.support import SMALL
    from wsmd_metric import WSMD

    return WSMD(model=SMALL)


@pytest.fixture(scope="session")
def fitted(paws, small):
    """Each preset on the small model, with any corpus statistics fixed."""
    from functools import cache

    from tests.support import SMALL
    from wsmd_metric import WSMD

    @cache
    def make(preset, **options):
        scorer = WSMD(preset, model=SMALL, **options)
        return scorer.fit(paws[0] + paws[1]) if scorer.needs_fit else scorer

    return make


@pytest.fixture
def wsmd(capfd, monkeypatch, small):
    """Runs the command in this process, and gives its exit code and output."""
    import warnings
    from types import SimpleNamespace

    from wsmd_metric.cli import main

    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["wsmd", *map(str, arguments)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run
