#include "core/peg/table/feeds.h"

#include <stdlib.h>

/* A hash table from a key to its group's index plus one. */
typedef struct {
    uint32_t *slots;
    int bits;
} group_index;

static uint32_t *slot_of(const group_index *index, const peg_feeds *feeds, uint64_t key) {
    size_t at = key * RANDOM_STEP >> (64 - index->bits);
    while (index->slots[at] && feeds->groups.items[index->slots[at] - 1].key != key)
        at = (at + 1) & (peg_bit(index->bits) - 1);
    return &index->slots[at];
}

static bool count_groups(const peg_source *source, const group_index *index, peg_feeds *feeds) {
    for (size_t offset = 0; offset < source->links.size; offset += sizeof(peg_link)) {
        uint64_t key = load_u64(source->links.data + offset);
        uint32_t *slot = slot_of(index, feeds, key);
        if (!*slot && !ARRAY_PUSH(&feeds->groups, (peg_feed_group){.key = key}))
            return false;
        if (!*slot)
            *slot = feeds->groups.count;
        feeds->groups.items[*slot - 1].count++;
    }
    return true;
}

/* Leaves each group's `first` at its end; filling moves it back. */
static void place_groups(peg_feeds *feeds) {
    uint32_t end = 0;
    for (size_t i = 0; i < feeds->groups.count; i++)
        feeds->groups.items[i].first = end += feeds->groups.items[i].count;
}

static void fill_groups(const peg_source *source, const group_index *index, peg_feeds *feeds) {
    for (size_t offset = 0; offset < source->links.size; offset += sizeof(peg_link)) {
        peg_feed feed = {.source = &source->blocks};
        memcpy(&feed.link, source->links.data + offset, sizeof feed.link);
        peg_feed_group *group = &feeds->groups.items[*slot_of(index, feeds, feed.link.key) - 1];
        feeds->feeds[--group->first] = feed;
    }
}

static int by_key(const void *left, const void *right) {
    const peg_feed_group *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

cairn_status peg_feeds_group(const peg_source *sources, size_t source_count, peg_feeds *feeds,
                             cairn_error *error) {
    *feeds = (peg_feeds){0};
    size_t links = 0;
    for (size_t i = 0; i < source_count; i++)
        links += sources[i].links.size / sizeof(peg_link);
    if (links == 0)
        return CAIRN_OK;

    group_index index = {.bits = 64 - __builtin_clzll(links + links / 4)};
    index.slots = links < UINT32_MAX ? calloc(peg_bit(index.bits), sizeof *index.slots) : NULL;
    feeds->feeds = malloc(links * sizeof *feeds->feeds);
    bool fits = index.slots && feeds->feeds && ARRAY_RESERVE(&feeds->groups, 1);
    for (size_t i = 0; fits && i < source_count; i++)
        fits = count_groups(&sources[i], &index, feeds);
    if (fits) {
        place_groups(feeds);
        for (size_t i = 0; i < source_count; i++)
            fill_groups(&sources[i], &index, feeds);
        qsort(feeds->groups.items, feeds->groups.count, sizeof *feeds->groups.items, by_key);
    }
    free(index.slots);
    return fits ? CAIRN_OK : OUT_OF_MEMORY(error);
}

void peg_feeds_free(peg_feeds *feeds) {
    free(feeds->feeds);
    free(feeds->groups.items);
    *feeds = (peg_feeds){0};
}
