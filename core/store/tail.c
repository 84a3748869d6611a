#include "core/store/tail.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "core/base/array.h"
#include "core/base/units.h"
#include "core/store/env.h"

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* a kernel before 5.14 refuses it, which does no harm */
#endif

#define STEP (2 * MIB) /* a huge page */
/* A committer that is no further behind than this needs no help. */
#define LEAST_COMING (8 * MIB)
/* Bounds what is wasted on blocks that are dropped on their way. */
#define MOST_COMING (256 * MIB)

void db_tail_advance(db_tail *tail, MDB_env *env, uint64_t size) {
    pthread_mutex_lock(&tail->lock);
    tail->end = mdb_env_get_fd(env, &tail->file) == 0 ? env_used_size(env) : 0;
    tail->coming -= MIN(tail->coming, size);
    pthread_mutex_unlock(&tail->lock);
}

/* Reading leaves the pages clean, so no zeros go to the disk. LMDB's own map may move meanwhile. */
static void make_ready(int file, uint64_t from, uint64_t size) {
    if (fallocate(file, 0, (off_t)from, (off_t)size) != 0)
        return;
    void *pages = mmap(NULL, size, PROT_READ, MAP_SHARED, file, (off_t)from);
    if (pages == MAP_FAILED)
        return;
    madvise(pages, size, MADV_HUGEPAGE);
    madvise(pages, size, MADV_RANDOM);
    madvise(pages, size, MADV_POPULATE_READ);
    munmap(pages, size);
}

void db_tail_prepare(db_tail *tail, uint64_t size) {
    pthread_mutex_lock(&tail->lock);
    tail->coming = MIN(tail->coming + size, MOST_COMING);
    uint64_t from = MAX(tail->ready, round_up(tail->end, STEP));
    bool is_worth_it = tail->end > 0 && tail->coming >= LEAST_COMING;
    uint64_t to = is_worth_it ? round_up(tail->end + tail->coming, STEP) : 0;
    tail->ready = MAX(from, to);
    int file = tail->file;
    pthread_mutex_unlock(&tail->lock);
    if (from < to)
        make_ready(file, from, to - from);
}
