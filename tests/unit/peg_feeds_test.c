/* A sector's links are grouped as a plain scan would, and gathered alike through any ring. */
#include "core/base/machine.h"
#include "core/peg/table/sector.h"
#include "tests/support/check.h"
#include "tests/support/peg_plain.h"

enum {
    SOURCES = 3,
    MOST_LINKS = 300,
    LEVELS = 12
};

/* Each link's `move` is its number, by which it is found again. */
static void check_grouping(uint64_t *seed) {
    peg_link links[SOURCES][MOST_LINKS];
    peg_source sources[SOURCES] = {0};
    uint64_t varying = random_next(seed), fixed = random_next(seed);
    for (uint64_t halvings = random_below(seed, 6); halvings > 0; halvings--)
        varying &= random_next(seed);
    size_t total = 0;
    for (int source = 0; source < SOURCES; source++) {
        size_t count = random_below(seed, MOST_LINKS);
        for (size_t i = 0, row = 0; i < count; i++, row += random_below(seed, 2))
            links[source][i] =
                (peg_link){fixed ^ (varying & random_next(seed)), row, source * MOST_LINKS + i, 0};
        sources[source].links = (bytes){(const uint8_t *)links[source], count * sizeof(peg_link)};
        total += count;
    }
    peg_feeds feeds;
    cairn_error error;
    assert_ok(peg_feeds_group(sources, SOURCES, &feeds, &error));
    bool seen[SOURCES * MOST_LINKS] = {false};
    for (size_t at = 0; at < feeds.groups.count; at++) {
        peg_feed_group group = feeds.groups.items[at];
        assert_true(at == 0 || feeds.groups.items[at - 1].key < group.key);
        for (const peg_link *link = feeds.links + group.first; group.count-- > 0; link++, total--) {
            const peg_link *given = &links[link->move / MOST_LINKS][link->move % MOST_LINKS];
            const peg_parent *parent = &feeds.parents.items[link->row];
            assert_false(seen[link->move]);
            seen[link->move] = true;
            assert_int_equal(given->key, group.key);
            assert_int_equal(parent->index, given->row);
            assert_ptr_equal(parent->blocks, &sources[link->move / MOST_LINKS].blocks);
        }
    }
    assert_int_equal(total, 0);
    peg_feeds_free(&feeds);
}

static void links_are_grouped_in_order_of_their_keys(void **state) {
    (void)state;
    uint64_t seed = 16;
    for (int round = 0; round < 200; round++)
        check_grouping(&seed);
}

static void step_down(const peg_moves *moves, int pegs, bool avx2, peg_sector *sector) {
    static const uint64_t everything[] = {0, UINT64_MAX};
    peg_sector before = *sector;
    peg_source source;
    buffer links = {0};
    uint64_t count;
    cairn_error error;
    assert_ok(peg_blocks_open_rows(&source.blocks, buffer_bytes(&before.rows), pegs + 1, &error));
    assert_ok(peg_links_write(moves, &moves->forward, avx2, &source.blocks, everything, 1, &links,
                              &count, &error));
    source.links = buffer_bytes(&links);
    peg_sector_order order = {moves, {PEG_REACHED, pegs}, &moves->forward, &source,
                              1,     .avx2 = avx2};
    assert_ok(peg_sector_make(&order, sector, &error));
    peg_sector_free(&before);
    buffer_free(&links);
}

/* A level is one sector here, and the last ones list more patterns than the largest ring holds. */
static void levels_that_overrun_the_ring_are_right(void **state) {
    (void)state;
    static const uint64_t published[LEVELS + 1] = {1,    2,     8,     39,     171,    719,    2757,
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
        for (int level = 0; level <= LEVELS; level++) {
            step_down(moves, --pegs, avx2, &sector);
            assert_int_equal(sector.tally.positions, published[level]);
        }
        peg_sector_free(&sector);
    }
    peg_moves_free(moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_are_grouped_in_order_of_their_keys),
        cmocka_unit_test(levels_that_overrun_the_ring_are_right),
    };
    return cmocka_run_group_tests_name("peg feeds", tests, NULL, NULL);
}
