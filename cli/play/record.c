#include "cli/play/record.h"

#include <stdio.h>

cairn_status play_print_record(const cli *call, buffer *record, cairn_status status) {
    if (record->size > 0 && !record->failed)
        printf("To go over what was played:\n%s", (const char *)record->data);
    buffer_free(record);
    return status == CAIRN_OK && *call->stop ? CAIRN_INTERRUPTED : status;
}
