#include "core/peg/table/link.h"

#include <stdlib.h>

#include "core/peg/table/kernel.h"

typedef ARRAY(peg_link) link_list;

void peg_links_sort(const peg_link *links, const uint32_t *bins, size_t count, uint32_t *ends,
                    size_t bin_count, peg_link *to) {
    for (size_t i = 0; i < count; i++)
        ends[bins[i]]++;
    for (uint32_t bin = 0, passed = 0; bin < bin_count; bin++) {
        passed += ends[bin];
        ends[bin] = passed - ends[bin];
    }
    for (size_t i = 0; i < count; i++)
        to[ends[bins[i]]++] = links[i];
}

static cairn_status list_links(const peg_moves *moves, const peg_direction *direction,
                               peg_kernel kernel, const peg_blocks *source, link_list *links,
                               cairn_error *error) {
    for (uint32_t index = 0; index < source->count; index++) {
        peg_row row;
        if (!peg_row_read_words(&moves->layout, source, index, &row))
            return peg_block_malformed(error);
        if (!ARRAY_RESERVE(links, links->count + PEG_MAX_ROW_LINKS))
            return OUT_OF_MEMORY(error);
        links->count += kernel.link_row(moves, direction, &row, source->pegs, index,
                                        links->items + links->count);
    }
    return CAIRN_OK;
}

/* The sector that a key belongs to, or `sectors` if none. */
static size_t sector_of(const uint64_t *bounds, size_t sectors, uint64_t key) {
    size_t sector = 0;
    for (size_t span = sectors; span > 1; span -= span / 2)
        sector += bounds[2 * (sector + span / 2)] <= key ? span / 2 : 0;
    return bounds[2 * sector] <= key && key < bounds[2 * sector + 1] ? sector : sectors;
}

static cairn_status sort_by_sector(const link_list *links, const uint64_t *bounds, size_t sectors,
                                   buffer *block, uint64_t *counts, cairn_error *error) {
    uint32_t *ends = calloc(sectors + 1 + links->count, sizeof *ends);
    uint8_t *sorted = buffer_extend(block, links->count * sizeof(peg_link));
    if (!ends || !sorted || links->count > UINT32_MAX) {
        free(ends);
        return OUT_OF_MEMORY(error);
    }
    uint32_t *homes = ends + sectors + 1;
    for (size_t i = 0; i < links->count; i++)
        homes[i] = sector_of(bounds, sectors, links->items[i].key);
    peg_links_sort(links->items, homes, links->count, ends, sectors + 1, (peg_link *)sorted);
    for (size_t sector = 0; sector < sectors; sector++)
        counts[sector] = ends[sector] - (sector ? ends[sector - 1] : 0);
    block->size = ends[sectors - 1] * sizeof(peg_link);
    free(ends);
    return CAIRN_OK;
}

cairn_status peg_links_write(const peg_moves *moves, const peg_direction *direction, bool avx2,
                             const peg_blocks *source, const uint64_t *bounds, size_t sectors,
                             buffer *block, uint64_t *counts, cairn_error *error) {
    link_list links = {0};
    cairn_status status = list_links(moves, direction, peg_kernel_for(avx2), source, &links, error);
    memset(counts, 0, sectors * sizeof *counts);
    if (status == CAIRN_OK && sectors > 0 && links.count > 0)
        status = sort_by_sector(&links, bounds, sectors, block, counts, error);
    free(links.items);
    return status;
}
