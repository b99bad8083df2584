"""Says an operator's arguments as the caller's API names them."""

from __future__ import annotations

import re
from typing import Any, Final

from opcheck.check.scope import Scope, describe
from opcheck.spec.naming import is_same_name, parse_name
from opcheck.spec.parts import Attribute

_SURELY_A_NAME: Final = re.compile(r"\b[a-z]\w*[_\d]\w*|^\w+(?= is | has |\[)")
"""In a sentence, `scale` or `key` may be a plain word. `x2`, `num_heads` and the subject can't be."""


class Spelling:
    def __init__(self, scope: Scope) -> None:
        self._api = scope.api
        self._names = {name: declared.environment for name, declared in scope.spec.settings.items()}
        if (api := scope.api) is None:
            return
        for argument, expression in api.derives.items():
            # A parameter that only stands in for the argument, as `output_dtype` does for `dtype`.
            own = [api.declared[name] for name in expression.names if name in api.own_defaults]
            theirs = scope.spec.attrs.get(argument)
            if theirs and len(own) == 1 and isinstance(own[0], Attribute) and own[0].type == theirs.type == "dtype":
                self._names[argument] = own[0].name
        # `biasOptional` is plainly `bias`.
        self._names |= {
            argument: parameter
            for argument, parameter in api.spellings.items()
            if not is_same_name(argument, parameter)
        }
        if "self" in api.passes and parse_name(api.name).namespace == "torch":
            self._names[api.passes["self"]] = "input"  # as PyTorch's docs have it

    def __call__(self, argument: str) -> str:
        return self._names.get(argument, argument)

    def of_text(self, text: str) -> str:
        """For what a spec's author wrote."""
        return _SURELY_A_NAME.sub(lambda word: self(word[0]), text) if self._names else text

    def of_value(self, argument: str, value: Any) -> str:
        """A function may take a word where the operator takes a number."""
        if self._api and not isinstance(value, str) and (parameter := self._api.spellings.get(argument)):
            declared = self._api.declared[parameter]
            if isinstance(declared, Attribute) and self._api.parameters[parameter].type == "str":
                return next(
                    (word for word, meant in declared.words.items() if str(meant) == str(value)), describe(value)
                )
        return describe(value)
