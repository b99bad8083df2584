"""Every key of the spec language, stated once. The readers refuse any other, and the editors' schema is made from this.

What a key holds is a few words, read from the right: `some X` is an X or a list of them, `named X` a mapping of names
to X, `cases X` an X or a case table of them, and `guarded X` an X or `{is: X, since: ...}`. X is a section of this
table, or a kind that `lint/schema.py` knows.
"""

from __future__ import annotations

from typing import Final, TypeAlias

Section: TypeAlias = dict[str, tuple[str, str]]
"""By key, what it holds and what it means."""

GUARD: Final[Section] = {
    "socs": ("some chip", "The chips on which this applies."),
    "since": ("release", "The first CANN release on which this applies."),
    "until": ("release", "The last CANN release on which this applies."),
}
_WHERE: Final[Section] = {"when": ("expression", "The condition under which this applies."), **GUARD}
_DOC: Final[Section] = {"doc": ("text", "An explanation, for `opcheck show`.")}
_SAYS: Final[Section] = {"says": ("some text", "Fragments of upstream's messages, by which a log is recognised.")}
_ALIASES: Final[Section] = {"aliases": ("some text", "Other names.")}
_MESSAGE: Final[Section] = {"message": ("text", "What to tell the user. {...} holds an expression.")}
_TENSOR: Final[Section] = {
    "dtype": ("cases some dtype", "A variable, dtypes, an expression or a case table."),
    "shape": ("cases expression", "A pattern such as [...batch, H], or a case table."),
    "list": ("flag", "Whether this is a tensor list."),
}
_CALLED: Final[Section] = {
    "soc": ("chip", "The chip."),
    "cann": ("release", "The CANN release."),
    "api": ("text", "The name to call the operator by."),
}
_RULE_OR_BLOCK: Final[Section] = {
    **_WHERE,
    "severity": ("severity", "An error, unless stated."),
    "caveat": ("text", "A key of `caveats`. It makes the rule a warning."),
    "after": ("some text", "Rules whose failure would explain this one's."),
    **_DOC,
}

GUARDED: Final[Section] = {**GUARD, "is": ("anything", "The value, where this entry applies.")}
CASE: Final[Section] = _WHERE | GUARDED
SHAPE_CASE: Final[Section] = {**CASE, "any": ("some anything", "Patterns, of which one must fit.")}

