# make fuzz   runs each target in tests/fuzz/targets under libFuzzer, ASan and UBSan, for FUZZ_SECONDS.
#             FUZZ_TARGETS="frames records" narrows it. docs/fuzzing.md says what to do with a finding.

FUZZ_SECONDS ?= 30
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,tests/fuzz/fuzz.c tests/fuzz/lookups.c \
    $(wildcard tests/fuzz/targets/*.c))

$(BUILD)/tests/fuzz/fuzzer: FUZZ_ENGINE := -fsanitize=fuzzer
$(BUILD)/tests/fuzz/fuzzer $(BUILD)/tests/fuzz/replay: $(BUILD)/%: $(BUILD)/obj/%.o $(FUZZ_OBJECTS) \
    $(ARCHIVE)
	$(call say,LINK) $(CC) $(ALL_CFLAGS) $(FUZZ_ENGINE) $(ALL_LDFLAGS) $^ $(LIBS) -o $@

# The ordinary tests replay every seed and past finding.
test-programs e2e-tests: $(BUILD)/tests/fuzz/replay

.PHONY: fuzz fuzz-all
fuzz:
	@$(PACKAGES) install $(BUILD_PACKAGES) clang:clang libclang-rt-dev libomp-dev
	+@$(SUBMAKE) --keep-going BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined \
	    CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' fuzz-all

fuzz-all: $(FUZZ_TARGETS:%=fuzz-run-%)

fuzz-run-%: $(BUILD)/tests/fuzz/fuzzer always
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/findings $(BUILD)/tmp
	@CAIRN_FUZZ_TARGET=$* TMPDIR=$(BUILD)/tmp UBSAN_OPTIONS=print_stacktrace=1 $< \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=10 -len_control=10 -dict=tests/fuzz/words.dict \
	    -artifact_prefix=$(BUILD)/findings/$*- $(BUILD)/corpus/$* tests/fuzz/cases/$* \
	    > $(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
