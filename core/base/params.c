#include "core/base/params.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"

cairn_status params_add(params *all, const char *name, const char *value, cairn_error *error) {
    if (params_get(all, name))
        return FAIL(error, CAIRN_BAD_INPUT, "%s%.40s is given twice", params_prefix(all), name);
    if (all->count == PARAMS_MAX)
        return FAIL(error, CAIRN_BAD_INPUT, "there are more than %d parameters", PARAMS_MAX);
    all->items[all->count].name = name;
    all->items[all->count++].value = value;
    return CAIRN_OK;
}

const char *params_get(const params *all, const char *name) {
    for (int i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, name) == 0)
            return all->items[i].value;
    return NULL;
}

const char *params_prefix(const params *all) {
    return all->prefix ? all->prefix : "";
}

static cairn_status refuse(const params *all, const char *name, const char *expected,
                           cairn_error *error) {
    return FAIL(error, CAIRN_BAD_INPUT, "%s%s must be %s, not '%.60s'", params_prefix(all), name,
                expected, params_get(all, name));
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Reads the digits at `*text` and moves past them. */
static bool read_whole(const char **text, uint64_t low, uint64_t high, uint64_t *value) {
    const char *start = *text;
    for (*value = 0; is_digit(**text); ++*text)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **text - '0', value))
            return false;
    return *text > start && *value >= low && *value <= high;
}

cairn_status params_u64(const params *all, const char *name, uint64_t low, uint64_t high,
                        uint64_t *value, cairn_error *error) {
    const char *text = params_get(all, name);
    if (!text || (read_whole(&text, low, high, value) && *text == '\0'))
        return CAIRN_OK;
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %" PRIu64 " to %" PRIu64, low, high);
    return refuse(all, name, expected, error);
}

cairn_status params_int(const params *all, const char *name, int low, int high, int *value,
                        cairn_error *error) {
    if (!params_get(all, name))
        return CAIRN_OK;
    uint64_t wide = 0;
    TRY(params_u64(all, name, (uint64_t)low, (uint64_t)high, &wide, error));
    *value = (int)wide;
    return CAIRN_OK;
}

cairn_status params_int_list(const params *all, const char *name, int low, int high, int *values,
                             int capacity, int *count, cairn_error *error) {
    const char *text = params_get(all, name);
    if (!text)
        return CAIRN_OK;
    uint64_t value;
    for (*count = 0; *count < capacity && read_whole(&text, low, high, &value); text++) {
        values[(*count)++] = (int)value;
        if (*text == '\0')
            return CAIRN_OK;
        if (*text != ',')
            break;
    }
    char expected[100];
    snprintf(expected, sizeof expected, "up to %d whole numbers from %d to %d, with commas between",
             capacity, low, high);
    return refuse(all, name, expected, error);
}

cairn_status params_choice(const params *all, const char *name, const char *const *choices,
                           int *value, cairn_error *error) {
    const char *text = params_get(all, name);
    if (!text)
        return CAIRN_OK;
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return CAIRN_OK;
        }
    }
    char expected[300] = "";
    for (int i = 0; choices[i]; i++) {
        size_t used = strlen(expected);
        const char *joint = choices[i + 1] ? ", " : " or ";
        snprintf(expected + used, sizeof expected - used, "%s%s", i > 0 ? joint : "", choices[i]);
    }
    return refuse(all, name, expected, error);
}

cairn_status params_flag(const params *all, const char *name, bool *value, cairn_error *error) {
    static const char *const words[] = {"true", "false", "1", "0", NULL};
    int word = !*value;
    TRY(params_choice(all, name, words, &word, error));
    *value = word % 2 == 0;
    return CAIRN_OK;
}

/* Reads a decimal such as "1.5", whatever the locale. Returns the unit that follows it. */
static const char *read_quantity(const char *text, double *value) {
    for (*value = 0; is_digit(*text); text++)
        *value = *value * 10 + (*text - '0');
    if (*text == '.') {
        double place = 1;
        for (text++; is_digit(*text); text++) {
            place /= 10;
            *value += place * (*text - '0');
        }
    }
    return text + strspn(text, " ");
}

cairn_status params_size(const params *all, const char *name, uint64_t *value, cairn_error *error) {
    static const char *const units[][3] = {{"B", "B", "B"},
                                           {"K", "KB", "KiB"},
                                           {"M", "MB", "MiB"},
                                           {"G", "GB", "GiB"},
                                           {"T", "TB", "TiB"}};
    const char *text = params_get(all, name);
    if (!text)
        return CAIRN_OK;
    double number;
    const char *unit = read_quantity(text, &number);
    for (size_t i = 0; i < COUNT_OF(units) * 3; i++) {
        double size = number * (double)((uint64_t)1 << 10 * (i / 3));
        if (strcasecmp(unit, units[i / 3][i % 3]) == 0 && size >= 1 && size < 0x1p60) {
            *value = (uint64_t)size;
            return CAIRN_OK;
        }
    }
    return refuse(all, name, "a size above zero with its unit, such as 512M or 4GiB", error);
}

cairn_status params_seconds(const params *all, const char *name, double *value,
                            cairn_error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const char *text = params_get(all, name);
    if (!text)
        return CAIRN_OK;
    double number;
    const char *unit = read_quantity(text, &number);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double seconds = number * units[i].seconds;
        if (strcasecmp(unit, units[i].name) == 0 && seconds > 0 && seconds < 1e9) {
            *value = seconds;
            return CAIRN_OK;
        }
    }
    return refuse(all, name, "a time above zero with its unit, such as 100ms, 2s, 5m or 1h", error);
}
