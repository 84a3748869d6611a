/* Named text values, as a command line, a URL's query or a batch gives them. */
#ifndef CORE_BASE_PARAMS_H
#define CORE_BASE_PARAMS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/error.h"

enum {
    PARAMS_MAX = 40
};

/* Starts zeroed. Borrows its strings. Names have no dashes in front; a flag's value is "true". */
typedef struct {
    const char *prefix; /* put before a name in messages: "--" on the command line, or NULL */
    int count;
    struct {
        const char *name, *value;
    } items[PARAMS_MAX];
} params;

/* Refuses a name that is there already. */
cairn_status params_add(params *all, const char *name, const char *value, cairn_error *error);
/* NULL if it was not given. */
const char *params_get(const params *all, const char *name);
const char *params_prefix(const params *all);

/* Each of these leaves `*value` alone if the parameter was not given, so set the default first. */
cairn_status params_flag(const params *all, const char *name, bool *value, cairn_error *error);
cairn_status params_int(const params *all, const char *name, int low, int high, int *value,
                        cairn_error *error);
cairn_status params_u64(const params *all, const char *name, uint64_t low, uint64_t high,
                        uint64_t *value, cairn_error *error);
/* A list such as "1,2,4" of at most `capacity` numbers. */
cairn_status params_int_list(const params *all, const char *name, int low, int high, int *values,
                             int capacity, int *count, cairn_error *error);
/* The index of the value in `choices`, which ends with NULL. */
cairn_status params_choice(const params *all, const char *name, const char *const *choices,
                           int *value, cairn_error *error);
/* "512M" or "4GiB", in powers of 1024. Zero and bare numbers are refused. */
cairn_status params_size(const params *all, const char *name, uint64_t *value, cairn_error *error);
/* "100ms", "2s", "5m" or "1h". Zero and bare numbers are refused. */
cairn_status params_seconds(const params *all, const char *name, double *value, cairn_error *error);

#endif
