"""Real runs inside other tools. `make test-tools` gives them an environment of their own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import datasets
import pytest

import wsmd_metric
from wsmd_metric import WSMD, Judge
from wsmd_metric.inputs.chats import messages_in
from wsmd_metric.inputs.sources import passages_of
from wsmd_metric.models.encoder import Encoder

os.environ |= {"DEEPEVAL_TELEMETRY_OPT_OUT": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "RAGAS_DO_NOT_TRACK": "true"}
os.environ |= {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1"}
DOCS = Path(__file__).parents[2] / "docs"
SAFE, UNSAFE = "The drug is safe for children.", "The drug is not safe for children."
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROWS = [json.loads(line) for line in (DOCS / "lm-eval-task/answers.jsonl").read_text().splitlines()]


def code_under(title):
    section = (DOCS / "integrations.md").read_text().split(f"## {title}\n")[1]
    return re.search(r"```python\n(.*?)```", section, re.S)[1]


def recipe(title):
    """Run the code under a heading of the manual, and give the names that it defines."""
    names = {"__name__": __name__}
    exec(code_under(title), names)
    return names


@pytest.mark.parametrize("as_chat", [True, False])
def test_a_few_grpo_steps(as_chat, tmp_path):
    from trl import GRPOConfig, GRPOTrainer

    questions = [row["question"] for row in ROWS]
    prompts = [[{"role": "user", "content": text}] if as_chat else text for text in questions]
    references = [row["reference"][1] for row in ROWS]
    arguments = GRPOConfig(
        tmp_path, max_steps=2, per_device_train_batch_size=4, num_generations=4, logging_steps=1,
        max_completion_length=12, use_cpu=True, bf16=False, save_strategy="no", report_to=[],
    )  # fmt: skip
    trainer = GRPOTrainer(
        CHAT_MODEL,
        reward_funcs=wsmd_metric.reward(),
        args=arguments,
        train_dataset=datasets.Dataset.from_dict({"prompt": prompts, "reference": references}),
    )
    with mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        trainer.train()
    steps = [entry for entry in trainer.state.log_history if "reward" in entry]
    assert len(steps) == 2 and all(0 < step["rewards/wsmd_similarity/mean"] < 1 for step in steps)
    assert any(step["grad_norm"] > 0 for step in steps)
    assert len(encode.call_args.args[1]) <= 4 * 3 + 1


def test_the_harness_task_on_a_local_file(tmp_path):
    task = shutil.copytree(DOCS / "lm-eval-task", tmp_path / "task")
    model = ["--model", "hf", "--model_args", f"pretrained={CHAT_MODEL},dtype=float32"]
    work = ["--tasks", "wsmd_answers", "--include_path", ".", "--device", "cpu"]
    output = ["--log_samples", "--output_path", tmp_path / "results"]
    subprocess.run([sys.executable, "-m", "lm_eval", *model, *work, *output], cwd=task, check=True)

    results = json.loads(next((tmp_path / "results").rglob("results*.json")).read_text())
    samples = next((tmp_path / "results").rglob("samples*.jsonl")).read_text().splitlines()
    answers = [json.loads(sample)["filtered_resps"][0] for sample in samples]
    references, questions = ([row[name] for row in ROWS] for name in ("reference", "question"))
    scores = WSMD("strict").score(answers, references, questions=questions)
    assert results["configs"]["wsmd_answers"]["metadata"]["wsmd_signature"] == scores.signature
    found = results["results"]["wsmd_answers"]["wsmd_similarity,none"]
    assert found == pytest.approx(scores.mean(), abs=1e-4) and found > 0.2
    assert results["higher_is_better"]["wsmd_answers"]["wsmd_similarity"]


def test_the_inspect_recipe(tmp_path):
    import inspect_ai
    from inspect_ai.dataset import Sample

    samples = [Sample(input=row["question"], target=row["reference"]) for row in ROWS]
    task = inspect_ai.Task(dataset=samples, scorer=recipe("Inspect")["wsmd"]())
    [log] = inspect_ai.eval(
        task, model=f"hf/{CHAT_MODEL}", model_args={"device": "cpu", "dtype": "float32"},
        max_tokens=16, log_dir=str(tmp_path), display="none",
    )  # fmt: skip
    assert log.status == "success", log.error
    answers = [sample.output.completion for sample in log.samples]
    expected = WSMD("strict").score(answers, [sample.target for sample in log.samples])
    found = log.results.scores[0].metrics["mean"].value
    assert found == pytest.approx(expected.similarities.mean(), abs=1e-4) and found > 0


def test_the_deepeval_recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    from deepeval import assert_test
    from deepeval.test_case import LLMTestCase

    def check(answer):
        context = ["Our shop opens at nine.", "It closes at six."]
        case = LLMTestCase(input="When?", actual_output=answer, retrieval_context=context)
        assert_test(case, [recipe("DeepEval")["Judged"]()])

    check("The shop is open from nine to six.")
    with pytest.raises(AssertionError, match="Parking is free"):
        check("The shop opens at nine. Parking is free for customers.")

    from deepeval.metrics.utils import copy_metrics

    chosen = Judge(keep_reasoning=True)
    assert copy_metrics([recipe("DeepEval")["Judged"](judge=chosen)])[0].judge is chosen


def test_the_mlflow_recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    import mlflow

    mlflow.set_tracking_uri(f"sqlite:///{tmp_path}/runs.db")
    asked = {"inputs": {"question": "Is it safe?"}, "expectations": {"expected_response": SAFE}}
    rows = [asked | {"outputs": answer} for answer in (SAFE, UNSAFE, UNSAFE, UNSAFE)]
    result = mlflow.genai.evaluate(data=rows, scorers=[recipe("MLflow")["wsmd"]])
    assert result.metrics["wsmd/mean"] == 0.25


def test_the_ragas_recipe():
    judged = recipe("Ragas")["judged"]
    sample = {"user_input": "Is the drug safe for children?", "retrieved_contexts": [SAFE]}
    right, wrong = (judged.score(response=text, **sample) for text in ("Yes.", "No."))
    assert (right.value, wrong.value) == ("passes", "fails") and SAFE in wrong.reason


def test_the_promptfoo_recipe(tmp_path):
    (tmp_path / "wsmd_assert.py").write_text(code_under("promptfoo"))
    check = [{"type": "python", "value": "file://wsmd_assert.py"}]
    tests = [
        {"vars": {"answer": text, "reference": SAFE}, "assert": check} for text in (SAFE, UNSAFE)
    ]
    config = {"prompts": ["{{answer}}"], "providers": ["echo"], "tests": tests}
    (tmp_path / "config.json").write_text(json.dumps(config))
    subprocess.run(
        [
            Path(sys.prefix, "node_modules/.bin/promptfoo"),
            "eval",
            "-c",
            "config.json",
            "-o",
            "out.json",
        ],
        cwd=tmp_path,
        env=os.environ
        | {"PROMPTFOO_PYTHON": sys.executable, "PROMPTFOO_CONFIG_DIR": str(tmp_path)},
    )
    results = json.loads((tmp_path / "out.json").read_text())["results"]["results"]
    by_answer = {result["vars"]["answer"]: result for result in results}
    assert by_answer[SAFE]["success"] and "contradicted" in by_answer[UNSAFE]["error"]


def test_the_documents_of_frameworks_are_passages():
    from deepeval.test_case import RetrievedContextData
    from langchain_core.documents import Document
    from llama_index.core.base.response.schema import Response
    from llama_index.core.schema import MediaResource, Node, NodeWithScore, TextNode

    fields = {"source": "leaflet.pdf"}
    scored = NodeWithScore(node=TextNode(text=SAFE, metadata=fields), score=0.75)
    sources = [
        [Document(SAFE, metadata=fields)],
        [(Document(SAFE, metadata=fields), 0.75)],
        [scored],
        Response("Yes.", source_nodes=[scored]),
        [Node(text_resource=MediaResource(text=SAFE), metadata=fields)],
        [RetrievedContextData(context=SAFE, source="leaflet.pdf")],
    ]
    for [passage] in map(passages_of, sources):
        assert passage.startswith(SAFE) and "leaflet.pdf" in passage and "0.75" not in passage


def test_the_chats_of_frameworks_are_messages():
    from deepeval.test_case import Turn
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
    from llama_index.core.llms import ChatMessage
    from openai.types.chat import ChatCompletionMessage
    from openai.types.responses import ResponseOutputMessage, ResponseOutputText

    said = [("user", "Is it safe?"), ("tool", UNSAFE), ("assistant", SAFE)]
    calling = AIMessage("", tool_calls=[{"name": "look_up", "args": {}, "id": "1"}])
    of_langchain = [
        HumanMessage(said[0][1]),
        calling,
        ToolMessage(UNSAFE, tool_call_id="1"),
        AIMessage(SAFE),
    ]
    text = ResponseOutputText(type="output_text", text=SAFE, annotations=[])
    opening = [
        {"role": "user", "content": said[0][1]},
        {"type": "function_call_output", "output": UNSAFE},
    ]
    chats = [
        of_langchain,
        messages_to_dict(of_langchain),
        [ChatMessage(role=role, content=content) for role, content in said],
        [
            Turn(role="user", content=said[0][1]),
            Turn(role="assistant", content=SAFE, retrieval_context=[UNSAFE]),
        ],
        [*opening, ChatCompletionMessage(role="assistant", content=None, refusal=SAFE)],
        [
            *opening,
            ResponseOutputMessage(
                id="1", type="message", role="assistant", status="completed", content=[text]
            ),
        ],
    ]
    for chat in chats:
        assert [(one.role, one.text) for one in messages_in(chat) if one.text] == said
