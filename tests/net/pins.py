"""Which of an operator's limits its stored calls pin down, and which are exempt."""

from functools import cache, partial

import yaml

from tests.net.snapshot import FOLDER, verdict_of


@cache
def exemptions(key):
    """What `FAMILY/op_name.exempt.yaml` holds; CONTRIBUTING.md explains its sections."""
    file = FOLDER / f"{key}.exempt.yaml"
    return yaml.safe_load(file.read_text(encoding="utf-8")) if file.exists() else {}


def exempt(section, operator):
    """The entries of one section, by what they name."""
    return {name: entry for entry in exemptions(operator.key).get(section, ()) for name in entry["names"]}


def steps_to_pin(operator, limit):
    """0 for a call exactly at the limit, and how far past it the nearest call that can show it lies."""
    at = [] if limit.name in exempt("equivalent", operator) else [0]
    past = exempt("past", operator).get(limit.name, {"step": 1})["step"]
    return at + ([past] if past else [])


class Pins:
    def __init__(self, operator, lines):
        self._operator, self._lines = operator, []
        self.trials = []
        """Of each stored call, on each chip that it is judged on."""
        for line in lines:
            self.add(line)

    def add(self, line):
        socs = [soc for soc in self._operator.socs if line.call.soc in (soc, None)]
        trials = list(filter(None, (self._operator.trial(line.call._replace(soc=soc)) for soc in socs)))
        self._lines += [(line, trial.gaps) for trial in trials]
        self.trials += trials

    def witness(self, limit, step):
        """A stored line whose verdict changes if the limit is moved; see `limits.moved`.

        Only calls that come that near to the limit are judged, as no other can notice.
        """
        specs = self._operator.spec, self._operator.mutant(limit, step)
        near = {
            id(line): line
            for line, gaps in reversed(self._lines)
            if any(0 < gap * limit.outward <= step or gap == step == 0 for gap in gaps.get(limit.name, ()))
        }
        for line in near.values():
            # Against the spec as it is, so that a stale verdict can't pass for a pin.
            judges = (partial(self._operator.report, spec, with_fixes=False) for spec in specs)
            if len({verdict_of(line.call, judge) for judge in judges}) > 1:
                return line
        return None
