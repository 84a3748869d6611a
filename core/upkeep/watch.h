/* How a long pass over a database shows its progress and learns that it should stop. */
#ifndef CORE_UPKEEP_WATCH_H
#define CORE_UPKEEP_WATCH_H

#include <stdatomic.h>

#include "core/base/error.h"
#include "core/wire/task.h"

/* A zeroed one shows nothing and never stops. */
typedef struct {
    const atomic_bool *stop;
    void (*show)(void *context, const task_progress *progress);
    void *context;
    task_progress progress;
} upkeep_watch;

/* Begins a pass over `total` of `unit`; `note` says what is done to them. */
void upkeep_begin(upkeep_watch *watch, const char *note, const char *unit, uint64_t total);

/* Counts work as done. CAIRN_INTERRUPTED if it is time to stop. By one thread at a time. */
cairn_status upkeep_advance(upkeep_watch *watch, uint64_t done, cairn_error *error);

#endif
