"""What the three formats have in common."""

from abc import ABC, abstractmethod

from opinionkit.report.posts import Post
from opinionkit.stance.paper.associations import Associations


class View(ABC):
    """Each method returns the text to write next."""

    @abstractmethod
    def add(self, post: Post) -> str: ...

    @abstractmethod
    def finish(self, table: Associations) -> str: ...
