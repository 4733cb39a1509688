import multiprocessing
import pickle
import warnings

import datasets
import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer

from wsmd_metric import WSMD, WSMDWarning, tune
from wsmd_metric.models.loading import open_encoder
from wsmd_metric.scoring.presets import ENGLISH_MODEL
from wsmd_metric.sentence_transformers import WSMDLoss, WSMDModel

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(scope="module")
def pairs(paws):
    return paws[0][:32], paws[1][:32]


@pytest.fixture(scope="module")
def on_cpu(pairs):
    return WSMD(device="cpu").similarities(*pairs)


@pytest.mark.parametrize(
    "preset", ["default", "strict", "grounding", "paper-wmd", "paper-wrd", "paper-smd"]
)
def test_cuda_is_chosen_and_equals_the_cpu(preset, paws):
    scorers = [WSMD(preset, model=ENGLISH_MODEL, device=device) for device in (None, "cpu")]
    assert open_encoder(scorers[0].settings).weights_device == "cuda:0"
    found, expected = (scorer.score(*paws[:2]) for scorer in scorers)
    np.testing.assert_allclose(found.distances, expected.distances, rtol=1e-4, atol=1e-5)
    assert found.signature == expected.signature


@pytest.mark.parametrize("preset", ["default", "strict"])
def test_documents_and_their_explanations_equal_the_cpus(preset, pairs):
    first, second = ([" ".join(side[at : at + 8]) for at in (0, 8, 16)] for side in pairs)
    on_cuda, cpu = WSMD(preset), WSMD(preset, device="cpu")
    expected = cpu.similarities(first, second)
    np.testing.assert_allclose(on_cuda.similarities(first, second), expected, atol=1e-5)
    found, explained = (one.explain(first[0], second[0]) for one in (on_cuda, cpu))
    np.testing.assert_allclose(found.first.word_shares, explained.first.word_shares, atol=1e-5)


@pytest.mark.parametrize("preset", ["default", "strict"])
def test_search_equals_the_cpus(preset, pairs):
    found, expected = (
        WSMD(preset, device=device).search(pairs[0][:4], pairs[1], top_k=3)
        for device in ("cuda", "cpu")
    )
    for ours, theirs in zip(sum(found, []), sum(expected, []), strict=True):
        assert ours.row == theirs.row
        assert ours.similarity == pytest.approx(theirs.similarity, abs=1e-5)


def test_tuning_picks_the_cpus_heads(paws):
    found, expected = (
        tune(*(column[:60] for column in paws), scorer=WSMD(device=device)).scorer
        for device in ("cuda", "cpu")
    )
    assert found.settings.heads == expected.settings.heads


def test_the_loss_has_the_cpus_gradients(pairs):
    gradients = []
    for device in ("cuda", "cpu"):
        model = SentenceTransformer(ENGLISH_MODEL, device=device)
        WSMDLoss(model).similarities(pairs[0][:8], pairs[1][:8]).sum().backward()
        found = (one.grad for one in model.parameters() if one.grad is not None)
        gradients.append(torch.cat([one.flatten().cpu() for one in found]))
    assert (gradients[0] - gradients[1]).norm() < 1e-3 * gradients[1].norm()


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_narrow_types_are_close(dtype, pairs, on_cpu):
    assert 0 < abs(WSMD(dtype=dtype).similarities(*pairs) - on_cpu).max() < 0.02


@pytest.mark.filterwarnings("error::wsmd_metric.WSMDWarning")
def test_tf32_is_never_silent(default, pairs):
    if torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this GPU has no TF32")
    default.similarities(*pairs)
    torch.set_float32_matmul_precision("high")
    try:
        with pytest.warns(WSMDWarning, match="TF32"):
            default.similarities(*pairs)
    finally:
        torch.set_float32_matmul_precision("highest")


def test_a_lent_model_stays_on_its_device_and_is_followed(pairs, on_cpu):
    model = AutoModel.from_pretrained(ENGLISH_MODEL)
    lent = {"model": model, "tokenizer": AutoTokenizer.from_pretrained(ENGLISH_MODEL)}
    found = WSMD(**lent, device="cuda").similarities(*pairs)
    np.testing.assert_allclose(found, on_cpu, atol=1e-5)
    assert model.device.type == "cpu"
    scorer = WSMD(**lent)
    model.cuda()
    with torch.autocast("cuda"):
        np.testing.assert_allclose(scorer.similarities(*pairs), on_cpu, atol=1e-5)


def test_a_sentence_transformer_is_saved_from_cuda_and_opens_on_the_cpu(pairs, on_cpu, tmp_path):
    model = WSMDModel(SentenceTransformer(ENGLISH_MODEL, device="cuda"))
    model.save(tmp_path)
    encoded = [model.encode(texts) for texts in pairs]
    for one in (model, WSMDModel.load(tmp_path, device="cpu")):
        np.testing.assert_allclose(one.similarity_pairwise(*encoded), on_cpu, atol=1e-5)


def score_in_worker(pickled, pairs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", WSMDWarning)
        found = pickle.loads(pickled).similarities(*pairs)
    return found, any("runs on the CPU" in str(one.message) for one in caught)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_started_after_cuda(default, pairs, on_cpu, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        work = pool.apply_async(score_in_worker, (pickle.dumps(default), pairs))
        found, fell_back = work.get(timeout=90)
    assert fell_back == (method == "fork")
    np.testing.assert_allclose(found, on_cpu, atol=1e-5)


def test_datasets_map_after_cuda(default, pairs, on_cpu):
    scored = datasets.Dataset.from_dict({"a": pairs[0], "b": pairs[1]}).map(
        lambda rows: {"wsmd": default.similarities(rows["a"], rows["b"])}, batched=True, num_proc=2
    )
    np.testing.assert_allclose(scored["wsmd"], on_cpu, atol=1e-5)
