"""No tool leaks, destroys a file, or fails with a traceback on an odd stream or name."""

import os
import pty
import subprocess
import sys
import termios

import pytest
from helpers import ENVIRONMENT, lines, shell, stated, through

GOOD = stated(["+Kindle", "-Kobo"], side="Kindle", gold={"side": "Kindle"})
UNSET = "env -u CI -u ORT_DISABLE_TELEMETRY -u HF_HUB_DISABLE_TELEMETRY -u XDG_CACHE_HOME"
# Stops the process, if need be, before ONNX Runtime can start with its telemetry on.
GUARD = """
import os, sys
def guard(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime") and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        os._exit(99)
sys.addaudithook(guard)
"""


@pytest.mark.parametrize(
    "program",
    [
        "from opinionkit.cli.parse import main; main()",
        "import opinionkit; print(opinionkit.analyze(['I love tea.'], ['tea', 'coffee'], sources=True))",
    ],
    ids=["tool", "api"],
)
def test_nothing_is_written_in_an_empty_home(program, tmp_path):
    done = shell(f'{UNSET} python -c "$PROGRAM"', [{"text": "I love tea."}], HOME=tmp_path, PROGRAM=GUARD + program)
    assert b"sentences" in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.torch
def test_the_hubs_telemetry_is_off_in_the_recipes():
    pytest.importorskip("huggingface_hub")
    program = "import opinionkit.training, huggingface_hub.constants as c; print(c.HF_HUB_DISABLE_TELEMETRY)"
    assert shell(f"{UNSET} python -c '{program}'").stdout == b"True\n"


@pytest.mark.parametrize(
    "command",
    [
        "op-train side data/mine -o data/mine",
        "op-train side -o data/mine < data/mine",
        "op-train side other --associations data/mine -o link",
        "op-train parser --data data -o data/mine",
        "op-eval side other --against data/mine --rejects ./data/mine",
        "op-concede data/mine --rejects link",
        "op-pair other --lexicon data/mine --rejects data/mine",
        "op-concede data/mine >> data/mine",
        "op-concede other --rejects data/mine >> data/mine",
        "op-train side other -o new --rejects new",
    ],
)
def test_no_output_may_be_an_input_or_another_output(command, tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("data/mine", "other"):
        (tmp_path / name).write_bytes(lines([GOOD]))
    (tmp_path / "link").symlink_to("data/mine")
    assert "write to another" in shell(command, cwd=tmp_path, status=2).errors
    assert (tmp_path / "data/mine").read_bytes() == lines([GOOD])


def test_devices_may_be_shared():
    assert shell("op-concede --rejects /dev/null < /dev/null > /dev/null").errors == ""


@pytest.mark.parametrize("joint", ["|", "> between || true; < between"])
def test_stages_can_share_one_rejects_file(joint, tmp_path):
    command = f"op-import --from jsonl --rejects bad {joint} op-concede --rejects bad"
    shell(command, b'{broken\n{"text":"unparsed"}\n', cwd=tmp_path, status=1)
    assert (tmp_path / "bad").read_bytes() == b'{broken\n{"text":"unparsed"}\n'


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("op-concede --help > /dev/full", "cannot write the output: No space left on device"),
        ("op-eval side --help > /dev/full", "No space left on device"),
        ("op-concede --version >&-", "cannot write the output: Bad file descriptor"),
        ("op-concede >&-", "cannot write the output: Bad file descriptor"),
        ("op-concede <&-", "<stdin>: Bad file descriptor"),
        ("op-import --from csv <&-", "<stdin>: Bad file descriptor"),
    ],
)
def test_a_full_or_closed_stream_gives_one_line(command, message):
    assert shell(command, [GOOD], status=1).errors == f"{command.split()[0]}: {message}\n"


@pytest.mark.parametrize("redirection", ["2>&-", "2> /dev/full"])
def test_messages_that_cannot_be_written_cost_no_record(redirection):
    assert len(through(f"op-concede {redirection}", b"{\n" + lines([GOOD]), status=1)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_latin_1_file_name(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Tea.")
    assert through("op-import *.txt", cwd=tmp_path) == [{"id": "caf\\xe9.txt:1", "text": "Tea."}]


def test_typed_text_is_utf_8_in_any_locale():
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (record,) = through("op-side --method topic --topic Café --topic b", [stated(["+Café"], topics=[])], **ascii_locale)
    assert record["side"] == "Café"
    assert "not UTF-8" in shell("op-side --topic $'Caf\\xe9' --topic b", status=2, **ascii_locale).errors


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "posts").write_bytes(lines([GOOD]))
    program = "from opinionkit.cli import concede, progress; progress._QUIET_SECONDS = 0; concede.main()"
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-c", program, tmp_path / "posts"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=ENVIRONMENT, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"0%|" in shown.read(1000)
    assert done.stdout.count(b"\n") == 1
