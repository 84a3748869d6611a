/* The links that lead into one sector, grouped by the row that they lead to. */
#ifndef CORE_PEG_TABLE_FEEDS_H
#define CORE_PEG_TABLE_FEEDS_H

#include "core/peg/table/link.h"

/* A sector of the step before, and those of its links that lead here. */
typedef struct {
    peg_blocks blocks;
    bytes links;
} peg_source;

/* A row that links come from. The kernel fills in the rest when it lists the row's patterns. */
typedef struct {
    const peg_blocks *blocks;
    uint32_t index;
    uint16_t entries, width;
    const uint8_t *values;
    uint64_t listed_at; /* the ring's `end` at the time; 0 until then */
} peg_parent;

typedef struct {
    uint64_t key;
    uint32_t first, count; /* among the feeds */
} peg_feed_group;

enum {
    PEG_RING_SLACK = 2 * PEG_ROW_ENTRIES, /* past its size, so that no list wraps around */
    PEG_LEAST_RING = 8 * PEG_ROW_ENTRIES
};

/* The patterns of the parents that were listed last. A parent mostly feeds several rows with nearby
 * keys, and listing it costs more than the jumps of one link. */
typedef struct {
    uint32_t *patterns;
    uint64_t size; /* a power of two */
    uint64_t end;  /* of the last list; it only grows, and counts modulo the size */
} peg_ring;

typedef struct {
    peg_link *links; /* whose `row` is an index into `parents` */
    ARRAY(peg_parent) parents;
    ARRAY(peg_feed_group) groups; /* in order of their keys */
    peg_ring ring;
} peg_feeds;

/* The most bytes that the feeds of so many links take. */
uint64_t peg_feeds_memory(uint64_t links);

/* The feeds point into `sources`. Free them whether or not this succeeds. */
cairn_status peg_feeds_group(const peg_source *sources, size_t source_count, peg_feeds *feeds,
                             cairn_error *error);
void peg_feeds_free(peg_feeds *feeds);

#endif
