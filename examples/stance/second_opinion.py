"""Fit the weights that --reader large gives the two models, on the reader's close calls among the tuning posts.

usage: op-train part side-tune --data DATA_DIR | second_opinion.py
"""

import numpy as np

from opinionkit import read_records
from opinionkit.stance.labels import gold_side
from opinionkit.stance.reader.answers import Answerer
from opinionkit.stance.reader.post import Reading
from opinionkit.stance.reader.zero_shot import SecondOpinion, is_close
from opinionkit.stance.topics import debate_of
from opinionkit.training.regression import fit_logistic

reader = Answerer(None)
large, rows = SecondOpinion(reader.ask, must_choose=False), {False: [], True: []}
for record in list(read_records("-"))[::3]:
    debate = debate_of(record)
    topics, side = range(len(debate.topics)), gold_side(record, debate)
    reading, is_comparison = Reading(reader.network.vocabulary, record["text"], debate), len(topics) == 2
    if is_close(answer := reader.ask(reading, topics, is_comparison), is_comparison, must_choose=False):
        yes, opposite = large.log_odds(reading, topics, answer)
        columns = answer.direction, yes - opposite, answer.sidedness, max(yes, opposite), 1
        rows[is_comparison].append([*columns, side is not None, side == 0])
for name, table in (("support", np.array(rows[False])), ("comparison", np.array(rows[True]))):
    sided = table[table[:, 5] > 0]
    print(name, len(table), "direction", fit_logistic(sided[:, :2], sided[:, 6], [1, 0.2], spread=1), end=" ")
    print("sidedness", fit_logistic(table[:, 2:5], table[:, 5], [1, 0.2, 0], spread=1))
