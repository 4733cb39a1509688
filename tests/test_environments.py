import multiprocessing
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import datasets
import numpy as np
import pytest
import torch

from tests.support import ROOT, SMALL, run_python


@pytest.fixture(autouse=True)
def torch_with_a_thread_pool():
    """Forks and threads can hang only once torch has threads of its own."""
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_several_threads(small, paws):
    scorers = [small, small.replace(layers=[0], embedding_layer=2)] * 3
    work = [(one, paws[0][at::20], paws[1][at::20]) for at, one in enumerate(scorers)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda job: job[0].distances(*job[1:]), work))
    np.testing.assert_allclose(together, [one.distances(a, b) for one, a, b in work], atol=1e-5)


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.full)])
def test_workers_started_after_scoring(fitted, paws, method):
    scorer, pairs = fitted("paper-wmd"), (paws[0][:30], paws[1][:30])
    expected = scorer.distances(*pairs)
    with multiprocessing.get_context(method).Pool(1) as pool:
        found = pool.apply_async(scorer.distances, pairs).get(timeout=180)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_datasets_map_in_two_processes(small, paws):
    data = datasets.Dataset.from_dict({"a": paws[0][:20], "b": paws[1][:20]})
    scored = data.map(
        lambda rows: {"wsmd": small.similarities(rows["a"], rows["b"])}, batched=True, num_proc=2
    )
    np.testing.assert_allclose(scored["wsmd"], small.similarities(data["a"], data["b"]), atol=1e-5)


@pytest.mark.full
def test_offline_without_extras_and_with_nowhere_to_cache(small, tmp_path):
    package = shutil.copytree(
        ROOT / "wsmd_metric", tmp_path / "wsmd_metric", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in the cache folder's place stops even root, whom permissions do not.
    blocked = package / "transport" / "__pycache__"
    blocked.touch()
    from huggingface_hub.constants import HF_HOME

    environment = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": HF_HOME,
        "XDG_CACHE_HOME": str(blocked),
        "NUMBA_CACHE_DIR": "",
    }
    printed = run_python(
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['spacy', 'gradio', 'ray', 'sentence_transformers']))\n"
        "import wsmd_metric\n"
        f"assert wsmd_metric.__file__.startswith({str(tmp_path)!r})\n"
        f"print(wsmd_metric.score(['A dog ran.'], ['A cat sat.'], model={SMALL!r})['wsmd'])\n"
        "try: import wsmd_metric.sentence_transformers\n"
        "except ImportError as error: print(error)",
        cwd=tmp_path,
        env=os.environ | environment,
    )
    distance, refusal = printed.splitlines()
    assert float(distance) == pytest.approx(
        small.distances(["A dog ran."], ["A cat sat."])[0], abs=1e-5
    )
    assert 'pip install ".[sentence-transformers]"' in refusal


@pytest.mark.full
def test_small_calls_do_not_wait_for_compilation(small, paws, tmp_path):
    printed = run_python(
        "import wsmd_metric as w\n"
        f"scorer, (first, second, _) = w.WSMD(model={SMALL!r}), w.paws_sample()\n"
        "for pair in zip(first[:100], second): scorer.distances(*zip(pair))\n"
        "print(*scorer.distances(first[:5], second[:5]))",
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
    )
    assert not list(tmp_path.rglob("*.nbc"))
    expected = small.replace(solver="numba").distances(paws[0][:5], paws[1][:5])
    np.testing.assert_allclose(list(map(float, printed.split())), expected, atol=1e-5)
