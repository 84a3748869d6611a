/* The top of one test's game tree, as the coordinator keeps it. Its leaves are jobs. It holds only
 * what is undecided; all that is proven is in the ledger. */
#ifndef COORDINATOR_KALAH_TREE_H
#define COORDINATOR_KALAH_TREE_H

#include "core/kalah/search/guide.h"
#include "core/kalah/search/ledger.h"

typedef struct kalah_node {
    kalah_test test;
    kalah_forecast forecast; /* of the test */
    bool doubtful;           /* the move that leads here is likely to fall short */

    uint64_t job; /* 0 unless a worker has it */
    double started;

    struct kalah_node *eldest; /* if it was split, its children are searched in its place */
    struct kalah_node *younger;
} kalah_node;

/* Starts zeroed but for the first three. */
typedef struct {
    kalah_ledger *ledger;
    void (*cancel)(void *context, uint64_t job); /* called for each job that no longer matters */
    void *context;

    kalah_node *root; /* NULL once the test is decided */
    ARRAY(kalah_node *) running;
    kalah_guide_notes *notes; /* made when first needed */
} kalah_tree;

cairn_status kalah_tree_plant(kalah_tree *tree, kalah_test test, cairn_error *error);
/* Cancels nothing. */
void kalah_tree_free(kalah_tree *tree);

/* Drops what the ledger has come to decide, and enters what follows from that. */
cairn_status kalah_tree_prune(kalah_tree *tree, cairn_error *error);

/* Finds a leaf that is worth starting, or NULL. A move's younger siblings wait for it unless it is
 * likely to fall short, since its success would make them moot. */
kalah_node *kalah_tree_ready_leaf(const kalah_tree *tree);
cairn_status kalah_tree_start(kalah_tree *tree, kalah_node *leaf, uint64_t job, double now,
                              cairn_error *error);
/* Notes that a job has ended. Returns its leaf, or NULL if there is none. */
kalah_node *kalah_tree_end(kalah_tree *tree, uint64_t job);

/* Gives a leaf its undecided children, best first, and cancels its job. Prune afterwards. */
cairn_status kalah_tree_split(kalah_tree *tree, kalah_node *leaf, cairn_error *error);

#endif
