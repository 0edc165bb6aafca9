"""The stage behind op-concede."""

from collections.abc import Sequence

from opinionkit.methods import CONCEDE_METHODS
from opinionkit.opinions.clauses import clause_concessions
from opinionkit.opinions.connectives import split_concessions
from opinionkit.records.model import Record, Regions, updated
from opinionkit.records.stage import Stage, check_choice
from opinionkit.records.tree import Forest


class Concede(Stage):
    """Adds `conceded` to each opinion."""

    tool = "op-concede"

    def __init__(self, method: str = CONCEDE_METHODS[0]) -> None:
        is_paper = check_choice("method", method, CONCEDE_METHODS) == "paper"
        self._concessions = split_concessions if is_paper else clause_concessions
        self.signature = method

    def process(self, records: Sequence[Record]) -> list[Record]:
        return [self._concede(record) for record in records]

    def _concede(self, record: Record) -> Record:
        is_conceded = Regions(self._concessions(Forest(record)) if record["opinions"] else ()).hold
        return record | {
            "opinions": [updated(each, conceded=is_conceded(each["start"])) for each in record["opinions"]]
        }
