"""What every tool promises, through real processes and pipes."""

import gzip
import json
import select
import shlex
import signal
import subprocess
import tomllib
from importlib import import_module

import pytest
from helpers import ENVIRONMENT, ROOT, lines, loaded, shell, stated, through

SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
FILTERS = [
    "op-import --from jsonl",
    "op-parse",
    "op-pair",
    "op-concede",
    "op-classify-participant",
    "op-sources",
    "op-side",
]
STREAMING = [*FILTERS, "op-report"]
READERS = [*STREAMING, "op-mine", "op-reasons", "op-tally sides", "op-eval side", "op-train side -o model.json"]
GOOD = stated(["+Kindle", "-Kobo"], side="Kindle", gold={"side": "Kindle"}, mine={"nested": [1, None, "\u2028"]})


def started(command):
    pipe = subprocess.PIPE
    return subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, stderr=pipe, env=ENVIRONMENT, bufsize=0)


@pytest.mark.parametrize("tool", SCRIPTS)
def test_help_version_and_usage_errors(tool):
    assert shell(f"{tool} -h").stdout == shell(f"{tool} --help").stdout != b""
    assert shell(f"{tool} --version").stdout.startswith(tool.encode())
    assert shell(f"{tool} --no-such-option", status=2).stdout == b""
    assert shell(f"python bin/{tool} --version", cwd=ROOT).stdout.startswith(tool.encode())


@pytest.mark.parametrize("tool", SCRIPTS)
def test_every_option_is_in_the_man_page(tool):
    command = import_module(SCRIPTS[tool].partition(":")[0]).main
    page = (ROOT / f"man/man1/{tool}.1").read_text().replace("\\-", "-")
    subcommands = getattr(command, "commands", {})
    flags = [flag for each in [command, *subcommands.values()] for option in each.params for flag in option.opts]
    assert [name for name in [*subcommands, *(flag for flag in flags if flag[0] == "-")] if name not in page] == []


@pytest.mark.parametrize("tool", SCRIPTS)
def test_help_imports_nothing_heavy(tool):
    imported = shell(f"{tool} --help", PYTHONPROFILEIMPORTTIME="1").errors
    assert not any(f" {name}\n" in imported for name in ("numpy", "onnxruntime", "mip", "torch"))


@pytest.mark.parametrize("command", [*STREAMING, "op-mine", "op-reasons", "op-tally sides", "op-tally sample"])
def test_empty_input_gives_empty_output(command):
    done = shell(command)
    assert (done.stdout, done.stderr) == (b"", b"")


@pytest.mark.parametrize("command", ["op-eval side --min accuracy=0.5", "op-train side -o model.json"])
def test_nothing_to_score_or_learn_from_is_an_error(command, tmp_path):
    assert shell(command, cwd=tmp_path, status=1).errors.count("\n") == 1


@pytest.mark.parametrize("command", READERS)
def test_a_bad_line_is_named_and_the_others_go_on(command, tmp_path):
    (tmp_path / "posts.jsonl").write_bytes(lines([GOOD]) + b"{broken\n" + lines([GOOD]))
    done = shell(f"{command} posts.jsonl --rejects bad.txt", cwd=tmp_path, status=1)
    assert done.errors.startswith(f"{command.split()[0]}: posts.jsonl:2: broken JSON")
    assert (tmp_path / "bad.txt").read_bytes() == b"{broken\n"
    assert not (tmp_path / "model.json").exists()
    assert done.stdout == shell(command, [GOOD, GOOD], cwd=tmp_path).stdout


@pytest.mark.parametrize("command", READERS)
def test_gzip_and_standard_input_are_read_and_a_missing_file_is_named(command, tmp_path):
    (tmp_path / "posts.jsonl.gz").write_bytes(gzip.compress(lines([GOOD])))
    done = shell(f"{command} posts.jsonl.gz absent.jsonl -", [GOOD], cwd=tmp_path, status=1)
    assert "absent.jsonl: No such file" in done.errors
    assert done.stdout == shell(command, [GOOD, GOOD], cwd=tmp_path).stdout


@pytest.mark.parametrize("command", FILTERS)
def test_only_json_comes_out_in_order_with_unknown_fields_kept(command):
    done = shell(command, [GOOD | {"id": number} for number in (18446744073709551617, "007", -9223372036854775809)])
    assert [record["id"] for record in loaded(done)] == [18446744073709551617, "007", -9223372036854775809]
    assert all(record["mine"] == GOOD["mine"] and record["text"] == GOOD["text"] for record in loaded(done))
    assert done.stderr == b""


@pytest.mark.parametrize("command", STREAMING)
def test_a_closed_pipe_ends_the_tool_quietly(command):
    script = f"yes {shlex.quote(json.dumps(GOOD))} | {command} | head -1 >/dev/null || echo ${{PIPESTATUS[1]}}"
    done = shell(script)
    assert (done.stdout, done.stderr) == (b"141\n", b"")


@pytest.mark.parametrize("command", STREAMING)
def test_a_slow_producer_gets_each_answer_and_ctrl_c_is_quiet(command):
    with started(command) as process:
        for _ in range(2):
            process.stdin.write(lines([GOOD]))
            assert select.select([process.stdout], [], [], 120)[0], "the answer was held back"
            assert process.stdout.read(1 << 16).endswith(b"\n")
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize("command", READERS[:-1])
def test_a_full_disk_gives_one_line(command):
    done = shell(f"{command} >/dev/full", [GOOD], status=1)
    assert done.errors == f"{command.split()[0]}: cannot write the output: No space left on device\n"


@pytest.mark.parametrize("command", ["op-parse", "op-pair", "op-classify-participant", "op-sources", "op-side"])
def test_a_missing_or_damaged_model_gives_one_line(command, tmp_path):
    (tmp_path / "damaged").write_bytes(b"PK\x03\x04 half a model")
    for model in ("damaged", "absent"):
        errors = shell(f"{command} --model {model}", [GOOD], cwd=tmp_path, status=1).errors
        assert "missing or damaged" in errors
        assert errors.count("\n") == 1


def test_a_record_does_not_depend_on_its_neighbours_or_on_threads():
    posts = [json.loads(line) for line in (ROOT / "examples/posts.jsonl").read_text().splitlines()]

    def run(records, threads):
        flag = f"--threads {threads}"
        return through(f"op-parse {flag} | op-pair {flag} | op-concede | op-sources {flag} | op-side {flag}", records)

    together = run(posts, 4)
    assert run(posts[::-1], 1)[::-1] == together
    assert run(posts[2:3], 2) == together[2:3]


def test_completion_offers_the_options():
    script = (
        "source share/completion.sh; COMP_WORDS=(op-side --fo); COMP_CWORD=1; set +e; "
        '$(complete -p op-side | cut -d" " -f5) op-side; echo "${COMPREPLY[@]}"'
    )
    assert shell(script, cwd=ROOT).stdout == b"--force\n"
