/* Counts of games and solutions, which pass 64 bits on the English board. */
#ifndef CORE_PEG_TABLE_TOTAL_H
#define CORE_PEG_TABLE_TOTAL_H

#include <stdbool.h>

#include "core/base/error.h"

typedef unsigned __int128 peg_total;

/* Returned by value, so that `peg_total_digits(n).text` can be an argument of printf. */
typedef struct {
    char text[52];
} peg_total_text;

peg_total_text peg_total_digits(peg_total total);  /* 568630 */
peg_total_text peg_total_grouped(peg_total total); /* 568,630 */

/* Adds `times` times `term` to `*sum`. Fails rather than wrap. */
cairn_status peg_total_add(peg_total *sum, peg_total term, unsigned times, cairn_error *error);

#endif
