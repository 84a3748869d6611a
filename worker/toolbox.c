#include "worker/toolbox.h"

#define DECLARE(name) extern const runner_type name##_runner;
#define LIST(name) &name##_runner,
EACH_RUNNER(DECLARE)
static const runner_type *const types[] = {EACH_RUNNER(LIST)};

cairn_status toolbox_run(toolbox *self, job *work, cairn_error *error) {
    size_t i = 0;
    while (i < RUNNER_COUNT && strcmp(types[i]->name, job_order(work)->runner) != 0)
        i++;
    if (i == RUNNER_COUNT)
        return FAIL(error, CAIRN_FAILED,
                    "a worker has no runner '%.40s'; use one release everywhere",
                    job_order(work)->runner);
    cairn_status status = CAIRN_OK;
    pthread_mutex_lock(&self->opening);
    if (!self->runners[i].open && types[i]->open)
        status = types[i]->open(self->host, &self->runners[i].state, error);
    self->runners[i].open = status == CAIRN_OK;
    pthread_mutex_unlock(&self->opening);
    return status == CAIRN_OK ? types[i]->run(self->runners[i].state, work, error) : status;
}

void toolbox_close(toolbox *self) {
    for (size_t i = 0; i < RUNNER_COUNT; i++)
        if (self->runners[i].open && types[i]->close)
            types[i]->close(self->runners[i].state);
    memset(self->runners, 0, sizeof self->runners);
}
