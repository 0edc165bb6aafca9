"""What the three formats have in common."""

from abc import ABC, abstractmethod

from opinionkit.stance.paper.associations import Associations
from opinionkit.tally.posts import Post


class View(ABC):
    """One format of op-report. Each method returns the text to write next."""

    @abstractmethod
    def add(self, post: Post) -> str:
        """Take in a post."""

    @abstractmethod
    def finish(self, table: Associations) -> str:
        """End the view. `table` has any rows of an association table that were among the records."""
