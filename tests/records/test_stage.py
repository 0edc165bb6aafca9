import copy

import pytest
from helpers import parsed, stage

import opinionkit
from opinionkit.records.stage import usable_cores


def test_a_containers_quota_limits_the_cores(tmp_path):
    for name, content in {"one": "50000 100000\n", "all": "max 100000\n"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "cpu.max").write_text(content)
    assert usable_cores(tmp_path / "one") == 1
    assert usable_cores(tmp_path / "all") == usable_cores(tmp_path / "absent")


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/jobs/7/step\n", {"jobs/7/cpu.max": "100000 100000", "jobs/7/step/cpu.max": "max 100000"}),
        ("2:cpu,cpuacct:/job\n", {"cpu/job/cpu.cfs_quota_us": "90000", "cpu/job/cpu.cfs_period_us": "100000"}),
    ],
)
def test_a_nested_quota_limits_the_cores(membership, files, tmp_path, monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 8)
    for name, content in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path, tmp_path / "membership") == 1
    assert usable_cores(tmp_path, tmp_path / "absent") == 8


def test_stages_leave_their_input_alone():
    record = parsed("Ann loves the Kindle, but I hate it.", topics=["Kindle", "Kobo"], side="mine", replaced={"x": 1})
    for name in ("Pair", "Concede", "ClassifyParticipant", "Sources", "Side"):
        before = copy.deepcopy(record)
        (result,) = stage(name)([record])
        assert record == before != result
        record = result


def test_the_api_raises_its_own_errors():
    with pytest.raises(opinionkit.RecordError, match="run op-parse first"):
        list(stage("Pair")([{"text": "a"}]))
    with pytest.raises(opinionkit.InputError, match="choose from"):
        opinionkit.Side("best")
    assert all(getattr(opinionkit, name) for name in opinionkit.__all__)
