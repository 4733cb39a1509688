"""Loading without a network, and inside a distributed trainer."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import transformers

from tests.support import SMALL, SMALL_CLASSIFIER, run_python, small_sentence_transformer
from wsmd_metric import WSMD

TEXTS = ["The dog chased the postman."], ["The postman chased the dog."]


@pytest.mark.full
def test_cached_models_send_no_request(strict, small):
    """So it does not matter whether the Hub answers, refuses or hangs."""
    requests = []
    small_sentence_transformer()

    class Refusing(BaseHTTPRequestHandler):
        def parse_request(self):
            requests.append(self.raw_requestline)
            return False

    program = f"""
from wsmd_metric import WSMD
print(WSMD("strict").similarities(*{TEXTS})[0])
try:
    WSMD(model="nobody/nothing", local_files_only=True)
except OSError:
    WSMD(model={SMALL!r}, local_files_only=True)
from wsmd_metric.sentence_transformers import WSMDModel
WSMDModel({SMALL!r})
"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        stand_in = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        try:
            printed = run_python(program, env=os.environ | stand_in)
        finally:
            hub.shutdown()
    assert requests == [] and float(printed) == pytest.approx(
        strict.similarities(*TEXTS)[0], abs=1e-5
    )


def test_download_names_what_it_has_fetched(wsmd, strict):
    run = wsmd("download")
    assert run.code == 0 and strict.settings.entailment_model in run.err
    assert "neither a preset" in wsmd("download", "default", "strikt").err


@pytest.mark.full
def test_a_reward_has_the_right_weights_on_every_rank(small, tmp_path):
    program = f"""
import sys, torch.distributed, transformers.integrations, wsmd_metric
meeting = "file://{tmp_path}/meeting"
torch.distributed.init_process_group("gloo", meeting, world_size=2, rank=int(sys.argv[1]))
assert transformers.integrations.is_fsdp_enabled()
reward = wsmd_metric.reward(preset="default", model={SMALL!r})
print(*reward(completions={TEXTS[0]}, reference={TEXTS[1]}))
assert transformers.integrations.is_fsdp_enabled()
"""
    efficient = dict.fromkeys(["ACCELERATE_USE_FSDP", "FSDP_CPU_RAM_EFFICIENT_LOADING"], "True")
    ranks = [
        subprocess.Popen(
            [sys.executable, "-c", program, rank],
            env=os.environ | efficient | {"LOCAL_RANK": rank, "GLOO_SOCKET_IFNAME": "lo"},
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    rewards = [float(rank.communicate(timeout=300)[0]) for rank in ranks]
    assert [rank.returncode for rank in ranks] == [0, 0]
    assert rewards == pytest.approx([small.similarities(*TEXTS)[0]] * 2, abs=1e-5)


def test_a_token_classifier_is_refused(strict, tmp_path):
    """Its head has the shape of the real classifier's, so no weight is missing."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(SMALL_CLASSIFIER)
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(SMALL_CLASSIFIER).save_pretrained(tmp_path)
    config = tmp_path / "config.json"
    config.write_text(config.read_text().replace("ForSequence", "ForToken"))
    with pytest.raises(ValueError, match="TokenClassification. It must be a sequence classifier"):
        WSMD("strict", entailment_model=tmp_path)


def test_a_classifiers_revision_can_be_pinned(strict, tmp_path):
    strict.save(tmp_path)
    commit = json.loads((tmp_path / "wsmd.json").read_text())["entailment"]["commit"]
    assert WSMD("strict", entailment_revision=commit).signature == strict.signature
    with pytest.raises(OSError, match=f"at revision {'0' * 40}"):
        WSMD("strict", entailment_revision="0" * 40, local_files_only=True)


def test_a_model_that_loads_under_zero_3_is_whole(small, tmp_path):
    """With this configuration alive, transformers hands each model to DeepSpeed."""
    from transformers.integrations import deepspeed

    class Stage3:
        def is_zero3(self):
            return True

    deepspeed.set_hf_deepspeed_config(config := Stage3())
    try:
        loaded = WSMD(model=SMALL, revision="main")
        assert deepspeed.is_deepspeed_zero3_enabled() == config.is_zero3()
    finally:
        deepspeed.unset_hf_deepspeed_config()
    assert loaded.signature == small.signature
