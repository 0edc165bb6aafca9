"""The second back end, against real Stanza with models trained here."""

import socket
from importlib.util import find_spec

import pytest
from helpers import ROOT, loaded, shell, through

from opinionkit.records.validation import check_sentences


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    shell(f"python {ROOT}/examples/benchmark/stanza_models.py {folder} --tiny", cwd=folder)
    return folder


@pytest.fixture
def offline():
    """Points Stanza's downloads at a local port that refuses them."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {"STANZA_RESOURCES_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}


@pytest.mark.torch
def test_stanza_writes_our_format_with_true_offsets(models, offline):
    texts = ["\U0001f44d  I don&#39;t like rain .<br/>The <b>tram</b> is quick .", "", "We saw a red bus . " * 200]
    done = shell(f"op-parse --parser stanza --model {models}", [{"text": text} for text in texts], **offline)
    records = loaded(done)
    for record in records:
        check_sentences(record["sentences"], record["text"])
    words = [[word["text"] for each in record["sentences"] for word in each["words"]] for record in records]
    assert words[0][-10:] == ["do", "n&#39;t", "like", "rain", ".", "The", "tram", "is", "quick", "."]
    assert words[1:] == [[], texts[2].split()]
    assert done.stderr == b""
    assert len(through("op-pair --method rules | op-concede", records)) == 3


@pytest.mark.torch
def test_a_failed_download_is_one_clear_line(tmp_path, offline):
    errors = shell(f"op-parse --parser stanza --model {tmp_path}", [{"text": "a"}], status=1, **offline).errors
    assert "could not be downloaded" in errors
    assert errors.count("\n") == 1


@pytest.mark.skipif(find_spec("stanza") is not None, reason="the extra is installed")
def test_a_missing_extra_is_named(tmp_path):
    assert "[stanza]" in shell("op-parse --parser stanza", status=1).errors
    assert "[train]" in shell("op-train parser --data . -o parser.onnx", cwd=tmp_path, status=1).errors
