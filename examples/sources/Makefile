# make DATA=...          the 2016 paper's systems by 10-fold cross-validation, everything retrained in each fold
# make DATA=... default  the shipped models on folds 0 and 1, which they never saw
# make DATA=... articles the whole pipeline on PolNeAR's dev articles
# make DATA=... weights  why the learned rule weights invert the paper's order
include ../common.mk

FOLDS := 0 1 2 3 4 5 6 7 8 9
SYSTEMS := candidates typed pipeline joint typed-plain joint-plain joint-equal auto-joint
EQUAL_WEIGHTS := $(EXAMPLES)../opinionkit/sources/joint.psl
METRICS := overlap_precision,overlap_recall,overlap_f1,exact_f1,writer_f1,phrase_overlap_f1

.PHONY: paper default articles weights
paper: $(OUT)/paper.md
	@cat $^
default: $(OUT)/default.md
	@cat $^
articles:
	op-parse $(DATA)/news/polnear-dev.jsonl.gz | op-pair | op-sources | op-eval speakers
weights:
	op-train part sources-train --data $(DATA) | op-parse | python $(EXAMPLES)sources/rule_weights.py

$(OUT)/mpqa.jsonl:
	op-import --from mpqa $(DATA)/mpqa | grep -v '"fold":"dev"' | op-parse $(INTO)
$(OUT)/%.test: $(OUT)/mpqa.jsonl
	grep '"fold":$*,' $< $(INTO)
$(OUT)/%.participant: $(OUT)/mpqa.jsonl
	grep -v '"fold":$*,' $< | op-train participant --paper-only -o $@
$(OUT)/%.sources: $(OUT)/mpqa.jsonl $(OUT)/%.participant
	grep -v '"fold":$*,' $< | op-train sources --paper-only --classifier $(word 2,$^) -o $@

# $(call folds,CLASSIFIER,OPTIONS) runs op-sources on each fold with that fold's models.
folds = for fold in $(FOLDS); do \
    op-classify-participant --method $(1) --model $(OUT)/$$fold.participant $(OUT)/$$fold.test | \
    op-sources --model $(OUT)/$$fold.sources --classifier $(OUT)/$$fold.participant $(2); \
  done
MODELS := $(FOLDS:%=$(OUT)/%.test) $(FOLDS:%=$(OUT)/%.sources)

$(OUT)/joint-equal.jsonl: $(MODELS)
	$(call folds,urae,--method joint --rules $(EQUAL_WEIGHTS)) $(INTO)
$(OUT)/typed-plain.jsonl $(OUT)/joint-plain.jsonl: $(OUT)/%-plain.jsonl: $(MODELS)
	$(call folds,urae-plain,--method $*) $(INTO)
$(patsubst %,$(OUT)/%.jsonl,candidates typed pipeline joint auto-joint): $(OUT)/%.jsonl: $(MODELS)
	$(call folds,urae,--method $*) $(INTO)

# As in the paper, Auto+Joint is scored on the expressions that it finds. The others are tested against Joint.
$(OUT)/auto-joint.json: $(OUT)/auto-joint.jsonl
	op-eval sources --json --found-only $< $(INTO)
$(OUT)/%.json: $(OUT)/%.jsonl $(OUT)/joint.jsonl
	op-eval sources --json --against $(OUT)/joint.jsonl $< $(INTO)
$(OUT)/paper.md: $(SYSTEMS:%=$(OUT)/%.json)
	$(TABLE) $(METRICS) $^ $(INTO)

$(OUT)/neural.score: $(OUT)/0.test $(OUT)/1.test
	op-sources $^ | op-eval sources --json $(INTO)
$(OUT)/joint-%.score: $(OUT)/0.test $(OUT)/1.test
	op-classify-participant --method $* $^ | op-sources --method joint | op-eval sources --json $(INTO)
$(OUT)/default.md: $(OUT)/neural.score $(OUT)/joint-encoder.score $(OUT)/joint-urae.score
	$(TABLE) $(METRICS) $^ $(INTO)
