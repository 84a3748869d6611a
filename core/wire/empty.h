/* The task whose jobs compute nothing, for measuring a cluster itself. Its spec is an EmptyTask. */
#ifndef CORE_WIRE_EMPTY_H
#define CORE_WIRE_EMPTY_H

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "schema/cluster.pb-c.h"

#define EMPTY_PLAN "empty"
#define EMPTY_BLOCK_KEY "empty/block"

enum {
    EMPTY_MAX_BLOCK = 16 << 20
};

typedef struct {
    uint64_t jobs;
    uint32_t block_bytes;
} empty_task;

static inline cairn_status empty_task_read(bytes spec, empty_task *asked, cairn_error *error) {
    Cairn__EmptyTask *message = cairn__empty_task__unpack(NULL, spec.size, spec.data);
    if (!message)
        return FAIL(error, CAIRN_BAD_INPUT, "the task is not an EmptyTask");
    *asked = (empty_task){message->jobs, message->block_bytes};
    cairn__empty_task__free_unpacked(message, NULL);
    if (asked->block_bytes > EMPTY_MAX_BLOCK)
        return FAIL(error, CAIRN_BAD_INPUT, "an empty job's block has at most %d bytes",
                    EMPTY_MAX_BLOCK);
    return CAIRN_OK;
}

#endif
