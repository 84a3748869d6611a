/* A table computed in memory by the kernel alone, with no scheduler and no database: how the
 * kernel is tested and timed on its own. */
#ifndef CORE_KALAH_TABLE_MEMORY_H
#define CORE_KALAH_TABLE_MEMORY_H

#include "core/kalah/table/kernel.h"

typedef struct {
    kalah_layout layout;
    buffer *tiles; /* payloads, by tile number */
    kalah_summary summary;
} kalah_memory_table;

/* Fills in a table that is zeroed but for its layout. */
cairn_status kalah_memory_table_compute(kalah_memory_table *table, int threads, bool avx2,
                                        cairn_error *error);
/* Frees the layout too. */
void kalah_memory_table_free(kalah_memory_table *table);

#endif
