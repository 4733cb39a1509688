import pickle
from unittest import mock

import numpy as np
import pytest
import torch
import transformers
from transformers import AutoModel, AutoTokenizer

from tests.support import BERT, SMALL
from wsmd_metric import WSMD, WSMDWarning
from wsmd_metric.models import twin
from wsmd_metric.models.encoder import Encoder
from wsmd_metric.models.loading import open_encoder
from wsmd_metric.scoring.settings import Settings

TEXTS = ["The unhurried dog chased the postman, didn't it?", "Yes.", "The postman chased the dog."]
TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 64,
}


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(SMALL)


def tiny(kind, **more):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=30522, pad_token_id=0, **TINY | more
    )
    return AutoModel.from_config(config, attn_implementation="eager").eval()


def assert_equal_to_full_pass(encoder, model):
    rows = [tokens.ids for tokens in encoder.tokenize(TEXTS, 64)]
    assert rows == [encoder.tokenizer(text)["input_ids"] for text in TEXTS]
    depth, asked = encoder.shape.layers, {"output_attentions": True, "output_hidden_states": True}
    with torch.no_grad():
        full = [model(input_ids=torch.tensor([row]), **asked) for row in rows]
    for layer, heads in [(0, [(0, 1)]), (1, [(0, 0), (1, 2)]), (depth, [(depth - 1, 3)])]:
        [batch] = encoder.encode(rows, layer, heads)
        for at, vectors, attention in zip(*batch, strict=True):
            n = len(rows[at])
            vectors, attention = vectors[:n], attention[:, :n, :n]
            expected = full[at].hidden_states[layer][0].numpy()
            np.testing.assert_allclose(vectors, expected, atol=1e-4 * abs(expected).max())
            expected = [full[at].attentions[one][0, head] for one, head in heads]
            np.testing.assert_allclose(attention, np.stack(expected), atol=1e-4)


LARGER_MODELS = {
    BERT: 512,
    "distilbert/distilbert-base-uncased": 512,
    "FacebookAI/roberta-base": 512,
    "FacebookAI/xlm-roberta-base": 512,
    "sentence-transformers/all-mpnet-base-v2": 512,
    "google-t5/t5-small": 512,
    "openai-community/gpt2": 1024,
}


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        (SMALL, 512),
        *(pytest.param(*case, marks=pytest.mark.full) for case in LARGER_MODELS.items()),
    ],
)
def test_real_models(name, limit):
    scorer = WSMD(model=name, layers=[3])
    encoder = open_encoder(scorer.settings)
    assert_equal_to_full_pass(encoder, encoder.model.encoder if "t5" in name else encoder.model)
    assert scorer.max_tokens == limit
    others = ["A dog chased the postman.", "Interest rates fell sharply in March."]
    near, far = scorer.similarities(["The dog chased the postman."] * 2, others)
    assert 1 > near > far + 0.2
    specials = " ".join(encoder.tokenizer.all_special_tokens[:5])
    [tokens] = encoder.tokenize([f"plain {specials} text"], 128)
    inner = [id for id, (start, end) in zip(tokens.ids, tokens.spans, strict=True) if start < end]
    assert not set(inner) & set(encoder.tokenizer.all_special_ids) - {
        encoder.tokenizer.unk_token_id
    }
    [encoded] = scorer.replace(fusion="sum").encode(["They re-entered Zürich, unhurriedly."])
    assert " ".join(encoded.sentence.words) == "They re - entered Zürich , unhurriedly ."
    [encoded] = scorer.encode(["It isn't -2.5 km. We left early."])
    assert " ".join(encoded.sentence.words) == "It isn't -2.5 km . We left early ."


@pytest.mark.parametrize("kind", ["albert", "deberta-v2", "modernbert", "electra"])
def test_other_architectures(kind, tokenizer):
    model = tiny(kind)
    assert_equal_to_full_pass(Encoder(model, tokenizer, "", None, "float32"), model)
    assert 0 < WSMD(model=model, tokenizer=tokenizer).distances(TEXTS[:1], TEXTS[2:])[0] < 1


def test_stops_after_the_deepest_layer_and_encodes_a_text_once(tokenizer):
    model, seen = tiny("bert"), []
    for at, layer in enumerate(model.encoder.layer):
        layer.register_forward_pre_hook(lambda _, given, at=at: seen.append((at, len(given[0]))))
    scorer = WSMD(model=model, tokenizer=tokenizer, embedding_layer=0, layers=[1], whitening="none")
    seen.clear()
    scorer.distances(TEXTS * 20, TEXTS[1:] * 30)
    assert seen == [(0, 3), (1, 3)]


def test_a_text_that_comes_again_in_a_later_chunk_is_not_encoded_again(small, paws):
    expected = small.distances(paws[0][:30], [paws[1][0]] * 30)
    with (
        mock.patch("wsmd_metric.encoding.cache._CHUNK_BYTES", 1),
        mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode,
    ):
        found = small.distances(paws[0][:30], [paws[1][0]] * 30)
    rows = [tuple(row) for call in encode.call_args_list for row in call.args[1]]
    assert len(rows) == len(set(rows)) > 30
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_standardising_is_measured_once_for_each_layer(small):
    small.distances(TEXTS[:1], TEXTS[2:])
    with mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        small.replace(structure_weight=0.2).distances(TEXTS[:1], TEXTS[2:])
        assert encode.call_count == 1
        small.replace(embedding_layer=5).distances(TEXTS[:1], TEXTS[2:])
        assert [call.args[2] for call in encode.call_args_list] == [6, 5, 5]


