import os
from pathlib import Path

import pytest

from opcheck.model.errors import InputError
from opcheck.model.words import fold
from opcheck.spec.catalogue import Catalogue, open_catalogue
from opcheck.spec.document import Document
from opcheck.spec.loader import load_spec
from opcheck.spec.naming import keys_of
from opcheck.spec.problems import SpecError
from tests.toy import write_spec

PLAIN = "inputs:\n  x: {dtype: float16, shape: [H]}\n"


def test_yaml_scalars_mean_what_the_author_meant(tmp_path):
    body = "attrs:\n  eps: {type: float, default: 1e-6}\n  mode: {type: string, default: no, choices: [no, on]}\n"
    attrs = load_spec(write_spec(tmp_path, body)).attrs
    assert (attrs["eps"].default, attrs["mode"].default, attrs["mode"].choices) == (1e-6, "no", ("no", "on"))


def test_every_problem_is_found_with_its_line(tmp_path):
    body = PLAIN + "  y: {dtype: flot16}\n  y: {optinal: true}\nlet:\n  a: b\n  b: a + Q\n"
    with pytest.raises(SpecError) as caught:
        load_spec(write_spec(tmp_path, body))
    found = [(problem.where.line, problem.rule) for problem in caught.value.problems]
    assert found == [(6, "duplicate-key"), (6, "unknown-key"), (8, "cycle"), (9, "unknown-name")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_spec_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "toy.yaml"
    path.write_bytes(f"opcheck: 1\nname: Toy\nsummary: 按行缩放\n{PLAIN}".replace("\n", "\r\n").encode(encoding))
    assert load_spec(path).summary == "按行缩放"


def test_a_part_merges_under_the_including_spec(tmp_path):
    (tmp_path / "_part.yaml").write_text(PLAIN + "rules:\n  a: {require: H > 1, message: one}\n  b: {require: H > 2}\n")
    body = "include: [_part.yaml]\ninputs:\n  w: {}\n  x: {optional: true}\nrules:\n  a: {message: two}\n  b: null\n"
    spec = load_spec(write_spec(tmp_path, body))
    assert (list(spec.inputs), spec.inputs["x"].optional, list(spec.sizes)) == (["w", "x"], True, ["H"])
    assert [(rule.require.source, rule.message.source) for rule in spec.rules.values()] == [("H > 1", "two")]


def test_a_problem_in_a_part_is_reported_in_that_file(tmp_path):
    (tmp_path / "_part.yaml").write_text(PLAIN + "rules:\n  a: {require: Q > 1}\n")
    with pytest.raises(SpecError, match=r"_part.yaml:4:\d+: unknown name 'Q'"):
        load_spec(write_spec(tmp_path, "include: [_part.yaml]\n"))


class TestCache:
    @pytest.fixture(autouse=True)
    def cache(self, tmp_path, monkeypatch):
        monkeypatch.setenv("OPCHECK_CACHE", str(tmp_path / "cache"))
        return tmp_path / "cache"

    def test_an_edit_is_seen_even_with_the_same_size_and_time(self, tmp_path):
        part = tmp_path / "_part.yaml"
        part.write_text("summary: one\n")
        path, before = write_spec(tmp_path, "include: [_part.yaml]\n"), part.stat()
        assert load_spec(path).summary == "one"
        part.write_text("summary: two\n")
        os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert load_spec(path).summary == "two"

    @pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b.replace(b"Toy", b"Boy"), lambda b: b""])
    def test_a_damaged_entry_is_a_miss(self, tmp_path, cache, damage):
        write_spec(tmp_path, PLAIN)
        Catalogue([tmp_path]).find("Toy")
        files = list(cache.iterdir())
        assert len(files) == 2
        for file in files:
            file.write_bytes(damage(file.read_bytes()))
        assert Catalogue([tmp_path]).find("Toy").name == "Toy"

    def test_an_installed_entry_serves_until_its_spec_changes(self, tmp_path, cache, monkeypatch):
        load_spec(path := write_spec(tmp_path, "summary: one\n"))
        monkeypatch.setattr("opcheck.spec.cache.PREBUILT", cache.rename(tmp_path / "prebuilt"))
        assert (load_spec(path).summary, cache.exists()) == ("one", False)
        assert load_spec(write_spec(tmp_path, "summary: two\n")).summary == "two"

    def test_no_cache_is_needed(self, tmp_path, cache):
        cache.write_text("a file where the folder should be")
        assert list(load_spec(write_spec(tmp_path, PLAIN)).inputs) == ["x"]

    def test_a_new_alias_and_a_removed_file_are_seen(self, tmp_path):
        other = write_spec(tmp_path, PLAIN, "Other")
        write_spec(tmp_path, PLAIN)
        assert Catalogue([tmp_path]).get("npu_plaything") is None
        write_spec(tmp_path, "aliases: [npu_plaything]\n" + PLAIN)
        other.unlink()
        assert Catalogue([tmp_path]).find("npu_plaything").name == "Toy"
        assert Catalogue([tmp_path]).get("Other") is None


@pytest.mark.parametrize(
    "name",
    ["group_norm_swish", "GROUPNORMSWISH", "aclnnGroupNormSwishGetWorkspaceSize", "torch_npu.npu_group_norm_swish"],
)
def test_an_operator_answers_to_all_its_names(name):
    assert Catalogue().find(name).name == "GroupNormSwish"


def test_the_users_spec_stands_in_under_the_built_in_ones_aliases(tmp_path, monkeypatch):
    monkeypatch.setenv("OPCHECK_SPECS", str(write_spec(tmp_path, "summary: mine\n", "GroupNormSwish")))
    assert open_catalogue().find("npu_group_norm_swish").summary == "mine"


def test_a_broken_spec_does_not_fall_back_on_the_built_in_one(tmp_path):
    write_spec(tmp_path, "inputs: [\n", "GroupNormSwish")
    with pytest.raises(SpecError):
        Catalogue([tmp_path]).find("GroupNormSwish")


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege there")
def test_a_linked_folder_is_read_once(tmp_path):
    for folder in ("own", "real"):
        (tmp_path / folder).mkdir()
    write_spec(tmp_path / "real", "summary: mine\n", "RmsNorm")
    (tmp_path / "own/link").symlink_to(tmp_path / "real")
    (tmp_path / "real/loop").symlink_to(tmp_path / "own")
    assert Catalogue([tmp_path / "own"]).find("RmsNorm").summary == "mine"


def test_a_folder_with_no_specs_is_refused(tmp_path):
    (tmp_path / "ci.yaml").write_text("jobs: []\n")
    with pytest.raises(InputError, match="no specs in"):
        Catalogue([tmp_path])


def test_each_built_in_name_belongs_to_one_spec_whose_file_is_named_after_it():
    catalogue = Catalogue()
    for entry in catalogue.entries():
        assert fold(os.path.basename(entry.file)) == fold(entry.name) + ".yaml"
        own = [name for name in entry.aliases if not set(keys_of(name)) & set(entry.shared_keys)]
        assert {catalogue.find(name).name for name in (entry.name, *own)} == {entry.name}


def test_each_built_in_spec_states_its_releases_and_excuses_no_refusal():
    for entry in Catalogue().entries():
        data = Document(Path(entry.file)).data
        assert "releases" in data, entry.name
        assert "'caveat': 'later'" not in str(data), entry.name
