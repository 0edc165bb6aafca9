"""From the files that a corpus's authors publish to the records of the data folder."""
