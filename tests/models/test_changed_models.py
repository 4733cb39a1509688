"""Models whose output changes while their weights do not, and the libraries that wrap them."""

import copy
import json
import pickle
from unittest import mock

import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer, util
from transformers import AutoModel, AutoTokenizer

from tests.support import SMALL, STORED, small_sentence_transformer
from wsmd_metric import WSMD
from wsmd_metric.models import loading
from wsmd_metric.models.fingerprint import weights_digest
from wsmd_metric.scorer import engine_of
from wsmd_metric.scoring.choosing import choose_options
from wsmd_metric.sentence_transformers import WSMDModel, WSMDTripletEvaluator
from wsmd_metric.storage.migrate import _first_fingerprints

PAIR = ["The dog chased the postman."], ["The postman chased a dog."]


def scorer_of(model):
    return WSMD(model=model, tokenizer=AutoTokenizer.from_pretrained(SMALL), layers=[2])


@pytest.mark.full
def test_roberta_has_one_fingerprint_in_either_order_of_registration(tmp_path):
    scorer = WSMD(model="FacebookAI/roberta-base", layers=[0], embedding_layer=1)
    encoder = engine_of(scorer).method.encoder
    reordered = copy.copy(encoder.model)
    reordered._modules = dict(reordered._modules, embeddings=copy.copy(encoder.model.embeddings))
    reordered.embeddings._modules = dict(reversed(reordered.embeddings._modules.items()))
    assert weights_digest(reordered) == weights_digest(encoder.model)

    [earlier] = _first_fingerprints(encoder) - {encoder.fingerprint}
    index = json.loads((STORED / "release-1/plain/wsmd.json").read_text())
    index["model"] = {"name": encoder.name, "fingerprint": earlier, "label": f"old@{earlier}"}
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    assert f"model:old@{earlier}|" in WSMD(tmp_path).signature


@pytest.mark.full
def test_a_roberta_scorer_from_the_newest_libraries_opens():
    stored = json.loads((STORED / "roberta-2/wsmd.json").read_text())
    assert f"model:{stored['model']['label']}|" in WSMD(STORED / "roberta-2").signature


def test_the_config_is_in_the_signature():
    model = AutoModel.from_pretrained(SMALL)
    usual, other = scorer_of(model), scorer_of(AutoModel.from_pretrained(SMALL, hidden_act="relu"))
    assert usual.signature != other.signature and usual.distances(*PAIR) != other.distances(*PAIR)


def test_the_active_adapter_is_followed_and_signed():
    peft = pytest.importorskip("peft")
    torch.manual_seed(0)
    config = peft.LoraConfig(task_type="SEQ_CLS", init_lora_weights=False)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(SMALL)
    model = peft.get_peft_model(model, config, "first")
    model.add_adapter("second", config)
    scorer = scorer_of(model)
    before = scorer.signature, scorer.distances(*PAIR)
    model.set_adapter("second")
    assert scorer.signature != before[0]
    assert before[1] != scorer.distances(*PAIR) == scorer_of(model).distances(*PAIR)


def test_models_that_accelerate_prepared_or_offloaded():
    import accelerate

    model = AutoModel.from_pretrained(SMALL)
    expected = scorer_of(model).distances(*PAIR)
    accelerate.state.AcceleratorState._reset_state(reset_partial_state=True)  # a trainer's
    try:
        prepared = accelerate.Accelerator(cpu=True, mixed_precision="bf16").prepare(model)
    finally:
        accelerate.state.AcceleratorState._reset_state(reset_partial_state=True)
    assert scorer_of(prepared).distances(*PAIR) == pytest.approx(expected, abs=1e-6)
    with pytest.raises(ValueError, match="offloaded"):
        scorer_of(accelerate.cpu_offload(AutoModel.from_pretrained(SMALL), "cpu"))


def test_a_folder_that_is_overwritten_changes_the_pickle(tmp_path):
    model, pickles = AutoModel.from_pretrained(SMALL), set()
    AutoTokenizer.from_pretrained(SMALL).save_pretrained(tmp_path / "text")
    for _ in range(2):
        model.embeddings.LayerNorm.bias.data += 1
        model.save_pretrained(tmp_path / "text")
        scorer = WSMD(model=tmp_path, subfolder="text", layers=[2])
        pickles.add(pickle.dumps(scorer))
    assert len(pickles) == 2
    scorer.save(tmp_path / "saved")
    assert WSMD(tmp_path / "saved").signature == scorer.signature


