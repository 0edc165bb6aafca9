"""Train throwaway Stanza models for a few steps, laid out as a folder for `op-parse --parser stanza --model`.

Their answers are nonsense, but they run Stanza's real code. At the default sizes they run at its real speed, less the
cost of pretrained vectors and character models.

usage: stanza_models.py FOLDER [--tiny]
"""

import json
import sys
import tempfile
from pathlib import Path

from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer

# Each word is form/UPOS/head/relation; "+" joins the words of one token.
SENTENCES = [
    "I/PRON/4/nsubj do/AUX/4/aux+n't/PART/4/advmod like/VERB/0/root rain/NOUN/4/obj ./PUNCT/4/punct",
    "The/DET/2/det tram/NOUN/4/nsubj is/AUX/4/cop quick/ADJ/0/root ./PUNCT/4/punct",
    "We/PRON/2/nsubj saw/VERB/0/root a/DET/5/det red/ADJ/5/amod bus/NOUN/2/obj ./PUNCT/2/punct",
] * 8
TINY = {
    "tokenize": "--emb_dim 8 --hidden_dim 16",
    "mwt": "--emb_dim 8 --hidden_dim 8",
    "lemma": "--emb_dim 8 --hidden_dim 8",
    "pos": "--hidden_dim 8 --char_hidden_dim 8 --deep_biaff_hidden_dim 8 --composite_deep_biaff_hidden_dim 8",
    "depparse": "--hidden_dim 8 --char_hidden_dim 8 --deep_biaff_hidden_dim 8",
}


def write_corpus(folder: Path) -> None:
    rows, text, labels = [], "", ""
    for sentence in SENTENCES:
        number = 0
        for token in sentence.split():
            words = [word.split("/") for word in token.split("+")]
            written = "".join(word[0] for word in words)
            text += f"{written} "
            labels += "0" * (len(written) - 1) + ("3" if len(words) > 1 else "2" if written == "." else "1") + "0"
            if len(words) > 1:
                rows.append(f"{number + 1}-{number + len(words)}\t{written}" + "\t_" * 7 + "\tMWT=Yes")
            for form, upos, head, relation in words:
                number += 1
                rows.append(f"{number}\t{form}\t{form.lower()}\t{upos}\t{upos}\t_\t{head}\t{relation}\t_\t_")
        rows.append("")
    (folder / "gold.conllu").write_text("\n".join(rows) + "\n")
    (folder / "raw.txt").write_text(text.strip())
    (folder / "raw.labels").write_text(labels[:-1])
    (folder / "mwt.json").write_text(json.dumps([[["don't", ["do", "n't"]], 8]]))


def train(folder: Path, is_tiny: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_corpus(Path(scratch))
        gold, raw, labels, mwt = (f"{scratch}/{name}" for name in ("gold.conllu", "raw.txt", "raw.labels", "mwt.json"))
        parsed = f"--train_file {gold} --eval_file {gold} --output_file {scratch}/out.conllu"
        tagged = f"{parsed} --no_pretrain --max_steps 2 --eval_interval 1"
        segmented = f"--txt_file {raw} --label_file {labels} --dev_txt_file {raw} --dev_label_file {labels}"
        segmented += f" --dev_conll_gold {gold} --mwt_json_file {mwt} --conll_file {scratch}/out.conllu"
        segmented += " --lang en --steps 150 --eval_steps 150 --batch_size 4 --max_seqlen 100 --lr0 0.02"
        recipes = {
            "tokenize": (tokenizer, segmented),
            "mwt": (mwt_expander, f"{parsed} --gold_file {gold} --num_epoch 1 --dict_only"),
            "lemma": (lemmatizer, f"{parsed} --num_epoch 1 --dict_only"),
            "pos": (tagger, tagged),
            "depparse": (parser, tagged),
        }
        for name, (trainer, options) in recipes.items():
            place = ["--save_dir", str(folder / "en" / name), "--save_name", "small.pt", "--shorthand", "en_small"]
            trainer.main([*place, *options.split(), *(TINY[name].split() if is_tiny else ())])
    english = {name: {"small": {}} for name in TINY} | {"packages": {"default": dict.fromkeys(TINY, "small")}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))


if __name__ == "__main__":
    train(Path(sys.argv[1]).resolve(), "--tiny" in sys.argv)
