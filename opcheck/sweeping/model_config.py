"""The values that a Hugging Face model's `config.json` gives to names."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from opcheck.model.encoding import decode
from opcheck.model.errors import InputError
from opcheck.model.words import byte_size

_MAX_BYTES: Final = 16 * 2**20
_LANGUAGE_MODELS: Final = ("text_config", "llm_config", "language_config")
"""Where a model that also sees or hears keeps the sizes of its decoder."""
_STAND_INS: Final = {
    "num_key_value_heads": ("num_attention_heads",),
    "num_experts": ("num_local_experts", "n_routed_experts"),
    "moe_intermediate_size": ("intermediate_size",),
    "dtype": ("torch_dtype",),
    "torch_dtype": ("dtype",),
}
"""For a name that some families leave out or spell otherwise, the keys that then hold its value."""


def read_config(path: str | os.PathLike[str]) -> dict[str, Any]:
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


def names_in(config: Mapping[str, Any]) -> dict[str, Any]:
    sections = (config, *(config[key] for key in _LANGUAGE_MODELS if isinstance(config.get(key), dict)))
    names = {key: value for each in sections for key, value in each.items() if isinstance(value, int | float | str)}
    for name, keys in _STAND_INS.items():
        if name not in names and (key := next((key for key in keys if key in names), None)):
            names[name] = names[key]
    width, heads = names.get("hidden_size"), names.get("num_attention_heads")
    # Latent attention has head sizes of its own, which do not follow from these two.
    if type(width) is int and type(heads) is int and heads > 0 and not width % heads and "kv_lora_rank" not in names:
        names.setdefault("head_dim", width // heads)
    return names
