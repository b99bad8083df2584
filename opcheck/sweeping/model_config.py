"""The values that a Hugging Face model's `config.json` gives to names."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from opcheck.model.encoding import decode
from opcheck.model.errors import InputError
from opcheck.model.words import byte_size

_MAX_BYTES: Final = 16 * 2**20
_LANGUAGE_MODELS: Final = ("text_config", "llm_config", "language_config")
"""Where a model that also sees or hears keeps the sizes of its decoder."""
_OTHER_SPELLINGS: Final = {
    "num_experts": ("num_local_experts", "n_routed_experts"),
    "dtype": ("torch_dtype",),
    "torch_dtype": ("dtype",),
}
_DEFAULTS: Final = {
    "num_key_value_heads": (("num_attention_heads",), r"kv|key_value|multi_query|query_group"),
    "head_dim": (("hidden_size", "num_attention_heads"), r"head_dim|head_size|kv_channels|kv_lora_rank"),
    "moe_intermediate_size": (("intermediate_size",), r"(moe|expert)\w*_(size|dim)"),
}
"""For a name that models may leave out: the key that gives it, or the two whose quotient does. A key that matches the
pattern shows that the model has its own word for it, so that the default would be a wrong guess."""


class ModelConfig(NamedTuple):
    values: Mapping[str, Any] = {}
    derived: Mapping[str, tuple[str, ...]] = {}
    """For each name that the config lacks, the keys that its value comes from."""


def read_config(path: str | os.PathLike[str]) -> ModelConfig:
    """`path` is the file, or the model's folder."""
    file = Path(path, "config.json") if os.path.isdir(path) else Path(path)
    with file.open("rb") as stream:
        content = stream.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise InputError(f"{file} is over {byte_size(_MAX_BYTES)}, which no model's config is")
    try:
        config = json.loads(decode(content))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}:{error.colno}: this is not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file} holds too deep a value, or too long a number") from None
    if not isinstance(config, dict):
        raise InputError(f'{file} is not a model\'s config, which is an object such as {{"hidden_size": 4096}}')
    return names_in(config)


def names_in(config: Mapping[str, Any]) -> ModelConfig:
    values: dict[str, Any] = {}
    derived: dict[str, tuple[str, ...]] = {}
    for section in (config, *(config[key] for key in _LANGUAGE_MODELS if isinstance(config.get(key), dict))):
        own = {key: _as_value(value) for key, value in section.items() if _as_value(value) is not None}
        spelled = {
            name: key for name, keys in _OTHER_SPELLINGS.items() for key in keys if key in own and name not in own
        }
        values |= own | {name: own[key] for name, key in spelled.items()}
        derived = {name: keys for name, keys in derived.items() if name not in own}
        derived |= {name: (key,) for name, key in spelled.items()}
    for name, (keys, own_words) in _DEFAULTS.items():
        whole, parts, *_ = *map(values.get, keys), 1
        is_left_out = name not in values and not any(re.search(own_words, key) for key in values.keys() - derived)
        if is_left_out and type(whole) is int and type(parts) is int and parts > 0 and not whole % parts:
            values[name], derived[name] = whole // parts, keys
    return ModelConfig(values, derived)


def _as_value(value: Any) -> Any:
    """A number, a word or a list of those; None for anything else."""
    if isinstance(value, list):
        return tuple(map(_as_value, value)) if all(isinstance(item, int | float | str) for item in value) else None
    if re.fullmatch(r"\d{1,18}(\.0)?", str(value)):  # 4096.0 and "4096" must divide as 4096 does
        return int(str(value).removesuffix(".0"))
    return value if isinstance(value, int | float | str) else None
