"""Keeping a checkpoint, and rewarding a policy."""

import pickle
from types import SimpleNamespace
from unittest import mock

import datasets
import numpy as np
import pytest
import torch
import transformers

import wsmd_metric
from tests.support import PARAGRAPHS, SMALL, SMALL_CLASSIFIER
from wsmd_metric.models.encoder import Encoder

DECODER = "openai-community/gpt2"
PROMPTS = ["The capital of France is", "Bees are known for making", "One, two, three,"]


@pytest.mark.full
def test_a_seq2seq_trainer_keeps_its_best_checkpoint(small, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
    texts = PARAGRAPHS[0]

    def rows(targets):
        return datasets.Dataset.from_dict(
            dict(tokenizer([f"summarize: {one}" for one in texts], text_target=targets))
        )

    arguments = transformers.Seq2SeqTrainingArguments(
        tmp_path, num_train_epochs=3, learning_rate=5e-4, eval_strategy="epoch",
        save_strategy="epoch", save_only_model=True, load_best_model_at_end=True,
        metric_for_best_model="wsmd_similarity", predict_with_generate=True,
        generation_max_length=14, per_device_eval_batch_size=2, report_to=[], use_cpu=True,
    )  # fmt: skip
    trainer = transformers.Seq2SeqTrainer(
        model,
        arguments,
        transformers.DataCollatorForSeq2Seq(tokenizer, model),
        train_dataset=rows(["bananas"] * 4),  # so that training makes the model worse
        eval_dataset=rows(texts),
        compute_metrics=wsmd_metric.trainer_metrics(tokenizer, model=SMALL),
    )
    trainer.train()
    logged = [
        one["eval_wsmd_similarity"] for one in trainer.state.log_history if "eval_loss" in one
    ]
    final = trainer.evaluate()
    trainer.log_metrics("eval", final)
    assert final["eval_wsmd_similarity"] == pytest.approx(max(logged), abs=1e-4)
    assert max(logged) > min(logged) + 0.05


@pytest.fixture(scope="module")
def decoder():
    """The model, its tokenizer, and its own answers to the prompts as token ids."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(DECODER, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model = transformers.AutoModelForCausalLM.from_pretrained(DECODER)
    model.generation_config.update(max_new_tokens=4, pad_token_id=tokenizer.pad_token_id)
    prompts = tokenizer(PROMPTS, padding=True, return_tensors="pt")
    return model, tokenizer, model.generate(**prompts)[:, -4:].tolist()


def evaluate_decoder(decoder, folder, labels, inputs=None, **settings):
    model, tokenizer, _ = decoder
    inputs = tokenizer.pad({"input_ids": inputs or tokenizer(PROMPTS)["input_ids"]})
    width = len(inputs["input_ids"][0])  # the trainer computes a loss, so labels must be as wide
    rows = {**inputs, "labels": [[-100] * (width - len(row)) + row for row in labels]}
    arguments = transformers.Seq2SeqTrainingArguments(
        folder, predict_with_generate=True, per_device_eval_batch_size=2, report_to=[],
        use_cpu=True, **{"include_for_metrics": ["inputs"]} | settings,
    )  # fmt: skip
    metrics = wsmd_metric.trainer_metrics(tokenizer, model=SMALL)
    trainer = transformers.Seq2SeqTrainer(
        model, arguments, processing_class=tokenizer, compute_metrics=metrics
    )
    return trainer.evaluate(datasets.Dataset.from_dict(rows))["eval_wsmd_similarity"]


@pytest.mark.full
@pytest.mark.parametrize(
    "settings", [{}, {"batch_eval_metrics": True}, {"eval_do_concat_batches": False}], ids=str
)
def test_a_decoders_answers_are_scored_alone(decoder, small, tmp_path, settings):
    _, tokenizer, answers = decoder
    assert evaluate_decoder(decoder, tmp_path, answers, **settings) == 1
    others = [answers[0], answers[2], answers[1]]
    expected = small.similarities(*map(tokenizer.batch_decode, (answers, others))).mean()
    assert evaluate_decoder(decoder, tmp_path, others, **settings) == pytest.approx(expected)


@pytest.mark.full
def test_it_stops_where_the_answer_cannot_be_told_from_the_prompt(decoder, tmp_path):
    _, tokenizer, answers = decoder
    with pytest.raises(ValueError, match=r'include_for_metrics=\["inputs"\]'):
        evaluate_decoder(decoder, tmp_path, answers, include_for_metrics=[])
    prompts = tokenizer(PROMPTS)["input_ids"]
    with_answers = [prompt + answer for prompt, answer in zip(prompts, answers, strict=True)]
    for labels in (answers, with_answers):
        with pytest.raises(ValueError, match="hold their answers"):
            evaluate_decoder(decoder, tmp_path, labels, with_answers)


def test_batches_of_ids_in_each_form_that_the_trainer_has(small):
    tokenizer, texts = transformers.AutoTokenizer.from_pretrained(SMALL), PARAGRAPHS[0]
    ids = tokenizer(texts, padding=True, return_tensors="np")["input_ids"]
    labels, metrics = ids[[0, 1, 3, 2]], wsmd_metric.trainer_metrics(tokenizer, model=SMALL)

    def given(predictions, label_ids):
        return SimpleNamespace(predictions=predictions, label_ids=label_ids)

    whole = metrics(given(ids, labels))
    assert 0.5 < whole["wsmd_similarity"] < 0.8
    assert metrics(given(*(np.split(rows, [3]) for rows in (ids, labels)))) == whole
    assert metrics(given(torch.tensor(ids[:3]), torch.tensor(labels[:3])), False) == {}
    assert metrics(given(torch.tensor(ids[3:]), torch.tensor(labels[3:]))) == pytest.approx(whole)
    with pytest.raises(ValueError, match="predict_with_generate"):
        metrics(given(np.zeros((4, 5, 9)), labels))


def test_a_reward_takes_strings_and_chat_messages(strict):
    reference, answers = "The drug is safe.", ["The drug is safe.", "The drug is not safe.", " "]
    reward = wsmd_metric.reward("gold")
    expected = [*strict.similarities(answers[:2], [reference] * 2), 0]
    chats = [
        [{"role": "assistant", "content": "Let me look."}, {"role": "assistant", "content": text}]
        for text in answers
    ]
    parts = [[{"role": "assistant", "content": [{"type": "text", "text": t}]}] for t in answers]
    for completions in (answers, chats, parts):
        with mock.patch.object(
            Encoder, "encode", autospec=True, side_effect=Encoder.encode
        ) as encode:
            found = reward(completions=completions, gold=[reference] * 3, prompts=["?"] * 3)
        # Calls without heads only read the roles of sentences.
        encoded = sum(len(call.args[1]) for call in encode.call_args_list if call.args[3])
        assert found == pytest.approx(expected) and encoded == 2
    assert pickle.loads(pickle.dumps(reward)).__name__ == "wsmd_similarity_gold"
    assert reward(completions=["", "<think>It is safe"], gold=["It is safe"] * 2) == [0, 0]
    with pytest.raises(ValueError, match="no column 'gold'.*answer"):
        reward(completions=answers, answer=answers)


def test_a_refusal_earns_no_reward_against_a_source(checker):
    reward = wsmd_metric.reward("context", "grounding", entailment_model=SMALL_CLASSIFIER)
    completions = [PARAGRAPHS[0][0], "I am sorry, I cannot answer that."]
    assert reward(completions=completions, context=[PARAGRAPHS[0]] * 2) == [1, 0]


def test_the_harness_gets_higher_for_better_and_the_best_reference(small):
    process_results, row = wsmd_metric.harness_metrics(model=SMALL), {"reference": PARAGRAPHS[0]}
    assert set(process_results(row, [PARAGRAPHS[0][1]]).values()) == {1}
    assert 0 < process_results(row, ["It may snow."])["wsmd_similarity"] < 0.4


def test_a_reward_survives_a_bad_row(strict):
    asked_only = [{"role": "user", "content": "What is six times seven?"}]
    references = [42, 42.0, [41, 42], None, float("nan"), asked_only, object()]
    with pytest.warns(wsmd_metric.WSMDWarning, match="no reward"):
        found = wsmd_metric.reward()(completions=["42"] * 7, reference=references)
    assert found == [1, 1, 1, None, None, None, None]


def test_a_reward_takes_the_question_from_the_prompt(strict):
    question, reference = "How long does the warranty last?", "The warranty lasts two years."
    chat = [{"role": "user", "content": f"Our warranty lasts two years. {question} Be brief."}]
    prompts = [question, chat, "Say how long the warranty lasts."]
    found = wsmd_metric.reward()(
        completions=["24 months."] * 3, reference=[reference] * 3, prompts=prompts
    )
    expected = strict.score(
        ["24 months."] * 3, [reference] * 3, questions=[question, question, None]
    )
    assert found == pytest.approx(expected.similarities, abs=1e-5)


def test_two_rewards_have_two_names(strict):
    choices = [{}, {"preset": "default"}, {"reference_column": "gold"}, {"structure_weight": 0.2}]
    names = [wsmd_metric.reward(**choice).__name__ for choice in choices]
    assert names[0] == "wsmd_similarity" and len(set(names)) == 4
    with pytest.raises(ValueError, match="rename_column"):
        wsmd_metric.reward("completion")


def test_one_row_of_several_turns_does_not_switch_the_guard_off(small):
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL)
    question, answer, more = (
        tokenizer.encode(text, add_special_tokens=False) for text in PARAGRAPHS[0][:3]
    )

    def padded(*rows):
        return np.array([row + [-100] * (60 - len(row)) for row in rows])

    inputs = [question + answer, question + more + question + answer]
    evaluated = SimpleNamespace(
        inputs=padded(*inputs),
        predictions=padded(*(row + more for row in inputs)),
        label_ids=padded(answer, more + answer),
    )
    with pytest.raises(ValueError, match="hold their answers"):
        wsmd_metric.trainer_metrics(tokenizer, model=SMALL)(evaluated)
