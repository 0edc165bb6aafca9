"""Sharded runs give exactly the output of one process."""

import pytest
from helpers import EXAMPLES, shell

pytestmark = pytest.mark.scale


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scale")
    extra = '{"id": 18446744073709551617, "topics": ["tea", "café"], "text": "Café\u2028is great. Tea is dull."}\n'
    (folder / "posts.jsonl").write_text(((EXAMPLES / "posts.jsonl").read_text() + extra) * 2, "utf-8")
    shell("op-parse posts.jsonl | op-pair > paired; op-side paired > sides; op-mine paired > table", cwd=folder)
    return folder


def test_gnu_parallel(folder):
    shell(f"{EXAMPLES}/scale/parallel.sh posts.jsonl parallel -N 5", cwd=folder)
    for name in ("sides", "table"):
        assert (folder / f"parallel/{name}.jsonl").read_bytes() == (folder / name).read_bytes() != b""


def test_spark(folder):
    submit = "spark-submit --master 'local[2]' --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1"
    shell(f"{submit} {EXAMPLES}/scale/spark.py posts.jsonl spark 3", cwd=folder, SPARK_LOCAL_IP="127.0.0.1")
    assert len(list(folder.glob("spark/sides/part-*"))) >= 3
    assert shell("cat spark/sides/part-*", cwd=folder).stdout == (folder / "sides").read_bytes()
    assert shell("op-mine --merge spark/tables/part-*", cwd=folder).stdout == (folder / "table").read_bytes()
