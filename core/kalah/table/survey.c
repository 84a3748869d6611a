#include "core/kalah/table/survey.h"

/* Bytes so few are fetched with the ranges on either side of them. */
enum {
    NEAR = 32
};

typedef struct {
    const kalah_range_visitor *visitor;
    bool of_planes;
    kalah_tile tile; /* only its shape, in the first round */
    uint32_t size;
    uint32_t start, end;            /* of the range that is yet to be told */
    uint32_t span_count, spans[32]; /* where the groups that are read start and end in a line */
    uint32_t lowest, highest;       /* of the lines so far */
} tile_survey;

static void tell(const tile_survey *self) {
    self->visitor->range(self->visitor->context,
                         (block_range){self->start, self->end - self->start});
}

static inline void add(tile_survey *self, uint32_t start, uint32_t end) {
    if (start < self->start || start > self->end + NEAR) {
        tell(self);
        self->start = self->end = start;
    }
    self->end = MAX(self->end, end);
}

static void choose_groups(tile_survey *self, uint32_t groups) {
    for (uint64_t left = groups; left;) {
        uint32_t first = __builtin_ctzll(left), end = first + __builtin_ctzll(~(left >> first));
        left &= UINT64_MAX << end;
        uint32_t start = first * KALAH_GROUP_BYTES, *count = &self->span_count;
        if (*count == 0 || start > self->spans[*count - 1] + NEAR) {
            self->spans[*count] = start;
            *count += 2;
        }
        self->spans[*count - 1] = MIN(end * KALAH_GROUP_BYTES, self->tile.line_bytes);
    }
}

/* Where the planes of the wide groups from this one on begin. */
static uint32_t planes_from(const kalah_tile *tile, uint32_t line, uint32_t group) {
    const uint8_t *entry = tile->data + kalah_directory_offset(tile, line, group);
    return tile->planes + MIN(kalah_wide_before(tile, entry, line, group), tile->wide_groups) *
                              tile->plane_count * 8;
}

static inline void add_lines(tile_survey *self, uint32_t first, uint32_t last) {
    const kalah_tile *tile = &self->tile;
    if (self->of_planes) {
        add(self, planes_from(tile, first, 0),
            planes_from(tile, last, tile->groups - 1) + tile->plane_count * 8);
        return;
    }
    self->lowest = MIN(self->lowest, first);
    self->highest = MAX(self->highest, last);
    uint32_t start = kalah_group_offset(tile, first, 0), end = kalah_group_offset(tile, last, 0);
    if (self->span_count == 2 && self->spans[1] - self->spans[0] + NEAR >= tile->line_bytes)
        add(self, start + self->spans[0], end + self->spans[1]);
    else
        for (; start <= end; start += tile->line_bytes)
            for (uint32_t i = 0; i < self->span_count; i += 2)
                add(self, start + self->spans[i], start + self->spans[i + 1]);
}

static void add_passes(tile_survey *self, const kalah_reading *reading) {
    for (const kalah_step *step = reading->step, *last; step < reading->end; step = last + 1) {
        for (last = step; last + 1 < reading->end && last[1].to == last->to + 1;)
            last++;
        add_lines(self, step->to, last->to);
    }
}

static void add_reading(tile_survey *self, const kalah_gather *gather, const kalah_reading *reading,
                        uint32_t source) {
    uint32_t first_source = gather->maps.items[reading->map].sources.first;
    if (!reading->again_gain) {
        choose_groups(self, gather->sources.items[first_source + source].groups);
        add_passes(self, reading);
        return;
    }
    choose_groups(self, kalah_again_groups(reading));
    const kalah_run *runs = gather->again_runs.items + reading->runs.first;
    for (const kalah_run *run = runs; run < runs + reading->runs.count; run++)
        if (run->source == source)
            add_lines(self, run->to, run->to + run->length - 1U);
}

static bool has_many_planes(const tile_survey *self) {
    return self->size > self->tile.planes + self->visitor->few_planes;
}

static cairn_status survey_tile(tile_survey *self, const kalah_gather *gather,
                                const kalah_reading *reading, uint32_t source, cairn_error *error) {
    kalah_tile *tile = &self->tile;
    bytes payload;
    if (self->of_planes && !has_many_planes(self))
        return CAIRN_OK;
    if (self->of_planes) {
        TRY(self->visitor->read(self->visitor->context, &payload, error));
        TRY(kalah_tile_open("of a job's input", payload, tile->lines, tile->columns, tile, error));
    }
    add_reading(self, gather, reading, source);
    if (!self->of_planes && self->size > tile->planes) {
        add(self, kalah_directory_offset(tile, self->lowest, 0),
            kalah_directory_offset(tile, self->highest, tile->groups - 1) + KALAH_DIRECTORY_ENTRY);
        if (!has_many_planes(self))
            add(self, tile->planes, self->size);
    }
    tell(self);
    return CAIRN_OK;
}

static cairn_status survey_side(const kalah_gather *gather, const kalah_layout *layout,
                                const kalah_range_visitor *visitor, bool of_planes,
                                bool *planes_left, cairn_error *error) {
    for (size_t i = 0; i < gather->readings.count; i++) {
        const kalah_reading *reading = &gather->readings.items[i];
        for (uint32_t k = 0; k < gather->maps.items[reading->map].sources.count; k++) {
            kalah_tile_id id = gather->tile_ids.items[reading->first_tile + k];
            uint32_t size = visitor->tile(visitor->context, id);
            if (size == 0)
                continue;
            tile_survey self = {visitor,
                                of_planes,
                                kalah_tile_shape(layout->bands.items[id.waiter].rows,
                                                 layout->bands.items[id.mover].rows),
                                size,
                                .end = KALAH_TILE_HEADER,
                                .lowest = UINT32_MAX};
            *planes_left |= has_many_planes(&self);
            TRY(survey_tile(&self, gather, reading, k, error));
        }
    }
    return CAIRN_OK;
}

bool kalah_survey_lines(const kalah_job_plan *plan, const kalah_layout *layout,
                        const kalah_range_visitor *visitor) {
    bool planes_left = false;
    survey_side(&plan->first.gather, layout, visitor, false, &planes_left, NULL);
    survey_side(&plan->second.gather, layout, visitor, false, &planes_left, NULL);
    return planes_left;
}

cairn_status kalah_survey_planes(const kalah_job_plan *plan, const kalah_layout *layout,
                                 const kalah_range_visitor *visitor, cairn_error *error) {
    bool any = false;
    TRY(survey_side(&plan->first.gather, layout, visitor, true, &any, error));
    return survey_side(&plan->second.gather, layout, visitor, true, &any, error);
}
