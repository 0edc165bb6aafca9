"""Records say which methods and models made them, and op-eval and op-report repeat that."""

import hashlib
import shutil

from helpers import EXAMPLES, TOPICS, loaded, paired, parsed, shell, stage, stated, through

from opinionkit.files import MODELS


def named(file):
    return f"{file.split('.')[0]}@{hashlib.sha256((MODELS / file).read_bytes()).hexdigest()[:12]}"


def test_each_stage_names_the_models_that_its_version_lists():
    tools = ["op-parse", "op-pair", "op-classify-participant", "op-sources", "op-side", "op-reasons"]
    record = through(" | ".join(tools), (EXAMPLES / "posts.jsonl").read_bytes())[0]
    assert record["made_with"]["op-pair"] == f"learned+{named('tagger.onnx')}"
    for tool in tools:
        assert record["made_with"][tool].split("+")[1:] == shell(f"{tool} --version").stdout.decode().splitlines()[1:]


def test_a_users_model_has_its_own_fingerprint(tmp_path):
    shutil.copy(MODELS / "side.json", tmp_path)
    posts = [{"text": "I love the Kobo.", "topics": TOPICS}]
    (record,) = through("echo >> side.json; op-side --model side.json", posts, cwd=tmp_path)
    assert named("reader.onnx") in record["made_with"]["op-side"]
    assert "side@" in record["made_with"]["op-side"] and named("side.json") not in record["made_with"]["op-side"]


def test_a_stage_that_runs_again_retires_the_names_with_the_results():
    decided = next(stage("Side", "topic")([paired("I love the Kobo.", topics=TOPICS)]))
    again = next(stage("Pair", "rules")([decided]))
    assert again["made_with"] == {"op-parse": decided["made_with"]["op-parse"], "op-pair": "rules"}
    assert again["replaced"]["made_with"] == decided["made_with"]


def test_a_users_own_field_is_kept():
    for own in ("flour", {"flour": "rye"}):
        record = parsed("Good bread.", made_with=own)
        assert (list(record["made_with"]), record["replaced"]) == (["op-parse"], {"made_with": own})


def test_scores_and_reports_name_every_model_among_the_records():
    made = ["combined+reader@aa", "combined+reader@bb\x1b[2J"]
    records = [stated(["+Kobo"], side="Kobo", gold={"side": "Kobo"}, made_with={"op-side": each}) for each in made]
    assert loaded(shell("op-eval side --json", records))[0]["signature"].endswith(f"|op-side:{','.join(made)}")
    for command in ("op-eval side", "op-report", "op-report --format html"):
        printed = shell(command, records).stdout.decode()
        assert "reader@aa,combined+reader@bb" in printed and "\x1b" not in printed
