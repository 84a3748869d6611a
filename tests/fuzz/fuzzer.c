/* libFuzzer's way in. CAIRN_FUZZ_TARGET names the target. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_target_named(getenv("CAIRN_FUZZ_TARGET"))((bytes){data, size});
    return 0;
}
