"""The package works away from its checkout."""

import shlex
import shutil
import tomllib
import zipfile

import pytest
from helpers import EXAMPLES, ROOT, shell

pytestmark = pytest.mark.install
PIPELINE = "cat posts.jsonl | op-parse | op-pair | op-concede | op-sources | op-side | op-eval side --min accuracy=0.7"


def check_installed(requirement, folder):
    shutil.copy(EXAMPLES / "posts.jsonl", folder)
    script = f"python -m venv venv; . venv/bin/activate; pip install -q --no-compile '{requirement}'; {PIPELINE}"
    assert b"accuracy" in shell(script, cwd=folder).stdout
    assert (folder / "venv/share/man/man1/op-side.1").exists()
    assert not list(folder.glob("venv/lib/*/site-packages/torch"))


def test_from_a_wheel(tmp_path):
    shell(f"python -m build --wheel --outdir {tmp_path} {ROOT}")
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100e6
    assert max(member.file_size for member in zipfile.ZipFile(wheel).infolist()) < 50e6
    check_installed(wheel, tmp_path)


def test_from_a_git_url(tmp_path):
    check_installed(f"git+{ROOT.as_uri()}", tmp_path)


def test_the_dependencies_have_wheels_for_macos_14(tmp_path):
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    shell(f"pip download -q --only-binary=:all: --platform macosx_14_0_arm64 {shlex.join(requirements)}", cwd=tmp_path)
    assert list(tmp_path.glob("cbcbox-*-macosx_*_arm64.whl"))
