import json

import pytest


@pytest.fixture
def infer(cli):
    return lambda line: json.loads(cli("infer", *line.split(), "--soc", "ascend910b", "--format", "json").out)
