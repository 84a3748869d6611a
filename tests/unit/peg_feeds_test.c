/* A sector's links are grouped as a plain scan would. */
#include "core/base/random.h"
#include "core/peg/table/feeds.h"
#include "tests/support/check.h"

enum {
    SOURCES = 3,
    MOST_LINKS = 300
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_are_grouped_in_order_of_their_keys),
    };
    return cmocka_run_group_tests_name("peg feeds", tests, NULL, NULL);
}
