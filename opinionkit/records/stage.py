"""What every stage shares: records in, records out, in order."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from opinionkit.errors import InputError
from opinionkit.records.fields import STAGES, without_stale
from opinionkit.records.made_with import signed
from opinionkit.records.model import Record
from opinionkit.records.validation import checked

BATCH_RECORDS = 256


def prepared_for(tool: str, record: Mapping[str, Any]) -> Record:
    """The record, checked for what the tool reads, and without the results that running the tool makes stale."""
    fields = STAGES[tool]
    return without_stale(checked(record, fields.needs, fields.uses), fields.assigns)


class Stage(ABC):
    """Call a stage on an iterable of records to get an iterator of new records. The originals are not changed."""

    tool: ClassVar[str]
    """The tool that wraps the stage, and the key of its row in `fields.STAGES`."""

    signature: str
    """Its method and models, for `made_with`."""

    needs_everything = False
    """True when the stage must see all the records before it can answer for one."""

    def prepare(self, record: Mapping[str, Any]) -> Record:
        """The record as `process` needs it. Raises RecordError when it cannot be used."""
        return prepared_for(self.tool, record)

    @abstractmethod
    def process(self, records: Sequence[Record]) -> list[Record]:
        """Some prepared records with the fields that the stage assigns."""

    def results(self, records: Sequence[Record]) -> list[Record]:
        """Some prepared records, processed and signed."""
        return [signed(record, self.tool, self.signature) for record in self.process(records)]

    def __call__(self, records: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
        prepared = map(self.prepare, records)
        while batch := list(islice(prepared, None if self.needs_everything else BATCH_RECORDS)):
            yield from self.results(batch)


def check_choice(what: str, chosen: str, choices: Iterable[str]) -> str:
    """The choice, if it is one of the choices. Otherwise an InputError lists them."""
    if chosen not in choices:
        raise InputError(f"unknown {what} {chosen!r}; choose from {', '.join(choices)}")
    return chosen


def _control_groups(membership: Path) -> set[Path]:
    """This process's CPU control groups and all those above them, as relative paths."""
    groups = {Path()}
    with suppress(OSError, ValueError):
        for line in membership.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(path.lstrip("/"))
                groups.update([own, *own.parents])
    return groups


@cache
def usable_cores(cgroup: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The cores that this process may run on, or fewer under the CPU quota of a container, a service or a job."""
    # joblib.cpu_count reads only the topmost quota.
    cores = os.process_cpu_count() or 1
    for group in _control_groups(membership):
        version_1 = [cgroup / "cpu" / group / name for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")]
        for files in ([cgroup / group / "cpu.max"], version_1):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join(file.read_text() for file in files).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def thread_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], threads: int | None
) -> list[Result]:
    """`map` on several threads, for functions that spend their time in ONNX Runtime."""
    workers = min(threads or usable_cores(), len(items))
    if workers <= 1:
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    # Our matrices are tiny, and BLAS would spin threads of its own on the same cores.
    with _thread_pools().limit(limits=1, user_api="blas"), ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))
