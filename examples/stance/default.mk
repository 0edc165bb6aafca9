# The reader on posts whose topics were left out of its training.
SIDED := debates motions preferences
MIXED := comparisons vast tweets
SIDE_default := op-side
SIDE_large := op-side --reader large
CARS := $(DATA)/web/cars.jsonl.gz

$(OUT)/debates.posts: $(POSTS)
	cat $< $(INTO)
$(OUT)/motions.posts: $(DATA)/debates/motions.jsonl
	cat $< $(INTO)
$(MIXED:%=$(OUT)/%.posts): $(OUT)/%.posts:
	op-train part $*-test --data $(DATA) $(INTO)
$(OUT)/preferences.posts: $(OUT)/comparisons.posts
	grep -v '"gold":{"side":null}' $< $(INTO)
# The right answer for all of these is no side. The screen learned from the first 1,800 posts.
$(OUT)/other-cars.posts: $(CARS)
	gzip -dc $< | tail -n +1801 | grep -Eiv 'accord|honda|camry|toyota' \
	  | sed 's/^{/{"gold":{"side":null},"topics":[["Accord","Honda"],["Camry","Toyota"]],/' $(INTO)
$(OUT)/editors.posts: $(CARS)
	gzip -dc $< | tail -n +1801 | sed 's/^{/{"gold":{"side":null},"topics":["Emacs","Vim"],/' $(INTO)

define reader
$(OUT)/%-$(1).sides: $(OUT)/%.posts
	$(SIDE_$(1)) $$< $$(INTO)
$(OUT)/%-$(1)-forced.sides: $(OUT)/%.posts
	$(SIDE_$(1)) --force $$< $$(INTO)
$(OUT)/$(1)-scores.md: $(SIDED:%=$(OUT)/%-$(1)-forced.json) \
  $(patsubst %,$(OUT)/%-$(1).json,debates motions $(MIXED) other-cars editors)
	$(TABLE) accuracy,macro_f1,for_against_f1,coverage,calibration_error $$^ $$(INTO)
endef
$(foreach name,default large,$(eval $(call reader,$(name))))

# What the earlier stages add to the reader. Each is tested against the reader alone.
$(OUT)/%-posts.tagged: $(OUT)/%.posts
	op-parse $< | op-pair $(INTO)
$(OUT)/%-pair.sides: $(OUT)/%-posts.tagged
	op-side --force $< $(INTO)
$(OUT)/%-sources.sides: $(OUT)/%-posts.tagged
	op-concede $< | op-sources | op-side --force $(INTO)
$(OUT)/%-associations.sides: $(OUT)/%-posts.tagged $(OUT)/%-posts.mined
	op-side --force --associations $(word 2,$^) $< $(INTO)
$(OUT)/debates-posts.mined: $(OUT)/debates-posts.tagged $(OUT)/browsers.tagged
	op-mine --merge <(op-mine $<) <(op-mine --topic Firefox --topic 'Internet Explorer' $(word 2,$^)) $(INTO)
$(OUT)/preferences-posts.mined: $(OUT)/comparisons-posts.tagged
	op-mine $< $(INTO)
$(OUT)/%.score: $(OUT)/%.sides $(SIDED:%=$(OUT)/%-default-forced.sides)
	op-eval side --json --against $(OUT)/$(firstword $(subst -, ,$*))-default-forced.sides $< $(INTO)
$(OUT)/stages.md: $(foreach set,debates preferences,$(patsubst %,$(OUT)/$(set)-%.score,pair sources associations)) \
  $(OUT)/motions-pair.score
	$(TABLE) accuracy $^ $(INTO)
$(OUT)/evidence.md: $(OUT)/debates.posts $(OUT)/motions.posts
	python evidence.py $^ $(INTO)

$(OUT)/default.md: $(OUT)/default-scores.md $(OUT)/stages.md $(OUT)/evidence.md
	cat $^ $(INTO)
$(OUT)/large.md: $(OUT)/large-scores.md
	cat $^ $(INTO)

# The peer is slow, so it reads every third post of the two large sets. Its best threshold for "neither" is chosen on them.
PEER := python zero_shot.py MoritzLaurer/deberta-v3-large-zeroshot-v2.0
$(SIDED:%=$(OUT)/%-peer.sides): $(OUT)/%-peer.sides: $(OUT)/%.posts
	$(PEER) < $< $(INTO)
$(OUT)/%-peer.forced: $(OUT)/%.posts
	awk 'NR % 3 == 0' $< | $(PEER) $(INTO)
$(OUT)/vast-peer.sides $(OUT)/tweets-peer.sides: $(OUT)/%-peer.sides: $(OUT)/%-peer.forced
	python threshold.py $(if $(filter vast,$*),macro_f1,for_against_f1) < $< $(INTO)
$(OUT)/peer.md: $(patsubst %,$(OUT)/%-peer.json,$(SIDED) vast tweets)
	$(TABLE) accuracy,macro_f1,for_against_f1 $^ $(INTO)
