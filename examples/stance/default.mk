# The default pipeline on the debates and on the comparisons whose pairs of topics were left out of training.
$(OUT)/debates.tagged: $(OUT)/posts.parsed
	op-pair $< $(INTO)
$(OUT)/comparisons.tagged:
	op-train part comparisons-test --data $(DATA) | op-parse | op-pair $(INTO)
$(OUT)/preferences.tagged: $(OUT)/comparisons.tagged
	grep -v '"gold":{"side":null}' $< $(INTO)

$(OUT)/%-unforced.sides: $(OUT)/%.tagged
	op-side $< $(INTO)
$(OUT)/%-default.sides: $(OUT)/%.tagged
	op-side --force $< $(INTO)
$(OUT)/%-concede.sides: $(OUT)/%.tagged
	op-concede $< | op-side --force $(INTO)
$(OUT)/%-sources.sides: $(OUT)/%.tagged
	op-concede $< | op-sources | op-side --force $(INTO)
$(OUT)/debates-associations.sides: $(OUT)/debates.tagged $(OUT)/all.table
	op-side --force --associations $(word 2,$^) $< $(INTO)
$(OUT)/%-reader.sides: $(OUT)/%-default.sides
	python recount.py reader < $< $(INTO)
$(OUT)/%-opinions.sides: $(OUT)/%-default.sides
	python recount.py opinion reference aspect < $< $(INTO)
$(OUT)/%-opinions+concede.sides: $(OUT)/%-concede.sides
	python recount.py opinion reference aspect < $< $(INTO)
$(OUT)/%-opinions+sources.sides: $(OUT)/%-sources.sides
	python recount.py opinion reference aspect < $< $(INTO)
$(OUT)/%-bart.sides: $(OUT)/%.tagged
	python zero_shot.py facebook/bart-large-mnli < $< $(INTO)
$(OUT)/%-deberta.sides: $(OUT)/%.tagged
	python zero_shot.py cross-encoder/nli-deberta-v3-xsmall < $< $(INTO)

# Each is tested against the default on the same records.
$(OUT)/debates-%.score: $(OUT)/debates-%.sides $(OUT)/debates-default.sides
	op-eval side --json --against $(OUT)/debates-default.sides $< $(INTO)
$(OUT)/preferences-%.score: $(OUT)/preferences-%.sides $(OUT)/preferences-default.sides
	op-eval side --json --against $(OUT)/preferences-default.sides $< $(INTO)

both = $(foreach set,debates preferences,$(1:%=$(OUT)/$(set)-%.score))
$(OUT)/default.md: $(OUT)/debates-default.json $(OUT)/debates-unforced.json $(OUT)/comparisons-unforced.json
	{ $(TABLE) accuracy,coverage,calibration_error $(wordlist 1,2,$^); \
	  $(TABLE) accuracy,recall,neither_recall,calibration_error $(word 3,$^); } $(INTO)
$(OUT)/evidence.md: $(call both,opinions opinions+concede opinions+sources reader default concede sources) \
  $(OUT)/debates-associations.score
	$(TABLE) accuracy,precision,calibration_error $^ $(INTO)
$(OUT)/peers.md: $(call both,default bart deberta)
	$(TABLE) accuracy $^ $(INTO)
