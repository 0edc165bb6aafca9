"""The methods of each stage, the default first. They stand apart so that `--help` need not import the stages."""

PARSERS = ("bundled", "stanza")
PAIR_METHODS = ("learned", "rules")
CONCEDE_METHODS = ("syntax", "paper")
PARTICIPANT_METHODS = ("encoder", "urae", "urae-plain")
SOURCE_METHODS = ("neural", "joint", "auto-joint", "candidates", "typed", "pipeline")
SIDE_METHODS = ("combined", "topic", "pmi", "prob")
WORKBOOK_FORMATS = ("xlsx", "xls", "ods")
IMPORT_FORMATS = ("csv", "tsv", *WORKBOOK_FORMATS, "json", "jsonl", "text", "conllu", "mpqa")
TEXT_UNITS = ("line", "paragraph", "file")
MINING_WINDOW = 5
JOINT_SECONDS = 45.0
LARGE_READER = "large"
TRAINING_PARTS = ("sources-train", "sources-test", "side-tune", "comparisons-test", "vast-test", "tweets-test")
PUBLISHED_CORPORA = tuple(
    "debates motions vast ibm-arguments ibm-claims perspectrum iam tweets compsent kpa mt-csd triplets mams newsmtsc "
    "polnear".split()
)
PERIODS = ("day", "week", "month", "year")
DATE_ORDERS = ("dmy", "mdy")
SAMPLE_SIZE = 150
