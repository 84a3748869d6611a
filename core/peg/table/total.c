#include "core/peg/table/total.h"

static peg_total_text write_digits(peg_total total, bool grouped) {
    char backward[sizeof(peg_total_text)];
    int length = 0;
    do {
        if (grouped && length % 4 == 3)
            backward[length++] = ',';
        backward[length++] = (char)('0' + (int)(total % 10));
        total /= 10;
    } while (total);

    peg_total_text written = {{0}};
    for (int i = 0; i < length; i++)
        written.text[i] = backward[length - 1 - i];
    return written;
}

peg_total_text peg_total_digits(peg_total total) {
    return write_digits(total, false);
}

peg_total_text peg_total_grouped(peg_total total) {
    return write_digits(total, true);
}

cairn_status peg_total_add(peg_total *sum, peg_total term, unsigned times, cairn_error *error) {
    if (__builtin_mul_overflow(term, times, &term) || __builtin_add_overflow(*sum, term, sum))
        return FAIL(error, CAIRN_FAILED, "a count overflows: Cairn counts to 2^128 - 1");
    return CAIRN_OK;
}
