# What every experiment shares. Each step is a file, so `make -j2` is safe and a rerun does only what is missing.
SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:

ifndef DATA
$(error name the folder of corpora, as in: make DATA=/path/to/data. docs/data.md lists what it holds)
endif
OUT ?= out
EXAMPLES := $(dir $(lastword $(MAKEFILE_LIST)))
export PATH := $(abspath $(EXAMPLES)../.venv/bin):$(PATH)
$(shell mkdir -p $(OUT))

# Ends a recipe. The target appears only once it is whole, even if the machine loses power.
INTO = > $@.part && mv $@.part $@
TABLE = python $(EXAMPLES)table.py
