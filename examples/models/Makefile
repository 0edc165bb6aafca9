# Rebuilds the shipped models in place, each with the ones before it. It needs an editable install with the extra train.
include ../common.mk

MODELS := $(EXAMPLES)../opinionkit/models
RELEASE_1_0 := be18135
ENCODERS := parser tagger pointer reader screen reasons

.PHONY: all vocabularies $(ENCODERS) sources side
.NOTPARALLEL:
all: vocabularies $(ENCODERS) sources side

vocabularies:
	op-train vocabularies --data $(DATA) $(MODELS)

$(ENCODERS):
	op-train $@ --data $(DATA) -o $(MODELS)/$@.onnx

sources:
	op-train part sources-train --data $(DATA) | op-parse > $(OUT)/sources.jsonl
	op-parse $(DATA)/news/polnear-train.jsonl.gz | op-pair > $(OUT)/articles.jsonl
	awk 'NR % 2' $(OUT)/articles.jsonl | op-train quick-pointer - $(OUT)/sources.jsonl -o $(MODELS)/quick-pointer.npz
	op-train participant $(OUT)/sources.jsonl -o $(MODELS)/participant.npz
	op-train sources $(OUT)/sources.jsonl -o $(MODELS)/sources.npz
	op-train speakers $(OUT)/articles.jsonl -o $(MODELS)/speakers.npz
	git show $(RELEASE_1_0):opinionkit/models/pointer.onnx > $(OUT)/old-pointer.onnx
	op-train pointer-map --old $(OUT)/old-pointer.onnx $(OUT)/sources.jsonl -o $(MODELS)/pointer-map.npz

side:
	op-train part side-tune --data $(DATA) | op-parse | op-pair | op-concede > $(OUT)/side.jsonl
	grep -E '"corpus":"(comparisons|written|arc)"' $(OUT)/side.jsonl | op-mine > $(OUT)/side.table
	op-train side --weights-only --model side-prior.json --associations $(OUT)/side.table $(OUT)/side.jsonl -o $(OUT)/side.json
	op-train joint --model $(OUT)/side.json $(DATA)/threads/4forums.jsonl.gz -o $(MODELS)/side.json
