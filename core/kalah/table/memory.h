/* A table computed in memory by the kernel alone, with no scheduler and no database: how the
 * kernel is tested and timed on its own. */
#ifndef CORE_KALAH_TABLE_MEMORY_H
#define CORE_KALAH_TABLE_MEMORY_H

#include "core/kalah/table/kernel.h"

typedef struct {
    kalah_layout layout;
    bytes *tiles;  /* payloads, by tile number */
    uint8_t *room; /* that they lie in */
    size_t room_size;
    kalah_summary summary;
} kalah_memory_table;

/* Also touches the memory that it should need, so that computing it times the kernel and not the
 * system's page faults. Free it whether or not this succeeds. */
cairn_status kalah_memory_table_init(kalah_memory_table *table, const kalah_rules *rules,
                                     int stones, int band_rows, cairn_error *error);
cairn_status kalah_memory_table_compute(kalah_memory_table *table, int threads, bool avx2,
                                        cairn_error *error);
void kalah_memory_table_free(kalah_memory_table *table);

#endif
