"""No shipped model may score worse than it did. Each floor is a little under the figure in docs/accuracy.md."""

import pytest
from helpers import loaded, shell

pytestmark = pytest.mark.data
COMPARISONS = "op-train part comparisons-test --data ."
GATES = {
    "parser": "tar -xzOf syntax/ud-ewt.tar.gz --wildcards '*/test.conllu' | op-import --from conllu --as-gold"
    " | op-parse | op-eval parse --min las=0.882",
    "tagger": "op-parse targets/14res-test.jsonl | op-pair | op-eval pairs --min overlap_f1=0.75",
    "reviews": "zcat targets/dmaste-dev.jsonl.gz | awk 'NR % 3 == 0' | op-parse | op-pair"
    " | op-eval pairs --no-pronouns --min overlap_f1=0.55",
    "portrayals": "op-parse news/newsmtsc-dev.jsonl.gz | op-pair | op-eval targets --min macro_f1=0.69",
    "pointer": "op-train part sources-test --data . | op-parse | op-sources | op-eval sources --min overlap_f1=0.878",
    "joint": "op-train part sources-test --data . | op-parse | op-sources --method joint"
    " | op-eval sources --min overlap_f1=0.70",
    "debates": "op-parse debates/dev.jsonl | op-pair | op-side --force"
    " | op-eval side --min accuracy=0.84 --max calibration_error=0.08",
    "vast": "op-train part vast-test --data . | op-side | op-eval side --min macro_f1=0.725",
    "tweets": "op-train part tweets-test --data . | op-side | op-eval side --min for_against_f1=0.6",
    "off the subject": """zcat web/cars.jsonl.gz | tail -n 500 | sed 's/^{/{"gold":{"side":null},/'"""
    " | op-side --topic Emacs --topic Vim | op-eval side --min neither_recall=0.965",
    "coverage": "op-side debates/dev.jsonl | op-eval side --min coverage=0.93",
    "preferences": f"""{COMPARISONS} | grep -v '"side":null' | op-side --force | op-eval side --min accuracy=0.935""",
    "neither": f"{COMPARISONS} | op-side | op-eval side --min neither_recall=0.82",
}


@pytest.mark.parametrize("name", GATES)
def test_the_score_has_not_dropped(name, data):
    (result,) = loaded(shell(f"{GATES[name]} --json --resamples 0", cwd=data))
    assert result["records"] > 250


def test_quotations_go_to_their_speakers_and_pronouns_are_named(data):
    command = "zcat news/polnear-dev.jsonl.gz | awk 'NR % 3 == 0' | op-parse | op-pair | op-sources | op-eval speakers"
    (result,) = loaded(shell(f"{command} --min accuracy=0.87 --max unnamed_pronouns=0.05 --json", cwd=data))
    assert result["records"] == 28
