/* Reading named values, and keeping users' text harmless in messages. */
#include "core/base/array.h"
#include "core/base/params.h"
#include "core/base/units.h"
#include "tests/support/check.h"

static params one(const char *value) {
    return (params){"--", 1, {{"x", value}}};
}

static void sizes_and_times_need_their_units(void **state) {
    (void)state;
    cairn_error error;
    uint64_t size = 0;
    double seconds = 0;
    params given = one("1.5gib");
    assert_ok(params_size(&given, "x", &size, &error));
    assert_int_equal(size, 3 * GIB / 2);
    given = one("250ms");
    assert_ok(params_seconds(&given, "x", &seconds, &error));
    assert_true(seconds == 0.25);
    const char *const bad[] = {"512", "", "M", "0M", "0s", "-1G", "-1s", "1e3s", "4 gigs"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        given = one(bad[i]);
        assert_fails(params_size(&given, "x", &size, &error), CAIRN_BAD_INPUT, "--x must be");
        assert_fails(params_seconds(&given, "x", &seconds, &error), CAIRN_BAD_INPUT, "--x must be");
    }
}

static void numbers_stay_in_their_range(void **state) {
    (void)state;
    cairn_error error;
    int value = 7, values[2], count = 0;
    params given = one("3,8");
    assert_ok(params_int(&given, "absent", 1, 8, &value, &error));
    assert_int_equal(value, 7);
    assert_ok(params_int_list(&given, "x", 1, 8, values, 2, &count, &error));
    assert_true(count == 2 && values[0] == 3 && values[1] == 8);
    const char *const bad[] = {"0", "9", "-1", "", "2x", "1,", "1,2,3", "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        given = one(bad[i]);
        assert_fails(params_int(&given, "x", 1, 8, &value, &error), CAIRN_BAD_INPUT, "1 to 8");
        assert_fails(params_int_list(&given, "x", 1, 8, values, 2, &count, &error), CAIRN_BAD_INPUT,
                     "1 to 8");
    }
}

static void messages_are_printable_utf8(void **state) {
    (void)state;
    cairn_error error;
    error_format(&error, "%s", "a\n\033[1m \xff \xc3\xa9 \xed\xa0\x80 \xe2\x97");
    assert_string_equal(error.message, "a?"
                                       "?[1m ? \xc3\xa9 ??? ??");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_and_times_need_their_units),
        cmocka_unit_test(numbers_stay_in_their_range),
        cmocka_unit_test(messages_are_printable_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
