/* The book's records, the ledger, and the messages of a solve. */
#include "core/kalah/search/messages.h"
#include "tests/support/check.h"
#include "tests/support/kalah_oracle.h"

static void a_record_reads_back_as_it_was_written(void **state) {
    (void)state;
    cairn_error error;
    uint64_t random = 1;
    assert_string_equal(kalah_book_key(&(kalah_rules){.pits = 2}, (kalah_position){0x0c01, 3}).text,
                        "kalah/book-2-standard-either/1,12/3,0");
    for (int set = 0; set < KALAH_RULE_SETS; set++) {
        kalah_rules rules = kalah_rule_set(set);
        kalah_position position = oracle_position(&rules, KALAH_MAX_STONES, &random);
        kalah_bounds bounds = {set, 2 * set};
        buffer payload = {0};
        kalah_book_encode(bounds, &payload);
        kalah_book_record read;
        assert_ok(kalah_book_decode(kalah_book_key(&rules, position).text, buffer_bytes(&payload),
                                    &read, &error));
        assert_true(kalah_rules_equal(&read.rules, &rules));
        assert_true(kalah_same_position(read.position, position));
        assert_true(kalah_bounds_equal(read.bounds, bounds));
        buffer_free(&payload);
    }
}

static void odd_keys_and_impossible_bounds_are_damage(void **state) {
    (void)state;
    cairn_error error;
    kalah_book_record read;
    const char *const keys[] = {"kalah/book-",
                                "kalah/book-9-standard-either/1/1",
                                "kalah/book-1-usual-either/1/1",
                                "kalah/book-1-standard-either",
                                "kalah/book-1-standard-either/1",
                                "kalah/book-1-standard-either/01/1",
                                "kalah/book-1-standard-either/257/1",
                                "kalah/book-1-standard-either/101/100",
                                "kalah/book-1-standard-either/1/1/1"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_fails(kalah_book_decode(keys[i], (bytes){0}, &read, &error), CAIRN_DAMAGED,
                     "names no Kalah position");
    const kalah_bounds impossible[] = {{2, 1}, {0, 3}};
    for (size_t i = 0; i < COUNT_OF(impossible); i++) {
        buffer payload = {0};
        kalah_book_encode(impossible[i], &payload);
        assert_fails(kalah_book_decode("kalah/book-1-standard-either/1/1", buffer_bytes(&payload),
                                       &read, &error),
                     CAIRN_DAMAGED, "impossible");
        buffer_free(&payload);
    }
}

static void the_ledger_narrows_refuses_conflicts_and_keeps_what_is_in_use(void **state) {
    (void)state;
    cairn_error error;
    uint64_t random = 2;
    kalah_ledger ledger = {.rules = KALAH_DEFAULT_RULES};
    kalah_position used = oracle_position(&ledger.rules, 30, &random);
    assert_ok(kalah_ledger_learn(&ledger, (kalah_fact){used, {10, 30}}, &error));
    assert_ok(kalah_ledger_learn(&ledger, (kalah_fact){used, {0, 12}}, &error));
    assert_fails(kalah_ledger_learn(&ledger, (kalah_fact){used, {13, 30}}, &error), CAIRN_DAMAGED,
                 "conflict");
    for (int i = 0; i < 200000; i++) {
        kalah_bounds bounds;
        kalah_position other = i % 1000 ? oracle_position(&ledger.rules, 24, &random) : used;
        assert_ok(kalah_ledger_bounds(&ledger, other, &bounds, &error));
        assert_true(
            kalah_bounds_equal(bounds, i % 1000 ? (kalah_bounds){0, 24} : (kalah_bounds){10, 12}));
    }
    assert_true(ledger.recent.count + ledger.earlier.count < 150000);
    kalah_ledger_free(&ledger);
}

static void messages_with_impossible_positions_are_refused(void **state) {
    (void)state;
    cairn_error error;
    const kalah_test tests[] = {
        {{0x0101, 1}, 1},  {{0x010101, 1}, 1}, {{0xffff, 0x02}, 1}, {{0x0101, 1}, 4},
        {{0x0101, 1}, -1}, {{0x0101, 1}, 0},   {{0x0101, 0}, 1},
    };
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        kalah_search_job job = {.rules = {.pits = 2}, .test = tests[i]};
        buffer spec = {0};
        kalah_search_job_write(&job, &spec);
        assert_int_equal(kalah_search_job_read(buffer_bytes(&spec), &job, &error),
                         i == 0 ? CAIRN_OK : CAIRN_BAD_INPUT);
        buffer_free(&spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_reads_back_as_it_was_written),
        cmocka_unit_test(odd_keys_and_impossible_bounds_are_damage),
        cmocka_unit_test(the_ledger_narrows_refuses_conflicts_and_keeps_what_is_in_use),
        cmocka_unit_test(messages_with_impossible_positions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
