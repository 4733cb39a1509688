import json
import shutil

import pytest
from transformers import AutoModel, AutoTokenizer

from tests.support import PRESETS, SMALL
from wsmd_metric import WSMD

FIRST, SECOND = ["The dog chased the unseen wombat."], ["A wombat chased the dog."]


@pytest.mark.parametrize("preset", PRESETS)
def test_round_trip(fitted, preset, tmp_path):
    scorer = fitted(preset)
    scorer.save(tmp_path)
    loaded = WSMD.load(tmp_path, batch_size=8)
    assert loaded.signature == scorer.signature
    assert loaded.distances(FIRST, SECOND) == pytest.approx(scorer.distances(FIRST, SECOND))
    assert {path.suffix for path in tmp_path.iterdir()} <= {".json", ".safetensors"}


def test_a_lent_model_is_saved_with_the_scorer(tmp_path):
    model = AutoModel.from_pretrained(SMALL)
    model.encoder.layer[0].output.dense.weight.data *= 0.5
    scorer = WSMD(model=model, tokenizer=AutoTokenizer.from_pretrained(SMALL))
    scorer.save(tmp_path / "first")
    WSMD.load(tmp_path / "first").save(tmp_path / "second")
    shutil.rmtree(tmp_path / "first")
    loaded = WSMD.load(tmp_path / "second")
    assert loaded.signature == scorer.signature
    assert loaded.distances(FIRST, SECOND) == pytest.approx(
        scorer.distances(FIRST, SECOND), abs=1e-5
    )


def test_saving_again_replaces_only_its_own_files(fitted, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    fitted("paper-wmd").save(tmp_path)
    fitted("default").save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", "wsmd.json"}


def test_the_signature_names_the_corpus(fitted, paws):
    unfitted = WSMD("paper-wrd", model=SMALL)
    assert "statistics:per-call" in unfitted.signature
    assert unfitted.fit(iter(paws[1] + paws[0])).signature == fitted("paper-wrd").signature
    assert unfitted.fit(paws[0]).signature != fitted("paper-wrd").signature
    with pytest.raises(ValueError, match="fitted, so embedding_layer cannot change"):
        unfitted.replace(embedding_layer=2)


def test_damaged_and_newer_folders_are_refused(fitted, tmp_path):
    with pytest.raises(FileNotFoundError, match="no saved scorer"):
        WSMD.load(tmp_path)
    fitted("paper-wmd").save(tmp_path)
    [whitening] = tmp_path.glob("*.safetensors")
    whitening.write_bytes(whitening.read_bytes()[:-4] + b"oops")
    with pytest.raises(ValueError, match="damaged"):
        WSMD.load(tmp_path)
    fitted("paper-wmd").save(tmp_path)
    index = json.loads((tmp_path / "wsmd.json").read_text())
    index["statistics"]["masses"]["known"].popitem()
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    with pytest.raises(ValueError, match="wsmd.json is damaged"):
        WSMD.load(tmp_path)
    (tmp_path / "wsmd.json").write_text(json.dumps(index | {"format_version": 99}))
    with pytest.raises(ValueError, match="format version 99"):
        WSMD.load(tmp_path)


def test_a_saved_file_cannot_switch_on_remote_code(small, tmp_path):
    small.save(tmp_path)
    index = json.loads((tmp_path / "wsmd.json").read_text())
    index["settings"]["trust_remote_code"] = True
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    assert not WSMD.load(tmp_path).settings.trust_remote_code
