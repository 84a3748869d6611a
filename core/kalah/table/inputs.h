/* Which tiles a job reads: the edges of a table's job graph. */
#ifndef CORE_KALAH_TABLE_INPUTS_H
#define CORE_KALAH_TABLE_INPUTS_H

#include "core/kalah/table/layout.h"

typedef ARRAY(kalah_tile_id) kalah_tile_list;

/* Remembers what it has worked out about each band, so that a job costs microseconds. */
typedef struct kalah_inputs kalah_inputs;

/* `layout` must outlive it. NULL if out of memory. */
kalah_inputs *kalah_inputs_new(const kalah_layout *layout);
void kalah_inputs_free(kalah_inputs *inputs);

/* Exactly the tiles that the kernel reads for `job`, each once. The list is valid until the next
 * call, and NULL if memory ran out. */
const kalah_tile_list *kalah_inputs_of(kalah_inputs *inputs, kalah_tile_id job);

#endif
