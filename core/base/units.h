/* Counts, sizes and times as people read them. */
#ifndef CORE_BASE_UNITS_H
#define CORE_BASE_UNITS_H

#include <stdint.h>

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

/* Returned by value, so that `units_size(n).text` can be an argument of printf. */
typedef struct {
    char text[32];
} units_text;

units_text units_size(uint64_t size);     /* 7.5 GiB */
units_text units_count(uint64_t count);   /* 1,251,677,700 */
units_text units_rounded(double count);   /* 1.25 G */
units_text units_seconds(double seconds); /* 12 ms, 3.4 s, 5 min 12 s, 2 h 5 min */

#endif
