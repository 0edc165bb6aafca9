# make DATA=...             the 2009 paper's Tables 4 and 2, and the two ways to find concessions
# make DATA=... mining      what post length, the amount of web text and the pairs each cost OpPr+Disc
# make DATA=... default     the shipped reader, and what each kind of evidence adds
# make DATA=... large       --reader large
# make DATA=... peer        the large zero-shot model alone (needs PyTorch and transformers)
# make DATA=... threads     --joint on 4forums, each debate with weights from the others
# make DATA=... adaptation  op-train side with 30 and 400 labels
include ../common.mk

POSTS := $(DATA)/debates/dev.jsonl
PAPER_PAIRS := op-pair --method rules --lexicon $(DATA)/lexicons/subjclueslen1-HLTEMNLP05.tff
SYSTEMS := OpTopic OpPMI OpPr OpPr+Disc

.PHONY: paper
paper: $(OUT)/table4.md $(OUT)/table2.md $(OUT)/concessions.md
	@cat $^
mining default large peer threads adaptation: %: $(OUT)/%.md
	@cat $^

$(OUT)/posts.parsed: $(POSTS)
	op-parse $< $(INTO)
$(OUT)/%.parsed: $(DATA)/web/%.jsonl.gz
	op-parse $< $(INTO)
$(OUT)/%.paired: $(OUT)/%.parsed
	$(PAPER_PAIRS) $< $(INTO)

# Two debates have web text. The others mine their own posts, whose labels op-mine never reads.
$(OUT)/browsers.table: $(OUT)/browsers.paired
	op-mine --topic Firefox --topic 'Internet Explorer' $< $(INTO)
$(OUT)/religion.table: $(OUT)/religion.paired
	op-mine --topic Christianity --topic atheism $< $(INTO)
$(OUT)/posts.table: $(OUT)/posts.paired
	grep -Ev '"topics":\["(Firefox|Christianity)"' $< | op-mine $(INTO)
$(OUT)/all.table: $(OUT)/browsers.table $(OUT)/religion.table $(OUT)/posts.table
	op-mine --merge $^ $(INTO)

$(OUT)/OpTopic.sides: $(OUT)/posts.paired
	op-side --method topic $< $(INTO)
$(OUT)/OpPMI.sides: $(OUT)/posts.paired $(OUT)/all.table
	op-side --method pmi --associations $(word 2,$^) $< $(INTO)
$(OUT)/OpPr.sides: $(OUT)/posts.paired $(OUT)/all.table
	op-side --method prob --associations $(word 2,$^) $< $(INTO)
$(OUT)/OpPr+Disc.sides: $(OUT)/posts.paired $(OUT)/all.table
	op-concede --method paper $< | op-side --method prob --associations $(word 2,$^) $(INTO)

$(OUT)/%.json: $(OUT)/%.sides
	op-eval side $(if $(filter Op%,$*),--by debate) --json $< $(INTO)
$(OUT)/table4.md: $(SYSTEMS:%=$(OUT)/%.json)
	$(TABLE) accuracy,precision,recall,f1 $^ $(INTO)
$(OUT)/table2.md: $(OUT)/browsers.table
	python probabilities.py $< $(INTO)
$(OUT)/concessions.md: $(DATA)/concessions/gum-pdtb-dev.rels.gz
	python concessions.py $< $(INTO)

$(OUT)/%.tagged: $(OUT)/%.parsed
	op-pair $< $(INTO)
$(OUT)/mining.md: $(OUT)/posts.paired $(OUT)/browsers.paired $(OUT)/posts.tagged $(OUT)/browsers.tagged
	python mining.py $^ $(INTO)
$(OUT)/threads.md: $(DATA)/threads/4forums.jsonl.gz
	python threads.py $< $(INTO)
$(OUT)/adaptation.md:
	python adaptation.py $(DATA) $(INTO)

include default.mk
