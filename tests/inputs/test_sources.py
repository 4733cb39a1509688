"""Sources and chats in the shapes of frameworks. `tests/tools/` has their real classes."""

import json
from types import SimpleNamespace

import pandas
import pytest

from wsmd_metric.inputs.chats import text_of
from wsmd_metric.inputs.rows import Against, as_rows

QUESTION, ANSWER = "When does the ferry leave?", "The ferry leaves at seven."
PASSAGES = ["The first ferry leaves at seven.", "Bicycles travel free."]
DOCUMENTS = [{"page_content": text, "metadata": {}} for text in PASSAGES]


def passages_in(source):
    return as_rows([ANSWER], [source], Against.PASSAGES)[0].passages


@pytest.mark.parametrize(
    "source",
    [
        tuple(PASSAGES),
        DOCUMENTS,
        [{"text": text, "score": 0.5} for text in PASSAGES],
        [SimpleNamespace(page_content=text) for text in PASSAGES],
        [SimpleNamespace(node=SimpleNamespace(text=text), score=0.5) for text in PASSAGES],
        [{"node": {"text_resource": {"text": text}}, "score": 0.5} for text in PASSAGES],
        [(document, 0.5) for document in DOCUMENTS],
        [{"role": "tool", "content": text} for text in PASSAGES],
        json.dumps(PASSAGES),
        str(tuple(PASSAGES)),
        str(DOCUMENTS),
        f"[{', '.join(f'Document(metadata={{}}, page_content={text!r})' for text in PASSAGES)}]",
    ],
)
def test_the_forms_of_a_source(source):
    assert passages_in(source) == PASSAGES


@pytest.mark.parametrize(
    "text", ["[1] The ferry is red.", "(See below)", '[{"a": 1}]', "{x}", "[1, 2]"]
)
def test_a_text_in_brackets_stays_a_text(text):
    assert passages_in(text) == [text]


def test_a_documents_fields_follow_its_text():
    document = {"text": "Fine.", "title": "Pro plan", "metadata": {"file_name": "a.pdf"}}
    assert passages_in(document) == ["Fine.\n\nTitle: Pro plan.\n\nFile name: a.pdf."]


@pytest.mark.parametrize(
    "table",
    [
        [["city", "cases"], ["Oslo", 12], ["Lima", 35]],
        pandas.DataFrame({"city": ["Oslo", "Lima"], "cases": [12, 35]}),
        pandas.DataFrame({"city": ["Oslo", "Lima"], "cases": [12, 35]}).set_index("city"),
        pandas.DataFrame({"cases": [12, 35]}, ["Oslo", "Lima"]),
        [["Oslo", 12], ["Lima", 35]],
    ],
)
def test_all_of_a_table_is_evidence(checker, table):
    answer = "Oslo had 12 cases. Lima had 12 cases."
    right, wrong = checker.explain(answer, table).claims
    assert right.support > wrong.support and "12" in right.evidence[0].text


@pytest.mark.parametrize(
    "chat",
    [
        [
            {"type": "human", "data": {"content": QUESTION}},
            {"type": "ai", "data": {"content": ANSWER}},
        ],
        [
            {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]},
            {"type": "reasoning", "summary": []},
            {"type": "function_call", "name": "times", "arguments": "{}"},
            {"type": "function_call_output", "output": "7:00"},
            {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": ANSWER}],
            },
        ],
        [
            {"role": "user", "content": QUESTION},
            {"role": "assistant", "content": None, "refusal": ANSWER},
        ],
        [
            {"role": "user", "content": QUESTION},
            {"role": "assistant", "content": ANSWER},
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        ],
    ],
    ids=["LangChain", "Responses", "refusal", "tool calls"],
)
def test_the_forms_of_a_chat(chat):
    assert (text_of(chat, "user"), text_of(chat)) == (QUESTION, ANSWER)


class Unknown:
    pass


@pytest.mark.parametrize(
    "source",
    [
        Unknown(),
        [Unknown()],
        [["a", Unknown()]],
        {"a": Unknown()},
        [{"role": "tool", "content": Unknown()}],
    ],
)
def test_an_unknown_object_is_named_and_never_scored(source):
    with pytest.raises(TypeError, match="Unknown"):
        passages_in(source)
