"""SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from gitmem.base.printable import count, runner_safe_json
from gitmem.check.findings import Finding, Report
from gitmem.reports.published import excerpt, shared

# GitHub keeps this many results, and refuses a file over 10 MB.
_RESULT_LIMIT, _BYTE_LIMIT = 5000, 9_000_000
_WIDTH = 500
_LEVELS = {
    "stale": ("error", "Memory makes a claim that held before and no longer does"),
    "error": ("error", "Memory holds a secret or conflict markers, or cannot be read"),
    "suspect": ("warning", "Memory may no longer be true"),
}
# In a message, brackets make a link and braces a placeholder.
_AS_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    findings, results, size = shared(report), [], 0
    for result in map(_result, findings[:_RESULT_LIMIT]):
        size += len(json.dumps(result))
        if size > _BYTE_LIMIT:
            break
        results.append(result)
    rules = list({_rule_id(finding): _rule(finding) for finding in findings}.values())
    invocation: dict[str, Any] = {"executionSuccessful": True}
    if left_out := len(findings) - len(results):
        text = f"{count(left_out, 'finding')} left out, past GitHub's limits."
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": {"text": text}}]
    run = {
        "tool": {"driver": {"name": "gitmem", "version": version("gitmem"), "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return runner_safe_json(json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}))


def _rule_id(finding: Finding) -> str:
    return f"{finding.level}-{finding.kind}"


def _rule(finding: Finding) -> dict[str, Any]:
    level, meaning = _LEVELS[finding.level]
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": f"{meaning} ({finding.kind})"},
        "fullDescription": {"text": f"{meaning}. Coding agents read it as fact."},
        "help": {"text": "Fix the line or remove it. `gitmem check --fix` fixes a name that only moved."},
        "defaultConfiguration": {"level": level},
    }


def _result(finding: Finding) -> dict[str, Any]:
    artifact = {"uri": quote(finding.file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    region = {"startLine": max(finding.line, 1)}
    located = bool(finding.token) and finding.text.startswith(finding.token or "", finding.column)
    if located:
        start = finding.column + 1
        region |= {"startColumn": start, "endColumn": start + len(finding.token or "")}
    result = {
        "ruleId": _rule_id(finding),
        "level": _LEVELS[finding.level][0],
        "message": {"text": excerpt(finding.message, _WIDTH).translate(_AS_TEXT)},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if located and finding.fixable:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding.replacement}}
        result["fixes"] = [
            {"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}
        ]
    return result
