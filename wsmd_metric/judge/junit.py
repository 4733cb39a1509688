"""Verdicts as JUnit XML, which CI systems show as a list of tests."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from .verdict import Verdict

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_junit(verdicts: Sequence[Verdict], names: Sequence[str], suite_name: str) -> bytes:
    """Return one test for each answer. An unsure one counts as its verdict leans, and says so."""
    failures = sum(not verdict.passed for verdict in verdicts)
    counts = {"tests": str(len(verdicts)), "failures": str(failures), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name=_legal(suite_name))
    properties = ElementTree.SubElement(suite, "properties")
    ElementTree.SubElement(properties, "property", name="signature", value=verdicts[0].signature)
    for verdict, name in zip(verdicts, names, strict=True):
        title = f"{name}: {(verdict.case.question or verdict.case.answer)[:80]}"
        test = ElementTree.SubElement(
            suite, "testcase", classname=_legal(suite_name), name=_legal(title)
        )
        told = _legal(f"{verdict}\nAnswer: {verdict.case.answer}")
        if not verdict.passed:
            first = verdict.reasons[0]
            message = _legal(str(first).partition("\n")[0])
            ElementTree.SubElement(test, "failure", type=first.kind, message=message).text = told
        elif not verdict.sure:
            ElementTree.SubElement(test, "system-out").text = told
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
