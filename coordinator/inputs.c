#include "coordinator/inputs.h"

#include <stdlib.h>

#include "core/store/seal.h"

static cairn_status name_inputs(db_snapshot *snapshot, const task *running, const plan_job *asked,
                                Cairn__Job *message, Cairn__BlockRef *names, cairn_error *error) {
    for (size_t i = 0; i < asked->input_count; i++) {
        const char *key = asked->inputs[i].text;
        const wire_block *scratch = task_scratch(running, key);
        if (!scratch && !snapshot)
            continue;
        bytes sealed = scratch ? scratch->sealed : (bytes){0};
        cairn_status status = scratch ? CAIRN_OK : db_get_sealed(snapshot, key, &sealed, error);
        TRY(status == CAIRN_MISSING ? db_lost(key, error) : status);
        Cairn__BlockRef *name = message->inputs[message->n_inputs++] = &names[i];
        cairn__block_ref__init(name);
        name->key = (char *)key;
        name->scratch = scratch != NULL;
        name->stamp = seal_stamp(sealed);
        name->size = sealed.size;
    }
    return CAIRN_OK;
}

cairn_status inputs_list(db *database, const task *running, const plan_job *asked,
                         Cairn__Job *message, cairn_error *error) {
    if (asked->input_count == 0)
        return CAIRN_OK;
    /* The pointers that protobuf-c wants, then what they point to. */
    message->inputs = calloc(asked->input_count, sizeof(void *) + sizeof(Cairn__BlockRef));
    if (!message->inputs)
        return OUT_OF_MEMORY(error);
    Cairn__BlockRef *names = (void *)(message->inputs + asked->input_count);
    db_snapshot *snapshot = NULL;
    if (database)
        TRY(db_snapshot_open(database, &snapshot, error));
    cairn_status status = name_inputs(snapshot, running, asked, message, names, error);
    db_snapshot_close(snapshot);
    return status;
}

static cairn_status find_block(db *database, const task *running, const char *key,
                               wire_blocks *found, cairn_error *error) {
    wire_block *scratch = running ? task_scratch(running, key) : NULL;
    if (scratch)
        return wire_blocks_add(found, wire_block_share(scratch)) ? CAIRN_OK : OUT_OF_MEMORY(error);
    db_snapshot *snapshot;
    TRY(db_snapshot_open(database, &snapshot, error));
    bytes sealed;
    cairn_status status = db_get_sealed(snapshot, key, &sealed, error);
    if (status == CAIRN_OK && !wire_blocks_add(found, wire_block_copy(key, sealed)))
        status = OUT_OF_MEMORY(error);
    db_snapshot_close(snapshot);
    return status;
}

wire_parcel inputs_deliver(db *database, task *running, const Cairn__Fetch *fetch) {
    wire_blocks blocks = {0};
    cairn_error error;
    cairn_status status = find_block(database, running, fetch->key, &blocks, &error);
    Cairn__Failure failure = wire_failure(status, &error);
    Cairn__Delivery delivery = CAIRN__DELIVERY__INIT;
    delivery.request = fetch->request;
    delivery.failure = status == CAIRN_OK ? NULL : &failure;
    if (running && blocks.count > 0)
        task_count_sent(running, blocks.items[0]->sealed.size);
    return wire_pack(WIRE_ENVELOPE(DELIVERY, delivery, &delivery), &blocks);
}
