"""A failure in a log, and whose fault it is."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from opcheck.formats.logs.dumps import Dump
from opcheck.formats.logs.messages import NO_KERNEL, find_clue

_EMPTY: Final = re.compile(
    r"""(?:op\[\w+\],\s*|Failed\ to\ execute\ operator\ \w+\.?\s*(?:Reason:\s*)?)?
    (?:$|Inner\ Error|Check\ Nnopbase|Kernel\ Run\ failed|launch\ failed\ for|Cannot\ find\ binary\ for
    |(?:Tiling\ failed|Failed\ to\ execute\ (?:tiling|infer_?shape)(?:\ function)?
    |\w+\ do\ (?:tiling|infer_?shape)\ failed|\w+\ launch\ kernel\ failed)
    (?!.*\b(?:should|must|but|support|because|reason)))""",
    re.VERBOSE | re.IGNORECASE,
)
_KERNEL: Final = re.compile(
    r"""op\[(\w+)\]|\b(\w+)\ do\ (?:tiling|infer_?[sS]hape)\ failed|opType:\ \d+,\ (\w+)|launch\ failed\ for\ (\w+)
    |bin(?:ary)?\ (?:of|for)\ op\ (\w+)|\ of\ (\w+)\ ha(?:s|ve)\ incorrect|\b(\w+)\ launch\ kernel\ failed
    |(?:execute|file\ of|tensor\ of)\ operator\ (\w+)|\bOp(?:erator)?\ ([A-Za-z]\w+)\ does\ not\ (?:has|support\ data)
    |tiling\ func\ of\ (\w+)|OpName:\s*\[(\w+)""",
    re.VERBOSE,
)
_API_AND_KERNEL: Final = re.compile(r"(aclnn[A-Za-z\d]+)(?:_\d+)?_?(\w*)")
_INSTALLATION: Final = re.compile(
    r"""binary_info_config\.json|opp_kernel\ package|Parse\ dynamic\ kernel\ config\ fail
    |does\ not\ ha(?:s|ve)\ any\ binary|[Dd]o\ not\ find\ (?:tiling|infer_?[sS]hape)\ func
    |The\ (?:tiling|infer[sS]hape)\ function\ does\ not\ exist|JSON\ configuration\ file\ of\ operator
    |Cannot\ find\ kernel\ file|reinstall\ (?:the\ )?operator\ package|Environment\ variable\ .*\ is\ not\ configured
    |not\ in\ \S*libopapi|CANN\ version\ do(?:es)?\ not\ support\ this\ api|Failed\ to\ import\ Python\ module""",
    re.VERBOSE,
)
_INSTALLATION_IDS: Final = ("EZ1002", "EZ1003", "EZ1004", "EZ1005", "EZ1013")
_INSTALLATION_CODES: Final = tuple(map(str, range(561107, 561114)))
"""opbase's op_errno.h: the operator package, or one of its files, is missing or damaged."""
_DEVICE: Final = re.compile(
    r"(?i:ai ?(?:core|cpu|vec)\w* (?:exception|error|timeout)|vector core (?:exception|execution)|out of memory)"
    r"|\b(?:acl)?rt[A-Z].* failed|runtime result = \d"
)
_DEVICE_CODES: Final = ("507", "107", "207", "361")
_DEVICE_IDS: Final = ("EE", "EL", "EI", "EJ", "EH", "EZ9903")
_CHECK_CODES: Final = ("161002", "561001", "561002")
_CHECK_IDS: Final = re.compile(r"EZ00\d\d|EZ100[1679]|EZ101[012]|ERR0100[123]")
_OPERATOR_IDS: Final = ("EZ9999", "E89999", "E69999")
_INNER_CODES: Final = ("561000", "561003")
_CHECKING_CODE: Final = re.compile(r"tiling|infer_?shape|FUNC:Check", re.IGNORECASE)


class Cause(NamedTuple):
    """Why a failure is not the call's fault."""

    rule: str
    what: str
    hint: str = ""


_BLOCKING: Final = "run again with ASCEND_LAUNCH_BLOCKING=1, so that the error is raised by the call that causes it"
INSTALLATION: Final = Cause(
    "installation",
    "the CANN installation is at fault, not the call",
    "install the kernels package that matches the chip and the toolkit's version, and source its set_env.sh",
)
OTHER_LIBRARY: Final = Cause("other-library", "this comes from ATB, another library")
DEVICE: Final = Cause("device", "the device or the runtime failed, and the call may be a bystander", _BLOCKING)
NO_CAUSE: Final = Cause("no-cause", "the log does not show that the call is at fault", _BLOCKING)


class Failure(NamedTuple):
    api: str = ""
    kernel: str = ""
    code: str = ""
    error_id: str = ""
    """Such as EZ1001, or torch_npu's ERR01001."""
    messages: tuple[str, ...] = ()
    dump: Dump | None = None
    origins: str = ""
    """The functions and source files that wrote the messages."""

    @property
    def operators(self) -> list[str]:
        """The API's name comes first, since a kernel may fail in another operator's code."""
        named = ("".join(groups) for message in self.messages for groups in _KERNEL.findall(message))
        return list(filter(None, (self.api, self.kernel, *(part for name in named for part in api_and_kernel(name)))))

    @property
    def is_of_torch_npu(self) -> bool:
        return self.error_id.startswith("ERR")

    @property
    def sign_of_installation(self) -> str:
        """The message that shows a broken installation, if one does."""
        return next(filter(_INSTALLATION.search, self.messages), "")

    @property
    def other_cause(self) -> Cause | None:
        """None if the call is to blame."""
        text = " ".join(self.messages)
        if _INSTALLATION.search(text) or self.error_id in _INSTALLATION_IDS or self.code in _INSTALLATION_CODES:
            return INSTALLATION
        if self.api.endswith("Operation"):
            return OTHER_LIBRARY
        if self.code in _CHECK_CODES or NO_KERNEL.search(text):
            return None
        if self.code.startswith(_DEVICE_CODES) or self.error_id.startswith(_DEVICE_IDS):
            return DEVICE
        if _CHECK_IDS.fullmatch(self.error_id):
            return None
        if _DEVICE.search(text):
            return DEVICE
        if _CHECKING_CODE.search(f"{text} {self.origins}") or any(map(find_clue, self.messages)):
            return None
        # The graph engine and the compiler report their own troubles in the same form.
        is_of_operator = self.api.startswith("aclnn") or self.error_id in _OPERATOR_IDS or "op[" in text
        return None if is_of_operator and informative(self.messages) and self.code not in _INNER_CODES else NO_CAUSE

    @property
    def blames_the_call(self) -> bool:
        return self.other_cause is None


def informative(messages: Iterable[str]) -> list[str]:
    """Those that say more than that something failed."""
    return [message for message in messages if not _EMPTY.match(message)]


def api_and_kernel(label: str) -> tuple[str, str]:
    """CANN labels a call `API_COUNTER`, `API_COUNTER_KERNEL`, `KERNEL_COUNTER` or `KERNEL`."""
    found = _API_AND_KERNEL.fullmatch(label)
    return (found[1], found[2]) if found else ("", re.sub(r"_\d+$", "", label))


def operator_stem(name: str) -> str:
    """One key for an API's versions and for its kernel."""
    return re.sub(r"^aclnn|(V\d+)?(GetWorkspaceSize)?$", "", name).lower()
