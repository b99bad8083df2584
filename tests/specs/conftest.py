import json

import pytest

from opcheck.spec.catalogue import open_catalogue
from opcheck.spec.watch import current_catalogue


@pytest.fixture(autouse=True)
def shared_catalogue(monkeypatch):
    """Loading a spec takes longer than judging a call, so commands use the catalogue that the Python API keeps."""

    def opened(specs):
        return open_catalogue(specs) if specs else current_catalogue((), "")

    monkeypatch.setattr("opcheck.checker.open_catalogue", opened)


@pytest.fixture
def infer(cli):
    return lambda line: json.loads(cli("infer", *line.split(), "--soc", "ascend910b", "--format", "json").out)
