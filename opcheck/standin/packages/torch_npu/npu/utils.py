"""The chip and the release, by which programs pick their code paths."""

from __future__ import annotations

import re

from opcheck.model.target import RELEASES
from opcheck.standin.cards import MODEL
from opcheck.standin.inert import nothing
from opcheck.standin.session import settings

clear_npu_overflow_flag = nothing


def get_soc_version() -> int:
    return MODEL.soc_version


def get_cann_version(module: str = "CANN") -> str:
    release = settings.cann or RELEASES[-1]
    return release if release.count(".") > 1 else f"{release}.0"


def _is_gte_cann_version(version: str, module: str = "CANN") -> bool:
    def line(text: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", text)[:2]]

    return line(get_cann_version()) >= line(version)


def is_support_inf_nan() -> bool:
    return "310P" not in MODEL.name
