#include "cli/upkeep_progress.h"

static void show(void *context, const task_progress *progress) {
    progress_bar *bar = context;
    if (progress->done == 0)
        bar->counting = false; /* a new pass has a rate of its own */
    progress_show(bar, progress);
}

void upkeep_progress_begin(upkeep_progress *progress, const cli *call) {
    progress->bar = progress_begin(call);
    progress->watch = (upkeep_watch){.stop = call->stop, .show = show, .context = &progress->bar};
}
