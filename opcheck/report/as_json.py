"""A report as strict JSON."""

from __future__ import annotations

import json
from typing import Any, Final

from opcheck.model.call import to_plain
from opcheck.model.report import Diagnostic, InferredOutput, Report
from opcheck.model.strict_json import json_safe
from opcheck.model.tensor import ND

_STRICT: Final = json.JSONEncoder(allow_nan=False, check_circular=False)


def report_data(report: Report) -> dict[str, Any]:
    data: dict[str, Any] = {
        "op": report.op,
        "soc": report.soc,
        "cann": report.cann,
        "ok": report.ok,
        "coverage": report.coverage,
        "outputs": {name: _output(output) for name, output in report.outputs.items()},
        "dims": report.dims,
        "assumes": report.assumes,
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in report.diagnostics],
    }
    if report.releases:
        data["releases"] = report.releases
    if report.returns:
        data["returns"] = report.returns
    if report.expected:
        data["expected"] = {name: to_plain(value) for name, value in report.expected.items()}
    if report.ignored:
        data["ignored"] = report.ignored
    return data


def to_json(data: Any) -> str:
    """One line. NaN and the infinities, which JSON lacks, become strings."""
    try:
        return _STRICT.encode(data)
    except ValueError:
        return json.dumps(json_safe(data))


def quick_json(data: dict[str, Any]) -> str:
    """Five times as fast as `to_json`, which is left the rare report with huge numbers or other scripts."""
    import orjson  # one report is not worth the time to load it

    try:
        return orjson.dumps(data).decode("ascii")
    except (orjson.JSONEncodeError, UnicodeDecodeError):
        return to_json(data)


def _output(output: InferredOutput) -> Any:
    if isinstance(output, list):
        return [_output(member) for member in output]
    if output is None:
        return None
    plain = {"dtype": output.dtype, "shape": output.shape}
    return plain if output.format == ND else plain | {"format": output.format}


def _diagnostic(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "rule": diagnostic.rule,
        "args": diagnostic.args,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "fixes": [{name: to_plain(value) for name, value in fix.items()} for fix in diagnostic.fixes],
        **({"also": diagnostic.also} if diagnostic.also else {}),
    }