def test_a_lent_model_is_handed_back_as_it_was(small, tokenizer):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        SMALL, attn_implementation="sdpa"
    ).train()
    before = tokenizer.backend_tokenizer.to_str()
    scorer = WSMD(model=model, tokenizer=tokenizer)
    np.testing.assert_allclose(
        scorer.distances(TEXTS, TEXTS[::-1]), small.distances(TEXTS, TEXTS[::-1]), atol=1e-5
    )
    assert scorer.signature == small.signature
    assert all(m.training and not m._forward_hooks for m in model.modules())
    assert all(weight.requires_grad for weight in model.parameters())
    assert model.config._attn_implementation == "sdpa"
    assert tokenizer.backend_tokenizer.to_str() == before
    pickle.dumps(model)


def test_follows_a_lent_models_weights(tokenizer):
    model = tiny("bert")
    scorer = WSMD(model=model, tokenizer=tokenizer)
    before = scorer.signature, scorer.distances(TEXTS[:1], TEXTS[2:])
    model.embeddings.word_embeddings.weight.data[tokenizer.convert_tokens_to_ids("dog")] *= -1
    after = scorer.distances(TEXTS[:1], TEXTS[2:])
    assert scorer.signature != before[0] and after != before[1]
    assert after == WSMD(model=model, tokenizer=tokenizer).distances(TEXTS[:1], TEXTS[2:])


@pytest.mark.full
def test_600_tokens_on_roberta_are_truncated_with_a_warning():
    scorer, long = WSMD(fusion="sum", model="FacebookAI/roberta-base"), "word " * 600
    with pytest.warns(WSMDWarning, match=r"1 row \(row 1\).*512 tokens"):
        distances = scorer.distances(["a cat", long + "one end"], ["a dog", "A short text."])
    assert np.isfinite(distances).all()
    with pytest.raises(ValueError, match=r"row 1.*512 tokens"):
        scorer.replace(long_texts="error").distances(["a cat", long], ["a dog", "text"])


def test_a_tokenizer_without_a_limit():
    unlimited = AutoTokenizer.from_pretrained(SMALL, model_max_length=int(1e30))
    lent = {"model": tiny("bert", max_position_embeddings=40), "tokenizer": unlimited}
    with pytest.warns(WSMDWarning, match="40 tokens"):
        assert 0 < WSMD(fusion="sum", **lent).distances(["word " * 100], ["other words"])[0] < 2
    assert len(WSMD(**lent).encode(["word " * 100])[0].sentence.words) == 100


def test_a_tokenizer_without_offsets():
    bytewise = transformers.ByT5Tokenizer()
    scorer = WSMD(model=tiny("bert"), tokenizer=bytewise)
    assert scorer.encode(["Big dogs, old cat"])[0].sentence.words == [
        "Big",
        "dogs",
        ",",
        "old",
        "cat",
    ]


def test_unfit_models_are_refused(tokenizer, tmp_path):
    with pytest.raises(ValueError, match="n × n"):
        WSMD(model=tiny("longformer", attention_window=4), tokenizer=tokenizer)
    with pytest.raises(ValueError, match="n × n"):
        WSMD(model=tiny("fnet"), tokenizer=tokenizer)
    with pytest.raises(ValueError, match="needs its tokenizer"):
        WSMD(model=tiny("bert"))
    with pytest.raises(OSError, match="Cannot load model"):
        WSMD(model=str(tmp_path / "absent"))
    model = tiny("bert")
    model.embeddings.word_embeddings.weight.data[tokenizer.convert_tokens_to_ids("zebra")] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        WSMD(model=model, tokenizer=tokenizer).distances(["a zebra"], ["a horse"])
    model.config.num_hidden_layers = 4
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="has no weights for"):
        open_encoder(Settings(model=str(tmp_path)))


def test_bfloat16_is_close_and_signed(small, paws):
    narrow, pairs = small.replace(dtype="bfloat16"), (paws[0][:16], paws[1][:16])
    assert 0 < abs(narrow.distances(*pairs) - small.distances(*pairs)).max() < 0.02
    assert narrow.signature != small.signature


@pytest.mark.skipif(not twin._onednn_runs(torch.float32), reason="This torch has no oneDNN.")
def test_onednn_gives_a_plain_layers_values_and_stays_out_of_training():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(5, 7), torch.randn(2, 3, 5)
    expected = layer(rows)
    layer.__class__ = twin._OneDnnLinear
    with mock.patch.object(twin, "_onednn", wraps=twin._onednn) as product:
        assert layer(rows).requires_grad and not product.called
        with torch.inference_mode():
            torch.testing.assert_close(layer(rows), expected)
        assert product.called
