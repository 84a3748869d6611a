/* cmocka, with the headers that it needs first, and assertions on statuses. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/error.h"

/* cmocka's failures do not return, but its header does not tell the analyser. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Both expect a `cairn_error error` in scope. */
#define assert_ok(call) require((call) == CAIRN_OK, "%s: %s", #call, error.message)
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        require(strstr(error.message, (words)), "'%s' lacks '%s'", error.message, (words));        \
    } while (0)

#endif
