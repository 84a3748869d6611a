/* Peg blocks that pass their checksums but hold anything, as lookups and the kernels decode them.
 *
 *   | the kernel's path | pass | level | which block | patch | */
#include "core/base/machine.h"
#include "core/peg/table/sector.h"
#include "tests/fuzz/fuzz.h"

enum {
    MOST_PEGS = 14,
    FEWEST_PEGS = 3
};

/* What the job that makes one level of the triangle reads. */
enum {
    ROWS,
    VALUES,
    LINKS,
    FILTER,
    BLOCKS
};

static peg_table_id id;
static peg_moves *moves;
static peg_sector levels[MOST_PEGS + 1]; /* of what is reached */

static cairn_status open_source(const bytes *blocks, int pegs, peg_blocks *source,
                                cairn_error *error) {
    TRY(peg_blocks_open_rows(source, blocks[ROWS], pegs, error));
    return peg_blocks_open_values(source, blocks[VALUES], error);
}

static const peg_direction *direction_of(peg_step step) {
    return peg_direction_between(moves, step.pass, step.pass);
}

static cairn_status write_links(const bytes *blocks, peg_step step, buffer *links,
                                cairn_error *error) {
    static const uint64_t everything[] = {0, UINT64_MAX};
    peg_blocks source;
    uint64_t count;
    TRY(open_source(blocks, peg_step_before(step).pegs, &source, error));
    return peg_links_write(moves, direction_of(step), machine_has_avx2(), &source, everything, 1,
                           links, &count, error);
}

static cairn_status make_sector(const bytes *blocks, peg_step step, bool avx2, peg_sector *sector,
                                cairn_error *error) {
    size_t whole_links = blocks[LINKS].size / sizeof(peg_link) * sizeof(peg_link);
    peg_source source = {.links = {blocks[LINKS].data, whole_links}};
    peg_blocks filter;
    TRY(open_source(blocks, peg_step_before(step).pegs, &source.blocks, error));
    bool filtered = step.pass != PEG_REACHED;
    if (filtered)
        TRY(peg_blocks_open_rows(&filter, blocks[FILTER], step.pegs, error));
    peg_sector_order order = {.moves = moves,
                              .step = step,
                              .direction = direction_of(step),
                              .sources = &source,
                              .source_count = 1,
                              .filter = filtered ? &filter : NULL,
                              .avx2 = avx2};
    return peg_sector_make(&order, sector, error);
}

/* The backward passes are given the counts of ways as their values, which does as well as any. */
static void gather_blocks(peg_step step, bytes blocks[BLOCKS]) {
    const peg_sector *source = &levels[peg_step_before(step).pegs];
    blocks[ROWS] = fuzz_copy(buffer_bytes(&source->rows));
    blocks[VALUES] = fuzz_copy(buffer_bytes(&source->values));
    blocks[FILTER] = fuzz_copy(buffer_bytes(&levels[step.pegs].rows));
    buffer links = {0};
    cairn_error error;
    CHECK(write_links(blocks, step, &links, &error) == CAIRN_OK);
    blocks[LINKS] = fuzz_copy(buffer_bytes(&links));
    buffer_free(&links);
}

static void free_blocks(bytes blocks[BLOCKS]) {
    for (int i = 0; i < BLOCKS; i++)
        fuzz_free(blocks[i]);
}

static void build_levels(void) {
    id = fuzz_peg_table("triangle", "a1", PEG_TABLE_FULL);
    peg_split split = peg_split_choose(&id, 12);
    cairn_error error;
    CHECK(peg_moves_make(&id, &split, &moves, &error) == CAIRN_OK);
    peg_sector_order start = {.moves = moves, .step = {PEG_REACHED, MOST_PEGS}};
    CHECK(peg_sector_make(&start, &levels[MOST_PEGS], &error) == CAIRN_OK);
    for (peg_step step = {PEG_REACHED, MOST_PEGS - 1}; step.pegs >= FEWEST_PEGS - 1; step.pegs--) {
        bytes blocks[BLOCKS];
        gather_blocks(step, blocks);
        CHECK(make_sector(blocks, step, false, &levels[step.pegs], &error) == CAIRN_OK);
        free_blocks(blocks);
    }
}

static void look_up_all(const bytes *blocks, int pegs) {
    peg_blocks source;
    if (open_source(blocks, pegs, &source, NULL) != CAIRN_OK)
        return;
    for (uint32_t index = 0; index < source.count; index++) {
        peg_row row;
        CHECK(peg_blocks_find(&source, peg_blocks_key(&source, index)) <= source.count);
        if (!peg_row_read(&moves->layout, &source, index, &row))
            continue;
        for (int entry = 0; entry < row.slice->size; entry++) {
            int before = peg_row_index(&row, entry);
            CHECK(before == PEG_NONE || peg_row_value(&row, before) >> row.width == 0);
        }
    }
}

/* Counts that overflow are a failure, and any other fault is damage. */
static void check_status(cairn_status status, const cairn_error *error) {
    bool overflows = status == CAIRN_FAILED && strstr(error->message, "overflows");
    fuzz_accepted(status, overflows ? status : CAIRN_DAMAGED, error);
}

void fuzz_peg_blocks(bytes input) {
    static const peg_pass passes[] = {PEG_REACHED, PEG_WINNING, PEG_FEWEST};
    if (!moves)
        build_levels();
    bool avx2 = fuzz_byte(&input) % 2 && machine_has_avx2();
    peg_step step = {.pass = passes[fuzz_byte(&input) % COUNT_OF(passes)]};
    step.pegs = FEWEST_PEGS + fuzz_byte(&input) % (MOST_PEGS - FEWEST_PEGS);
    bytes blocks[BLOCKS];
    gather_blocks(step, blocks);
    bytes *victim = &blocks[fuzz_byte(&input) % BLOCKS], original = *victim;
    *victim = fuzz_patch(original, input);
    fuzz_free(original);

    look_up_all(blocks, peg_step_before(step).pegs);
    buffer links = {0};
    peg_sector sector = {0};
    cairn_error error = {""};
    check_status(write_links(blocks, step, &links, &error), &error);
    check_status(make_sector(blocks, step, avx2, &sector, &error), &error);
    peg_sector_free(&sector);
    buffer_free(&links);
    free_blocks(blocks);
}
