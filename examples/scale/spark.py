"""Decide and mine a corpus with Apache Spark. Every worker needs opinionkit on its PATH.

usage: spark-submit [--master URL] spark.py POSTS.jsonl OUTPUT_FOLDER [PARTITIONS]

`sides/part-*`, in order of name, hold the records in input order. `op-mine --merge tables/part-*` gives the table.
"""

import os
import sys

from pyspark import SparkContext

posts, output, partitions = sys.argv[1], sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else None
with SparkContext(appName="opinionkit") as spark:

    def piped(lines, command):
        # Without checkCode, Spark would take a failed tool's partial output for the whole.
        return lines.pipe(f"bash -o pipefail -c '{command}'", {"PATH": os.environ["PATH"]}, checkCode=True)

    paired = piped(spark.textFile(posts, partitions), "op-parse --threads 1 | op-pair --threads 1").cache()
    piped(paired, "op-side --threads 1").saveAsTextFile(f"{output}/sides")
    piped(paired, "op-mine").saveAsTextFile(f"{output}/tables")
