#include "worker/fetcher.h"

#include <stdlib.h>

#include "core/store/db.h"

struct fetch {
    uint64_t request, stamp;
    int users;
    bool arrived;
    wire_block *block;
    cairn_status status;
    cairn_error error;
    db_key key;
};

static fetch *find_shared(const fetcher *self, const char *key, uint64_t stamp) {
    for (size_t i = 0; stamp && i < self->fetches.count; i++) {
        fetch *other = self->fetches.items[i];
        if (other->stamp == stamp && strcmp(other->key.text, key) == 0)
            return other;
    }
    return NULL;
}

static fetch *request(fetcher *self, const char *key, uint64_t stamp) {
    fetch *wanted = malloc(sizeof *wanted);
    if (!wanted || !ARRAY_PUSH(&self->fetches, wanted)) {
        free(wanted);
        return NULL;
    }
    *wanted = (fetch){.request = ++self->last_request, .stamp = stamp, .key = db_key_of("%s", key)};
    Cairn__Fetch message = CAIRN__FETCH__INIT;
    message.request = wanted->request;
    message.key = wanted->key.text;
    outbox_post(self->requests, WIRE_ENVELOPE(FETCH, fetch, &message), NULL);
    return wanted;
}

fetch *fetcher_ask(fetcher *self, const char *key, uint64_t stamp) {
    pthread_mutex_lock(&self->lock);
    fetch *wanted = find_shared(self, key, stamp);
    if (wanted || (wanted = request(self, key, stamp)))
        wanted->users++;
    pthread_mutex_unlock(&self->lock);
    return wanted;
}

cairn_status fetcher_wait(fetcher *self, fetch *wanted, const atomic_bool *cancelled, bytes *sealed,
                          cairn_error *error) {
    pthread_mutex_lock(&self->lock);
    while (!wanted->arrived && !*cancelled)
        pthread_cond_wait(&self->changed, &self->lock);
    bool arrived = wanted->arrived;
    pthread_mutex_unlock(&self->lock);
    if (!arrived)
        return FAIL(error, CAIRN_INTERRUPTED, "the job was cancelled");
    if (!wanted->block)
        return FAIL(error, wanted->status, "%s", wanted->error.message);
    *sealed = wanted->block->sealed;
    return CAIRN_OK;
}

void fetcher_wake(fetcher *self) {
    pthread_mutex_lock(&self->lock);
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void fetcher_release(fetcher *self, fetch *wanted) {
    if (!wanted)
        return;
    pthread_mutex_lock(&self->lock);
    if (--wanted->users == 0) {
        size_t i = 0;
        while (self->fetches.items[i] != wanted)
            i++;
        self->fetches.items[i] = self->fetches.items[--self->fetches.count];
        wire_block_free(wanted->block);
        free(wanted);
    }
    pthread_mutex_unlock(&self->lock);
}

void fetcher_deliver(fetcher *self, uint64_t request, wire_block *block, cairn_status status,
                     const cairn_error *cause) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->fetches.count; i++) {
        fetch *wanted = self->fetches.items[i];
        if (wanted->request != request || wanted->arrived)
            continue;
        wanted->arrived = true;
        wanted->block = block;
        wanted->status = status;
        if (!block)
            wanted->error = *cause;
        block = NULL;
        pthread_cond_broadcast(&self->changed);
        break;
    }
    pthread_mutex_unlock(&self->lock);
    wire_block_free(block);
}

void fetcher_abandon(fetcher *self) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->fetches.count; i++)
        self->fetches.items[i]->stamp = 0;
    pthread_mutex_unlock(&self->lock);
}
