# Rebuilds the shipped models in place, each with the ones before it. It needs an editable install with the extra train.
include ../common.mk

MODELS := $(EXAMPLES)../opinionkit/models
ENCODERS := parser tagger pointer reader reasons

.PHONY: all vocabularies $(ENCODERS) sources holders side
.NOTPARALLEL:
all: vocabularies $(ENCODERS) sources holders side

vocabularies:
	op-train vocabularies --data $(DATA) $(MODELS)

$(ENCODERS):
	op-train $@ --data $(DATA) -o $(MODELS)/$@.onnx

sources:
	op-train part sources-train --data $(DATA) | op-parse > $(OUT)/sources.jsonl
	op-train participant $(OUT)/sources.jsonl -o $(MODELS)/participant.npz
	op-train sources $(OUT)/sources.jsonl -o $(MODELS)/sources.npz

holders:
	op-parse $(DATA)/news/polnear-train.jsonl.gz | op-pair > $(OUT)/articles.jsonl
	op-train part sources-train --data $(DATA) | op-parse > $(OUT)/sources.jsonl
	awk 'NR % 2' $(OUT)/articles.jsonl | op-train quick-pointer - $(OUT)/sources.jsonl -o $(MODELS)/quick-pointer.npz
	op-train speakers $(OUT)/articles.jsonl -o $(MODELS)/speakers.npz

side:
	op-train part side-tune --data $(DATA) | op-parse | op-pair | op-concede > $(OUT)/side.jsonl
	grep -E '"corpus":"(comparisons|written|arc)"' $(OUT)/side.jsonl | op-mine > $(OUT)/side.table
	op-train side --weights-only --model side-prior.json --associations $(OUT)/side.table $(OUT)/side.jsonl -o $(OUT)/side.json
	op-train joint --model $(OUT)/side.json $(DATA)/threads/4forums.jsonl.gz -o $(MODELS)/side.json
