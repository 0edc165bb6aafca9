"""The commands in the manual work as written."""

import re
import shutil

import pytest
from helpers import EXAMPLES, ROOT, shell

# Installing, and what needs the corpora, have tox environments of their own.
ELSEWHERE = re.compile(r"^(make|pip|\. )|DATA")


def commands(path):
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
    elif path.suffix == ".yml":
        blocks = re.findall(r"run: (op-.*)", text)
    else:
        blocks = re.findall(r"^\.EX\n(.*?)^\.EE", text, re.S | re.M)
        blocks = [block.replace("\\-", "-").replace("\\(aq", "'").replace("\\e", "\\") for block in blocks]
    return [line for block in blocks for line in block.splitlines() if not ELSEWHERE.search(line)]


PAGES = [ROOT / "README.md", ROOT / "docs/tutorial.md", EXAMPLES / "ci/stance.yml", *sorted(ROOT.glob("man/man[17]/*"))]


@pytest.fixture
def folder(tmp_path):
    for path in [*EXAMPLES.glob("*.jsonl"), *EXAMPLES.glob("*.csv"), *EXAMPLES.glob("*.txt")]:
        shutil.copy(path, tmp_path)
    (tmp_path / "examples").symlink_to(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_shell_commands(page, folder):
    done = shell("\n".join(commands(page)), cwd=folder)
    assert done.stdout or b"<html" in (folder / "report.html").read_bytes()
    assert done.errors == ""


@pytest.mark.parametrize("page", ["docs/python.md", "docs/psl.md"])
def test_the_python_examples(page, folder):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))
    assert shell("python -", code.encode(), cwd=folder).stdout


def test_the_readme_shows_what_the_demo_prints():
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    demo = "op-parse posts.jsonl | op-pair | op-concede | op-sources | op-side | op-report --width 100"
    printed = shell(demo, cwd=EXAMPLES).stdout.decode()
    # The last digit of a weight can differ between processors.
    assert re.sub(r"[\d.]+", "", shown) in re.sub(r"[\d.]+", "", printed)
