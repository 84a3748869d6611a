/* Reporting failures: a status is returned, and its cause is left in the caller's cairn_error. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include "core/cairn.h"

/* Writes the message, which may quote `error`'s own. Control characters and invalid UTF-8 become
 * '?', so users' text is safe in a log or in JSON. `error` may be NULL. */
void error_format(cairn_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `return FAIL(error, CAIRN_BAD_INPUT, "pit %d is empty", pit);` */
#define FAIL(error, status, ...) (error_format((error), __VA_ARGS__), (status))
#define OUT_OF_MEMORY(error) FAIL((error), CAIRN_FAILED, "out of memory")

/* Returns from the calling function if `call` fails. For use where nothing needs releasing. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        cairn_status tried_ = (call);                                                              \
        if (tried_ != CAIRN_OK)                                                                    \
            return tried_;                                                                         \
    } while (0)

/* The status's `code` in JSON: "bad_input", "not_in_database" and so on. */
const char *error_code(cairn_status status);

#endif
