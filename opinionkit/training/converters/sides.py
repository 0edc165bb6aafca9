"""Converters for the corpora whose posts take a side."""

from collections import defaultdict
from pathlib import Path

from opinionkit.training.converters.published import Converted, csv_rows, filled_lines, json_value
from opinionkit.training.corpora.stance import post

_BY_SIGN = {"1": "for", "-1": "against", "0": None}
_BY_WORD = {"favor": "for", "support": "for", "against": "against", "undermine": "against", "none": None}
# By words in the name of a debate's files. The motions are in our wording.
_DEBATES = {
    "christianity": {"Christianity": "christianity", "atheism": "atheism"},
    "farquhar": {"Farquhar": "yes", "Raffles": "no"},
    "firefox": {"Firefox": "it-has", "Internet Explorer": "there"},
    "tv-is-better": {"TV": "tv", "books": "books"},
    "lousy-father": {"lousy father": "lousy", "fatherless": "fatherless"},
}
_MOTIONS = {
    "water-bottles": "Plastic water bottles should be banned",
    "spouse": "You should turn in a spouse who has committed murder",
    "porn": "Porn is wrong",
    "physical-education": "Physical education should be mandatory in schools",
}


def _arguments(path: Path) -> Converted:
    for line in filled_lines(path)[1:]:
        name, _, text = line.split("\t", 2)
        yield {"id": name, "text": text}


def debates(path: Path) -> Converted:
    """One side of a UKPConvArg1 debate, from a file named DEBATE_SIDE. The files of other debates give nothing."""
    debate, answer = path.stem.split("_", 1)
    for sides in (each for words, each in _DEBATES.items() if words in debate):
        (side,) = (side for side, start in sides.items() if answer.startswith(start))
        for each in _arguments(path):
            yield each | {"debate": " vs ".join(sides)} | post(each["text"], list(sides), side)


def motions(path: Path) -> Converted:
    """Like `debates`, for those that are a claim."""
    debate, answer = path.stem.split("_", 1)
    for claim in (each for words, each in _MOTIONS.items() if words in debate):
        side = "for" if answer.startswith("yes") else "against"
        yield from (each | post(each["text"], [claim], side) for each in _arguments(path))


def vast(path: Path) -> Converted:
    """VAST's table of comments and topics."""
    for row in csv_rows(path):
        side = {"0": "against", "1": "for", "2": None}[row["label"]]
        yield {"seen": row["seen?"] == "1"} | post(row["post"], [row["topic_str"]], side)


def ibm_arguments(path: Path) -> Converted:
    """IBM's table of arguments ranked by quality."""
    return (post(row["argument"], [row["topic"]], _BY_SIGN[row["stance_WA"]]) for row in csv_rows(path))


def ibm_claims(path: Path) -> Converted:
    """IBM's table of claims. Its rows stay as they are."""
    return (row for row in csv_rows(path) if row["claims.claimCorrectedText"])


def perspectrum(path: Path) -> Converted:
    """Perspectrum's claims, with the texts of their perspectives from the pool that lies beside them."""
    pool = {each["pId"]: each["text"] for each in json_value(path.with_name("perspective_pool_v1.0.json"))}
    for claim in json_value(path):
        for number, group in enumerate(claim["perspectives"]):
            if side := _BY_WORD.get(group["stance_label_3"].lower()):
                for each in group["pids"]:
                    yield {"group": f"{claim['cId']}/{number}"} | post(pool[each].strip(), [claim["text"]], side)


def iam(path: Path) -> Converted:
    """IAM's sentences. Nine in ten take no side, so those of its large training part are left out."""
    for line in filled_lines(path):
        _, topic, sentence, _, sign = line.strip().split("\t")
        if (side := _BY_SIGN[sign]) or path.stem != "train":
            yield post(sentence, [topic], side)


def tweets(path: Path) -> Converted:
    """P-Stance or the COVID-19 tweets, under their own column names or those of the ZeroStance copies."""
    for row in csv_rows(path):
        named = {name.removesuffix(" 1"): cell for name, cell in row.items() if name}
        yield post(named["Tweet"], [named["Target"].replace("_", " ")], _BY_WORD[named["Stance"].lower()])


def compsent(path: Path) -> Converted:
    """CompSent-19. Its label says how the first object compares with the second."""
    for row in csv_rows(path):
        topics = [row["object_a"], row["object_b"]]
        side = {"BETTER": topics[0], "WORSE": topics[1], "NONE": None, "OTHER": None}[row["most_frequent_label"]]
        yield {"id": row["id"], "domain": row["domain"]} | post(row["sentence"], topics, side)


def key_points(path: Path) -> Converted:
    """ArgKP's arguments, with their key points from the two tables that lie beside them."""
    points, labels = (path.with_name(path.name.replace("arguments", name)) for name in ("key_points", "labels"))
    texts = {row["key_point_id"]: row["key_point"] for row in csv_rows(points)}
    matched: dict[str, list[str]] = defaultdict(list)
    for row in csv_rows(labels):
        matched[row["arg_id"]] += [texts[row["key_point_id"]]] * (row["label"] == "1")
    for row in csv_rows(path):
        record = post(row["argument"], [row["topic"]], _BY_SIGN[row["stance"]])
        yield record | {"gold": record["gold"] | {"points": matched[row["arg_id"]]}}


def mt_csd(path: Path) -> Converted:
    """The labelled comments of one topic of MT-CSD, which its folder names, with their texts from `text.csv`."""
    topic, texts = path.resolve().parent.name, {row["id"]: row["text"] for row in csv_rows(path.with_name("text.csv"))}
    for each in json_value(path):
        *earlier, own = each["index"]
        place = {"id": f"{topic}/{own}", "debate": f"{topic}/{each['index'][0]}"}
        reply = {"reply_to": f"{topic}/{earlier[-1]}"} if earlier else {}
        yield place | reply | post(texts[own], [topic], _BY_WORD[each["stance"]])
