#include "core/upkeep/watch.h"

#include <stdio.h>

void upkeep_begin(upkeep_watch *watch, const char *note, const char *unit, uint64_t total) {
    watch->progress = (task_progress){.total = total};
    snprintf(watch->progress.unit, sizeof watch->progress.unit, "%s", unit);
    snprintf(watch->progress.note, sizeof watch->progress.note, "%s", note);
    upkeep_advance(watch, 0, NULL);
}

cairn_status upkeep_advance(upkeep_watch *watch, uint64_t done, cairn_error *error) {
    watch->progress.done += done;
    if (watch->show)
        watch->show(watch->context, &watch->progress);
    if (watch->stop && *watch->stop)
        return FAIL(error, CAIRN_INTERRUPTED, "interrupted while %s", watch->progress.note);
    return CAIRN_OK;
}
