/* Copying a database as it is at one moment. */
#ifndef CORE_UPKEEP_COPY_H
#define CORE_UPKEEP_COPY_H

#include "core/upkeep/blocks.h"
#include "core/upkeep/watch.h"

/* Copies `source` to the folder `path`, checking every checksum on the way. What `path` held stays
 * whole unless this succeeds. Without `replace`, it may hold no database but one of `source`'s own
 * identity, or an empty one. */
cairn_status upkeep_copy(db *source, const char *path, bool replace, upkeep_watch *watch,
                         upkeep_size *size, cairn_error *error);

#endif