def test_a_token_reaches_the_hub_and_nothing_else(tmp_path):
    load = AutoModel.from_pretrained
    with mock.patch.object(
        AutoModel, "from_pretrained", side_effect=lambda *a, **k: load(*a, **k | {"token": None})
    ) as loading:
        scorer = WSMD(
            model=SMALL, token="hf_secret", local_files_only=True, dtype="float16", layers=[2]
        )
    assert loading.call_args.kwargs["token"] == "hf_secret"
    scorer.save(tmp_path)
    shown = WSMDTripletEvaluator(*PAIR, ["x"], token="hf_secret").get_config_dict()
    assert (
        "secret" not in f"{scorer} {scorer.settings} {shown} {(tmp_path / 'wsmd.json').read_text()}"
    )


def test_workers_that_asked_for_no_gpu_use_none(small):
    from wsmd_metric.jobs.on_ray import for_workers

    assert for_workers(small).settings.device == "cpu"


def test_prompts_are_chosen_as_stock_chooses_them_and_signed(small):
    prompts = {"query": "q: ", "document": "", "passage": "p: "}
    model = WSMDModel(small_sentence_transformer(prompts=prompts))
    assert model.role_prompts() == ("q: ", "")
    assert model.signature.startswith(model.scorer.signature + "|prompts:")
    ranked = [
        model.rank(PAIR[0][0], PAIR[1], **more) for more in ({}, {"prompt": "q: "}, {"prompt": ""})
    ]
    assert ranked[0] == ranked[1] != ranked[2]
    encoded = model.encode(inputs=PAIR[0])
    with pytest.raises(TypeError, match="use model.rank"):
        util.semantic_search(list(encoded), list(encoded), score_function=model.similarity)


def test_a_router_is_refused():
    from sentence_transformers import models

    routes = [[*small_sentence_transformer().children()] for _ in range(2)]
    routed = SentenceTransformer(modules=[models.Router.for_query_document(*routes)])
    with pytest.raises(ValueError, match="Router"):
        WSMDModel(routed)


@pytest.mark.full
def test_a_folders_do_lower_case_is_followed(tmp_path):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 8}
    AutoModel.from_config(transformers.RobertaConfig(**sizes)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    pair = ["Dogs Bark"], ["dogs bark"]
    assert WSMD(model=tmp_path, layers=[0]).distances(*pair) > 0
    (tmp_path / "sentence_bert_config.json").write_text('{"do_lower_case": true}')
    assert WSMD(model=tmp_path, layers=[0]).distances(*pair) == 0


def tiny_classifier(folder, **more):
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    sizes = {"n_embd": 8, "n_layer": 1, "n_head": 2, "vocab_size": 30522}
    torch.manual_seed(0)
    config = transformers.GPT2Config(**sizes, id2label=labels, **more)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)


def test_a_folder_without_tokenizer_files_is_refused(small, tmp_path):
    AutoModel.from_pretrained(SMALL).save_pretrained(tmp_path / "encoder")
    with pytest.raises(ValueError, match="tokenizer is missing"):
        WSMD(model=tmp_path / "encoder")
    tiny_classifier(tmp_path / "nli")
    with pytest.raises(ValueError, match="tokenizer is missing"):
        WSMD("strict", model=SMALL, entailment_model=tmp_path / "nli")


def test_a_classifier_without_a_pad_token(small, tmp_path):
    tiny_classifier(tmp_path)
    AutoTokenizer.from_pretrained(SMALL, pad_token=None).save_pretrained(tmp_path)
    scorer = WSMD("strict", model=SMALL, entailment_model=tmp_path)
    together = scorer.similarities([*PAIR[0], "It may snow."], [*PAIR[1], "Snow is likely today."])
    assert together[0] == pytest.approx(scorer.similarities(*PAIR)[0], abs=1e-5)


def test_a_sentence_transformer_in_a_subfolder(small, tmp_path):
    small_sentence_transformer().save(str(tmp_path / "text"))
    found = WSMDModel(tmp_path, subfolder="text").scorer.distances(*PAIR)
    assert found == pytest.approx(small.distances(*PAIR), abs=1e-5)


@pytest.mark.parametrize(("preset", "is_followed"), [("default", True), ("paper-wmd", False)])
def test_a_hub_models_do_lower_case_is_followed_outside_the_papers_presets(
    preset, is_followed, tmp_path
):
    (tmp_path / "config.json").write_text('{"do_lower_case": true}')
    settings = choose_options(preset, {"model": "someone/lower-cased"})
    with mock.patch("transformers.utils.cached_file", return_value=tmp_path / "config.json"):
        assert loading._lower_cases(settings) == is_followed
