# A GitHub Actions job that fails when the pipeline does worse on your own labelled posts.
# Set the repository variable OPINIONKIT to what pip should install, such as git+URL@TAG.
name: stance
on: [push, pull_request]
jobs:
  accuracy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: pip install "${{ vars.OPINIONKIT }}"
      # Naming the shell turns on pipefail, so that a failure in any tool fails the job.
      - shell: bash
        run: op-parse posts.jsonl | op-pair | op-side | op-eval side --min accuracy=0.7
