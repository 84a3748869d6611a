#include "core/peg/table/sector.h"

#include <stdlib.h>

typedef struct {
    const peg_sector_order *order;
    const peg_layout *layout;
    peg_kernel kernel;
    peg_sweep sweep;
    peg_feeds feeds;
    peg_set seeds[PEG_MAX_HOLES];
    int seed_count;

    peg_block_writer rows, values;
    peg_tally tally;
    peg_arrivals arrivals;
    peg_new_row row;
} maker;

static peg_sweep sweep_of(const peg_sector_order *order) {
    peg_sweep sweep = {.moves = order->moves,
                       .direction = order->direction,
                       .pegs = order->step.pegs,
                       .fold = peg_pass_fold(order->moves->layout.id, order->step.pass)};
    if (order->rows_only)
        sweep.fold = PEG_NO_VALUE;
    for (size_t i = 0; i < order->source_count; i++)
        sweep.wide |= order->sources[i].blocks.widest > PEG_NARROW_BITS;
    return sweep;
}

/* Gives each row that holds a seed a group, with no feeds. */
static cairn_status add_seed_rows(maker *make, cairn_error *error) {
    for (uint64_t from = 0;;) {
        uint64_t next = UINT64_MAX;
        for (int i = 0; i < make->seed_count; i++) {
            uint64_t key = peg_layout_place(make->layout, make->seeds[i]).key;
            next = key >= from ? MIN(next, key) : next;
        }
        if (next == UINT64_MAX)
            return CAIRN_OK;
        if (!ARRAY_PUSH(&make->feeds.groups, (peg_feed_group){.key = next}))
            return OUT_OF_MEMORY(error);
        from = next + 1;
    }
}

static void plant_seeds(maker *make, uint64_t key) {
    for (int i = 0; i < make->seed_count; i++) {
        if (peg_layout_key(make->layout, make->seeds[i], 0) != key)
            continue;
        int entry = peg_layout_place(make->layout, make->seeds[i]).entry;
        if (make->sweep.fold == PEG_SUM)
            make->arrivals.sums[entry] = 1;
        else
            make->arrivals.marks[entry] = 1;
    }
}

static cairn_status keep_row(maker *make, cairn_error *error) {
    const peg_table_id *id = make->layout->id;
    const peg_new_row *row = &make->row;
    peg_pass pass = make->order->step.pass;
    if (row->width > PEG_WIDE_BITS)
        return FAIL(error, CAIRN_FAILED,
                    "a count overflows: Cairn counts fewer than 2^%d ways to or from one position",
                    PEG_WIDE_BITS);
    if (pass != PEG_FEWEST)
        peg_block_add_row(&make->rows, row);
    if (row->width)
        peg_block_add_values(&make->values, row);

    make->tally.rows++;
    make->tally.entries += row->entries;
    make->kernel.count(&make->sweep, row, peg_pass_is_result(id, pass) ? pass : 0, &make->tally);
    if (pass == PEG_WINNING && row->width && make->sweep.pegs == peg_count(id->problem.start))
        make->tally.total = peg_new_row_value(row, 0);
    if (pass == PEG_REACHED && row->width)
        return make->kernel.count_ends(&make->sweep, row, &make->tally.total, error);
    return CAIRN_OK;
}

static cairn_status make_row(maker *make, peg_feed_group group, const peg_row *filter,
                             cairn_error *error) {
    make->row.key = group.key;
    make->row.slice = peg_layout_slice(make->layout, group.key, make->sweep.pegs);
    if (!make->row.slice)
        return peg_block_malformed(error);
    make->arrivals.slice = make->row.slice;
    if (!make->kernel.gather(&make->sweep, &make->feeds, group, &make->arrivals))
        return peg_block_malformed(error);
    plant_seeds(make, group.key);
    make->kernel.collect(&make->sweep, &make->arrivals, filter, &make->row);
    return make->row.entries ? keep_row(make, error) : CAIRN_OK;
}

static cairn_status make_all_rows(maker *make, cairn_error *error) {
    for (size_t i = 0; i < make->feeds.groups.count; i++)
        TRY(make_row(make, make->feeds.groups.items[i], NULL, error));
    return CAIRN_OK;
}

