"""What the page does for a visitor who wants verdicts."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..explain.html import escape
from ..files.answers import open_answers
from ..files.options import ReadOptions
from ..jobs import judging_job
from ..jobs.job import work_folder
from ..judge.judge import Judge
from ..judge.page import as_card, as_report, worst_first
from ..language.detection import other_language
from ..plumbing.notices import Trouble
from . import service, uploads, wording

_BLANK_LINE = re.compile(r"\n\s*\n")


@lru_cache(maxsize=12)
def judge_for(lang: str) -> Judge:
    if lang not in service.LANGUAGES:
        raise ValueError(f"Choose one of: {', '.join(service.LANGUAGES)}.")
    return Judge(lang=lang, progress=False)


def answer_report(answer: str, question: str, reference: str, sources: str, lang: str) -> str:
    """Return the HTML of one verdict. A blank line in `sources` parts two passages."""
    texts = {"answer": answer, "question": question, "reference": reference, "source": sources}
    texts = {name: (text or "").strip() for name, text in texts.items()}
    for name, text in texts.items():
        service.check_text(text, f"The {name}")
    answer, question, reference, sources = texts.values()
    if not answer:
        raise ValueError("The answer is empty. Type the one that you want checked.")
    if not (reference or sources):
        raise ValueError("Give a reference, sources or both, to check the answer against.")
    passages = _BLANK_LINE.split(sources) if sources else None
    [verdict] = judge_for(lang).check(
        [answer], references=[reference], sources=[passages], questions=[question]
    )
    claims = ""
    if passages:
        checker = service.scorer_for("grounding", service.OWN_MODEL, lang, 0)
        [grounding] = checker.ground([answer], [passages], questions=[question], quiet=True)
        claims = f"<h3>Each claim, beside the source</h3>{grounding.to_html()}"
    signature = f'<p class="signature">{escape(verdict.signature)}</p>'
    return as_card(verdict) + _on_the_language(lang, [answer]) + claims + signature


def file_report(upload: Path, output: Path, lang: str, reading: ReadOptions) -> str:
    """Write the rows with their verdicts to `output`, the failures first, and return the HTML."""
    uploads.check_size(upload)
    judge = judge_for(lang)
    with open_answers(upload, replace(reading, lang=lang)) as answers:
        service.check_size(answers.pairs)
        for one in answers:
            service.check_text(
                "".join(one.references), f"A text in {answers.table.noun} {one.of_file.number}"
            )
            service.check_text("".join(said.text for said in one.row.chat), "A chat")
        with work_folder(None, restart=False) as folder:
            verdicts = judging_job.judge_file(answers, judge, folder, print)
        answers.table.for_excel = True
        with output.open("wb") as file:
            judging_job.write_verdicts(file, "csv", answers, verdicts, worst_first(verdicts))
        notes = "".join(
            f"<p>{escape(wording.of_file(one, str(upload)))}</p>" for one in answers.notes
        )
        language = _on_the_language(lang, [one.case.answer for one in verdicts])
        return notes + language + as_report(verdicts, judging_job.names_in(answers))


def _on_the_language(lang: str, answers: list[str]) -> str:
    """Say which one is in force, and whether the answers seem to be in another."""
    html = wording.in_force(service.LANGUAGES[lang], "the built-in judge")
    if lang == "en" and any(other_language(answer) is not None for answer in answers):
        html += wording.note(wording.trouble_note(Trouble.OTHER_LANGUAGE, answers, 0))
    return html
