/* Sectors that a test's tables never have: very large ones, and ones with planted, huge counts. */
#include "core/base/machine.h"
#include "core/peg/table/sector.h"
#include "tests/support/check.h"
#include "tests/support/peg_plain.h"

/* Makes the next level of a board, all of which is one sector. */
static cairn_status step_down(const peg_moves *moves, int pegs, bool avx2, peg_sector *sector,
                              cairn_error *error) {
    static const uint64_t everything[] = {0, UINT64_MAX};
    peg_source source;
    buffer links = {0};
    uint64_t count;
    peg_sector before = *sector;
    TRY(peg_blocks_open_rows(&source.blocks, buffer_bytes(&before.rows), pegs + 1, error));
    if (before.values.size)
        TRY(peg_blocks_open_values(&source.blocks, buffer_bytes(&before.values), error));
    TRY(peg_links_write(moves, &moves->forward, avx2, &source.blocks, everything, 1, &links, &count,
                        error));
    source.links = buffer_bytes(&links);
    peg_sector_order order = {moves, {PEG_REACHED, pegs}, &moves->forward, &source,
                              1,     .avx2 = avx2};
    cairn_status status = peg_sector_make(&order, sector, error);
    peg_sector_free(&before);
    buffer_free(&links);
    return status;
}

/* The first level, as if there were `ways` ways to the start. */
static peg_sector plant(const peg_moves *moves, peg_total ways) {
    peg_sector_order order = {.moves = moves,
                              .step = {PEG_REACHED, peg_table_most_pegs(moves->layout.id)}};
    peg_sector sector;
    cairn_error error;
    assert_ok(peg_sector_make(&order, &sector, &error));
    peg_new_row row = {
        .entries = 1, .values = {(uint64_t)ways}, .carries = {(uint64_t)(ways >> 64)}};
    while (ways >> row.width)
        row.width++;
    peg_block_writer writer = {0};
    peg_block_add_values(&writer, &row);
    buffer_free(&sector.values);
    assert_ok(peg_block_finish(&writer, &sector.values, &error));
    peg_block_writer_free(&writer);
    return sector;
}

/* The triangle's games, each counted `ways` times. */
static cairn_status count_games(peg_total ways, bool avx2, peg_total *games, cairn_error *error) {
    peg_table_id id = {PEG_TABLE_FULL, plain_problem("board", "triangle", NULL)};
    peg_split split = peg_split_choose(&id, 9);
    peg_moves *moves;
    TRY(peg_moves_make(&id, &split, &moves, error));
    peg_sector sector = plant(moves, ways);
    cairn_status status = CAIRN_OK;
    *games = 0;
    for (int pegs = peg_table_most_pegs(&id) - 1; status == CAIRN_OK && pegs >= 1; pegs--) {
        status = step_down(moves, pegs, avx2, &sector, error);
        *games += sector.tally.total;
    }
    peg_sector_free(&sector);
    peg_moves_free(moves);
    return status;
}

static void counts_of_every_width_are_exact(void **state) {
    (void)state;
    cairn_error error;
    peg_total games, plain_games;
    assert_ok(count_games(1, false, &plain_games, &error));
    assert_true(plain_games == 568630);
    for (int bits = 30; bits <= 94; bits++) {
        peg_total ways = ((peg_total)1 << bits) - 1;
        assert_ok(count_games(ways, bits % 2 && machine_has_avx2(), &games, &error));
        assert_true(games == ways * plain_games);
    }
}

static void an_overflow_is_an_error(void **state) {
    (void)state;
    cairn_error error;
    peg_total games, sum = ~(peg_total)0 - 5;
    assert_fails(count_games((peg_total)1 << 105, false, &games, &error), CAIRN_FAILED,
                 "overflows");
    assert_ok(peg_total_add(&sum, 1, 5, &error));
    assert_string_equal(peg_total_digits(sum).text, "340282366920938463463374607431768211455");
    assert_string_equal(peg_total_grouped(sum).text,
                        "340,282,366,920,938,463,463,374,607,431,768,211,455");
    assert_fails(peg_total_add(&sum, 1, 1, &error), CAIRN_FAILED, "overflows");
    assert_fails(peg_total_add(&sum, (peg_total)1 << 127, 2, &error), CAIRN_FAILED, "overflows");
}

/* A level is one sector here, and the last ones list more patterns than the largest ring holds. */
static void levels_that_overrun_the_ring_are_right(void **state) {
    (void)state;
    static const uint64_t published[] = {1,    2,     8,     39,     171,    719,    2757,
                                         9751, 31312, 89927, 229614, 517854, 1022224};
    peg_table_id id = {PEG_TABLE_POSITIONS, plain_problem("board", "english", NULL)};
    peg_split split = peg_split_choose(&id, 0);
    peg_moves *moves;
    cairn_error error;
    assert_ok(peg_moves_make(&id, &split, &moves, &error));
    for (int avx2 = 0; avx2 <= machine_has_avx2(); avx2++) {
        int pegs = peg_table_most_pegs(&id);
        peg_sector sector;
        assert_ok(peg_sector_make(&(peg_sector_order){moves, {PEG_REACHED, pegs}, .avx2 = avx2},
                                  &sector, &error));
        for (size_t level = 0; level < COUNT_OF(published); level++) {
            assert_ok(step_down(moves, --pegs, avx2, &sector, &error));
            assert_int_equal(sector.tally.positions, published[level]);
        }
        peg_sector_free(&sector);
    }
    peg_moves_free(moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_of_every_width_are_exact),
        cmocka_unit_test(an_overflow_is_an_error),
        cmocka_unit_test(levels_that_overrun_the_ring_are_right),
    };
    return cmocka_run_group_tests_name("peg sectors", tests, NULL, NULL);
}