static cairn_status make_filtered_rows(maker *make, const peg_blocks *filter, cairn_error *error) {
    const peg_feed_group *groups = make->feeds.groups.items;
    size_t next = 0, count = make->feeds.groups.count;
    for (uint32_t index = 0; index < filter->count; index++) {
        peg_feed_group group = {.key = peg_blocks_key(filter, index)};
        if (index > 0 && group.key <= peg_blocks_key(filter, index - 1))
            return peg_block_malformed(error);
        while (next < count && groups[next].key < group.key)
            next++;
        if (next < count && groups[next].key == group.key)
            group = groups[next];
        else if (make->sweep.fold != PEG_LEAST)
            continue;
        peg_row row;
        if (!peg_row_read_words(make->layout, filter, index, &row))
            return peg_block_malformed(error);
        TRY(make_row(make, group, &row, error));
    }
    return CAIRN_OK;
}

/* Walks the rows in equal strides of load, and follows one link of the row at each. */
static cairn_status draw_samples(const maker *make, bytes rows, const peg_direction *direction,
                                 peg_samples *samples, cairn_error *error) {
    peg_blocks blocks;
    TRY(peg_blocks_open_rows(&blocks, rows, make->sweep.pegs, error));
    uint64_t load = peg_tally_load(&make->tally), strides = 0;
    peg_tally passed = {0};
    for (uint32_t index = 0; index < blocks.count; index++) {
        peg_row row;
        if (!peg_row_read(make->layout, &blocks, index, &row))
            return peg_block_malformed(error);
        passed.rows++;
        passed.entries += row.entries;
        for (; (strides + 1) * load <= PEG_SECTOR_SAMPLES * peg_tally_load(&passed); strides++) {
            peg_link links[PEG_MAX_ROW_LINKS];
            int count =
                make->kernel.link_row(make->order->moves, direction, &row, blocks.pegs, 0, links);
            if (count)
                samples->keys[samples->count++] = links[mix64(row.key + strides) % count].key;
        }
    }
    return CAIRN_OK;
}

static cairn_status finish(maker *make, peg_sector *sector, cairn_error *error) {
    if (make->rows.count)
        TRY(peg_block_finish(&make->rows, &sector->rows, error));
    if (make->values.count)
        TRY(peg_block_finish(&make->values, &sector->values, error));
    sector->tally = make->tally;
    sector->tally.row_bytes = sector->rows.size;
    sector->tally.value_bytes = sector->values.size;
    /* A step with a filter takes its sectors from that, and so do the rest of its pass. */
    if (!make->rows.count || make->order->filter)
        return CAIRN_OK;
    const peg_moves *moves = make->order->moves;
    peg_pass pass = make->order->step.pass;
    bytes rows = buffer_bytes(&sector->rows);
    if (pass == PEG_REACHED && peg_table_is_complementary(make->layout->id))
        TRY(draw_samples(make, rows, &moves->complement, &sector->opposite, error));
    return draw_samples(make, rows, peg_direction_between(moves, pass, pass), &sector->onward,
                        error);
}

static cairn_status run(maker *make, peg_sector *sector, cairn_error *error) {
    const peg_sector_order *order = make->order;
    TRY(peg_feeds_group(order->sources, order->source_count, &make->feeds, error));
    TRY(add_seed_rows(make, error));
    TRY(order->filter ? make_filtered_rows(make, order->filter, error)
                      : make_all_rows(make, error));
    return finish(make, sector, error);
}

cairn_status peg_sector_make(const peg_sector_order *order, peg_sector *sector,
                             cairn_error *error) {
    *sector = (peg_sector){0};
    maker *make = calloc(1, sizeof *make);
    if (!make)
        return OUT_OF_MEMORY(error);
    make->order = order;
    make->layout = &order->moves->layout;
    make->kernel = peg_kernel_for(order->avx2);
    make->sweep = sweep_of(order);
    make->seed_count = peg_step_seeds(make->layout->id, order->step, make->seeds);
    cairn_status status = run(make, sector, error);
    peg_block_writer_free(&make->rows);
    peg_block_writer_free(&make->values);
    peg_feeds_free(&make->feeds);
    free(make);
    return status;
}

void peg_sector_free(peg_sector *sector) {
    buffer_free(&sector->rows);
    buffer_free(&sector->values);
}