CONTENTS: Final[Section] = {
    **_WHERE,
    "range": ("expression", "The least and the greatest value."),
    "unused": ("expression", "A value that marks an empty slot."),
    "distinct": ("flag", "Whether no value repeats."),
    "ascending": ("flag", "Whether the values never fall."),
    "first": ("expression", "The first value, as for offsets that start at 0."),
    "total": ("expression", "The most that the values add up to."),
    "per_row": ("expression", "The most entries of a row that are set."),
    "in_use": ("expression", "For each row, how many leading entries are read."),
}
TYPICAL: Final[Section] = {
    **CONTENTS,
    "spread": ("expression", "The standard deviation of each row of floats, or the least and the greatest."),
    "along": ("expression", "The axes of a row, if not the last alone."),
    "view": ("expression", "A shape in which to count those axes."),
    "shift": ("expression", "How far the centres of some rows lie from 0."),
    "relative_shift": ("expression", "The same, in spreads."),
    "from": ("text", "Another operator's output, as OPERATOR.OUTPUT."),
    "with": ("named expression", "Arguments for that operator."),
    "make": ("text", "A function that returns the array."),
}
INPUT: Final[Section] = {
    **_TENSOR,
    "optional": ("flag", "Whether it may be absent."),
    "each": ("some text", "The sizes that may differ between a list's members."),
    "values": ("flag", "Whether its values decide the verdict."),
    "in_place": ("flag", "Whether the operator writes to it, though no output has its name."),
    "unpack": ("flag", "Whether int32 stands for eight int4."),
    "formats": ("some text", "The storage formats whose rules the spec knows."),
    "contents": ("some CONTENTS", "The values that it may hold."),
    "typical": ("some TYPICAL", "The values that `gen` gives it."),
    **GUARD | _DOC | _SAYS | _ALIASES,
}
ATTRIBUTE: Final[Section] = {
    "type": ("type", "The kind of value."),
    "default": ("anything", "Makes it optional. With null, it is absent unless given."),
    "choices": ("anything", "The allowed values."),
    "words": ("named anything", "Names for values."),
    "group_of": ("text", "The axis of `ranks` whose communication group it names."),
    "environment": ("text", "The environment variable that holds it, if it is a setting of the process."),
    **GUARD | _DOC | _SAYS | _ALIASES,
}
OUTPUT: Final[Section] = {
    **_TENSOR,
    "when": ("expression", "It is absent unless this holds."),
    "standard": ("cases standard", "The precision standard that `compare` uses."),
    "rounded_to": ("cases some dtype", "A narrower dtype through which the chip passes the values."),
    "format": ("expression", "Its storage format, if that need not be ND."),
    "invented": ("cases expression", "The integers that it repeats, where `run` has no values to compute it from."),
    "holds": ("cases some dtype", "The 4-bit dtype whose values are packed in its elements."),
    **_DOC | _ALIASES,
}
RULE: Final[Section] = {
    "require": ("expression", "What must be true."),
    "for": ("text", "Checks `require` for each item: `n in lengths.values`."),
    **_MESSAGE,
    "hint": ("text", "Something to do, in words."),
    "suggest": ("named expression", "Values to try first, by argument."),
    "fails": ("named anything", "Changes to the first example that trip the rule."),
    **_SAYS | _RULE_OR_BLOCK,
}
BLOCK: Final[Section] = {
    "rules": ("named rule", "Rules, and blocks of rules, by kebab-case name."),
    "example": ("text", "The example that the block's `fails` change."),
    **_RULE_OR_BLOCK,
}
FAILS: Final[Section] = {
    "example": ("text", "The example to change."),
    "with": ("named anything", "The changes."),
    **_CALLED,
}
EXAMPLE: Final[Section] = {
    "call": ("named anything", "The arguments."),
    "gives": ("named anything", "The outputs to hold the call to."),
    **_CALLED,
    "like": ("text", "An earlier example to start from."),
    **_DOC,
}
API_UNCHECKED: Final[Section] = _WHERE | _MESSAGE
UNCHECKED: Final[Section] = {**API_UNCHECKED, "waives": ("some text", "The rules whose errors can't be trusted here.")}
GRADIENT: Final[Section] = {
    "function": ("text", "The function that the backward pass calls."),
    "with": (
        "named cases expression",
        "By its parameter: one of this function's, an output, OUTPUT.grad or a value.",
    ),
    "gives": ("some text", "The parameters whose gradients it returns, in order."),
    "added": ("some text", "The parameters that are added to the first result, and so have its gradient."),
}
DRAWS: Final[Section] = {
    "when": ("expression", "The calls that draw random numbers."),
    "state": (
        "named anything",
        "By attribute that takes the generator's state, the result that returns it.",
    ),
}
API: Final[Section] = {
    "signature": ("text", "Its parameters and results, as PyTorch writes a schema."),
    "like": ("text", "An earlier API to start from."),
    **GUARD | _ALIASES,
    "with": ("named expression", "By argument, the parameter that passes it, or an expression for it."),
    "words": ("named named anything", "By parameter, its own names and codes for values."),
    "choices": ("named anything", "By parameter, the only numbers of dtypes that it takes."),
    "ignores": ("some text", "The parameters that the operator never gets."),
    "overwrites": ("some text", "The parameters that it writes in place, though its signature does not say so."),
    "traits": ("some text", "The lets that are true in its calls."),
    "runs": ("cases text", "The operator that a call goes to."),
    "unchecked": ("some API_UNCHECKED", "Calls that get no verdict."),
    "returns": ("some anything", "Each result: an output, an expression for a number, or null."),
    "on_cpu": ("some text", "The tensor parameters that may lie on the CPU."),
    "gradient": ("GRADIENT", "How autograd gets the gradients of its parameters."),
    "draws": ("DRAWS", "How it takes a seed from PyTorch's generator."),
    "outputs": ("named OUTPUT", "Tensors that it returns and that nothing writes."),
}
KERNEL: Final[Section] = {
    "differs": ("text", "How its inputs differ. Calls recorded at its level are then not checked."),
    "unwritten": ("named expression", "By output, when the kernel does not write it."),
    "waives": ("some text", "The rules that hold only where InferShape sizes the outputs."),
}
REFERENCE: Final[Section] = {
    "function": ("text", "FILE.py:FUNCTION or MODULE:FUNCTION."),
    "widen": ("flag", "With false, the inputs are passed as they are."),
}
SPEC: Final[Section] = {
    "opcheck": ("version", "The format version."),
    "name": ("text", "The operator's def-file name."),
    "summary": ("text", "One sentence."),
    **_DOC,
    "upstream": ("text", "The sources and release that the contract describes."),
    **_ALIASES,
    "socs": ("some guarded chip", "The chips that it runs on."),
    "releases": ("some release", "The CANN releases whose sources the spec was compared with."),
    "coverage": ("coverage", "`signature` if the spec knows only names and dtypes."),
    "include": ("some text", "Parts to merge in."),
    "rename": ("named text", "New names for the parts' arguments, sizes and lets."),
    "narrow": ("flag", "Whether to keep only the parts' arguments that this file names."),
    "sizes": ("named text", "What each size counts, as a plural noun."),
    "probes": ("named anything", "By size or attribute, the values that `sample` and `verify` try for it."),
    "let": ("named cases expression", "Names for expressions."),
    "dtypes": ("some row", "The allowed dtype combinations."),
    "inputs": ("named INPUT", "The input tensors, in order."),
    "attrs": ("named ATTRIBUTE", "The attributes, in order."),
    "outputs": ("named OUTPUT", "The output tensors, in order."),
    "rules": BLOCK["rules"],
    "caveats": ("named text", "Sentences that rules may end with."),
    "unchecked": ("some UNCHECKED", "What the spec does not know."),
    "apis": ("named API", "The functions through which it is called."),
    "kernel": ("KERNEL", "How the graph operator differs from the call that the spec describes."),
    "ranks": ("named expression", "The grid of ranks that the operator runs on."),
    "reference": ("reference", "FILE.py:FUNCTION or MODULE:FUNCTION."),
    "examples": ("named EXAMPLE", "Valid calls, which lint proves."),
    "drift": ("named text", "Intended differences from upstream, each with its reason."),
}
ROW: Final[Section] = _WHERE
"""The keys of a dtype row that are no variable."""
