/* Showing the progress of verify, merge and copy, each of which makes several passes. */
#ifndef CLI_UPKEEP_PROGRESS_H
#define CLI_UPKEEP_PROGRESS_H

#include "cli/progress.h"
#include "core/upkeep/watch.h"

/* Must not move once begun. Call progress_clear on `bar` before printing. */
typedef struct {
    upkeep_watch watch;
    progress_bar bar;
} upkeep_progress;

void upkeep_progress_begin(upkeep_progress *progress, const cli *call);

#endif
