"""Parses the built-in specs as opcheck is installed, so that a first run need not. The result ships with `specs/`."""

import os
import shutil
import sys
from contextlib import suppress
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PrebuiltCache(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from opcheck.aten.files import FOLDER, read_table
        from opcheck.spec.cache import PREBUILT
        from opcheck.spec.catalogue import Catalogue
        from opcheck.spec.problems import SpecError

        with suppress(OSError):  # opcheck works without it
            shutil.rmtree(PREBUILT, ignore_errors=True)
            PREBUILT.mkdir()
        os.environ["OPCHECK_CACHE"] = str(PREBUILT)
        catalogue = Catalogue()
        for name in catalogue.names():
            with suppress(SpecError):  # a spec that is being edited is for `opcheck lint` to report
                catalogue.find(name)
        for file in FOLDER.glob("*.yaml"):
            read_table(file)
