"""Lemmas as edits to the end of a word, so that the parser can predict one for a word that it has never seen."""


def edit_between(form: str, lemma: str) -> str:
    """The edit "3y" turns "flies" into "fly": drop three letters, add "y"."""
    form, lemma = form.lower(), lemma.lower()
    shared = max(size for size in range(len(form) + 1) if lemma.startswith(form[:size]))
    return f"{min(len(form) - shared, 9)}{lemma[shared:]}"


def apply_edit(form: str, upos: str, edit: str) -> str:
    """The lemma that an edit from `edit_between` makes of a word. Only a proper noun keeps its case."""
    form = form if upos == "PROPN" else form.lower()
    dropped = int(edit[0])
    return form[: len(form) - dropped] + edit[1:] if dropped < len(form) and form[-1].isalpha() else form


def known_key(form: str, upos: str) -> str:
    """A word's key in the parser's table of known lemmas."""
    return f"{form if upos == 'PROPN' else form.lower()} {upos}"
