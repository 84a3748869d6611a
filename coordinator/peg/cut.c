#include "coordinator/peg/cut.h"

#include <stdlib.h>

#include "core/base/units.h"

#define LEAST_LOAD (512 * KIB) /* a smaller job costs more to hand out than to do */
#define MOST_LOAD (4 * MIB)

enum {
    LOADS_IN_MEMORY = 64 /* jobs running and waiting, their results, and the next level's growth */
};

typedef struct {
    uint64_t key, load;
} sample;

typedef ARRAY(sample) sample_list;

uint64_t peg_cut_load(uint64_t level_load, bool has_values, int threads, uint64_t memory) {
    uint64_t shared = divide_up(level_load, (uint64_t)PEG_JOBS_A_THREAD * MAX(threads, 1));
    uint64_t most = has_values ? MOST_LOAD : 2 * MOST_LOAD; /* which takes about as long */
    return MAX(MIN(MIN(shared, most), memory / LOADS_IN_MEMORY), LEAST_LOAD);
}

uint64_t peg_cut_pieces(uint64_t level_load, uint64_t sector_load, int threads) {
    uint64_t pieces = divide_up(level_load, sector_load);
    return pieces > (uint64_t)threads ? round_up(pieces, threads) : pieces;
}

static int by_key(const void *left, const void *right) {
    const sample *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static bool list_samples(const Cairn__PegSectors *sources, bool complement, sample_list *samples,
                         uint64_t *total) {
    for (size_t i = 0; sources && i < sources->n_sectors; i++) {
        const Cairn__PegSector *sector = sources->sectors[i];
        peg_tally tally = peg_tally_read(sector->tally);
        const uint64_t *keys = complement ? sector->complement_samples : sector->samples;
        size_t count = complement ? sector->n_complement_samples : sector->n_samples;
        for (size_t j = 0; j < count; j++) {
            sample drawn = {keys[j], peg_tally_load(&tally) / count};
            if (!ARRAY_PUSH(samples, drawn))
                return false;
            *total += drawn.load;
        }
    }
    if (samples->count)
        qsort(samples->items, samples->count, sizeof *samples->items, by_key);
    return true;
}

cairn_status peg_cut(const Cairn__PegSectors *sources, bool complement, uint64_t pieces,
                     peg_bounds *bounds, cairn_error *error) {
    sample_list samples = {0};
    uint64_t total = 0, passed = 0, cuts = 0;
    bool fits = list_samples(sources, complement, &samples, &total) && ARRAY_PUSH(bounds, 0);
    uint64_t share = divide_up(total + 1, MAX(pieces, 1));
    for (size_t i = 0; fits && i < samples.count; passed += samples.items[i++].load) {
        uint64_t key = samples.items[i].key;
        if (passed / share == cuts || key <= bounds->items[bounds->count - 1] || key == UINT64_MAX)
            continue;
        cuts = passed / share;
        for (int side = 0; fits && side < 2; side++)
            fits = ARRAY_PUSH(bounds, key);
    }
    free(samples.items);
    return fits && ARRAY_PUSH(bounds, UINT64_MAX) ? CAIRN_OK : OUT_OF_MEMORY(error);
}
