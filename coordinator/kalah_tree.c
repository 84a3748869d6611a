#include "coordinator/kalah_tree.h"

#include <stdlib.h>

#include "core/kalah/search/weights.h"

static kalah_guide guide_of(const kalah_tree *tree) {
    return kalah_fitted_guide(&tree->ledger->rules, kalah_ledger_table_stones(tree->ledger));
}

cairn_status kalah_tree_plant(kalah_tree *tree, kalah_test test, cairn_error *error) {
    tree->root = malloc(sizeof *tree->root);
    if (!tree->root)
        return OUT_OF_MEMORY(error);
    kalah_guide guide = guide_of(tree);
    *tree->root = (kalah_node){.test = test, .forecast = kalah_guide_forecast(&guide, test)};
    return CAIRN_OK;
}

kalah_node *kalah_tree_end(kalah_tree *tree, uint64_t job) {
    for (size_t i = 0; i < tree->running.count; i++) {
        kalah_node *leaf = tree->running.items[i];
        if (leaf->job == job) {
            tree->running.items[i] = tree->running.items[--tree->running.count];
            leaf->job = 0;
            return leaf;
        }
    }
    return NULL;
}

static void withdraw(kalah_tree *tree, const kalah_node *node) {
    if (!node->job)
        return;
    if (tree->cancel)
        tree->cancel(tree->context, node->job);
    kalah_tree_end(tree, node->job);
}

/* Takes a node out of the list that `link` is in. */
static void drop(kalah_tree *tree, kalah_node **link) {
    kalah_node *node = *link;
    while (node->eldest)
        drop(tree, &node->eldest);
    withdraw(tree, node);
    *link = node->younger;
    free(node);
}

void kalah_tree_free(kalah_tree *tree) {
    tree->cancel = NULL;
    if (tree->root)
        drop(tree, &tree->root);
    free(tree->running.items);
    free(tree->notes);
}

static cairn_status prune_siblings(kalah_tree *tree, kalah_node **link, cairn_error *error) {
    while (*link) {
        kalah_node *node = *link;
        TRY(prune_siblings(tree, &node->eldest, error));
        kalah_survey survey;
        TRY(kalah_ledger_survey(tree->ledger, node->test.position, &survey, error));
        if (node == tree->root ? kalah_survey_answers(&survey, node->test.target)
                               : kalah_bounds_decide(survey.bounds, node->test.target)) {
            TRY(kalah_ledger_learn(tree->ledger, (kalah_fact){node->test.position, survey.bounds},
                                   error));
            drop(tree, link);
        } else {
            link = &node->younger;
        }
    }
    return CAIRN_OK;
}

cairn_status kalah_tree_prune(kalah_tree *tree, cairn_error *error) {
    return prune_siblings(tree, &tree->root, error);
}

static kalah_node *ready_among(kalah_node *eldest) {
    for (kalah_node *node = eldest; node; node = node->younger) {
        kalah_node *leaf = node->eldest ? ready_among(node->eldest) : node->job ? NULL : node;
        if (leaf || !node->doubtful)
            return leaf;
    }
    return NULL;
}

kalah_node *kalah_tree_ready_leaf(const kalah_tree *tree) {
    return ready_among(tree->root);
}

cairn_status kalah_tree_start(kalah_tree *tree, kalah_node *leaf, uint64_t job, double now,
                              cairn_error *error) {
    if (!ARRAY_PUSH(&tree->running, leaf))
        return OUT_OF_MEMORY(error);
    leaf->job = job;
    leaf->started = now;
    return CAIRN_OK;
}

cairn_status kalah_tree_split(kalah_tree *tree, kalah_node *leaf, cairn_error *error) {
    withdraw(tree, leaf);
    kalah_survey survey;
    TRY(kalah_ledger_survey(tree->ledger, leaf->test.position, &survey, error));
    kalah_option options[KALAH_MAX_PITS];
    int count = 0;
    for (int i = survey.count - 1; i >= 0; i--)
        if (!kalah_bounds_decide(survey.takes[i], leaf->test.target))
            options[count++] = (kalah_option){.move = survey.moves[i]};
    kalah_guide guide = guide_of(tree);
    guide.notes = tree->notes = tree->notes ? tree->notes : calloc(1, sizeof *tree->notes);
    kalah_guide_order(&guide, leaf->test, leaf->forecast, options, count);

    for (const kalah_option *option = options + count; option-- > options;) {
        kalah_node *child = malloc(sizeof *child);
        if (!child)
            return OUT_OF_MEMORY(error);
        *child =
            (kalah_node){.test = kalah_test_after(&option->move, survey.stones, leaf->test.target),
                         .forecast = kalah_forecast_across(&option->move, option->forecast),
                         .doubtful = kalah_forecast_is_doubtful(option->forecast),
                         .younger = leaf->eldest};
        leaf->eldest = child;
    }
    return CAIRN_OK;
}
