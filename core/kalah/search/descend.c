/* The recursion of an exact search. */
#include "core/kalah/search/moves.h"
#include "core/kalah/search/team.h"

enum {
    WORTH_MARKING = 3 * KALAH_BIT, /* below this cost, doing a test twice is cheaper than a mark */
    /* Below this cost, a test's moves are seldom met again, and the memo's cache misses cost more
     * than its hits save. But the forecast is believed for only so many nodes. */
    WORTH_MEMO = 4 * KALAH_BIT,
    TRUSTED_NODES = 256,
    /* Below this cost the memo seldom decides a move, so the moves are ordered while it is fetched.
     */
    WORTH_WAITING = 8 * KALAH_BIT,
};

/* A node's moves, and what is known of them so far. */
typedef struct {
    kalah_frame frame;
    int stones, count;
    bool uses_memo;    /* for its moves */
    bool awaits_memo;  /* before it orders them */
    int lower;         /* the most that any move is known to take */
    int refuted_upper; /* the most that those known to fall short could */
    kalah_move moves[KALAH_MAX_PITS];
    kalah_memo_slot slots[KALAH_MAX_PITS];
    int open_count;
    kalah_option open[KALAH_MAX_PITS];
} node;

typedef enum {
    FALLS_SHORT,
    REACHES,
    UNDECIDED,
} verdict;

static kalah_bounds search(kalah_searcher *searcher, kalah_frame *parent, kalah_test test,
                           kalah_memo_slot slot, kalah_forecast expected);

/* Takes in bounds on the position after a move. */
static inline verdict judge(kalah_searcher *searcher, node *at, const kalah_move *move,
                            kalah_bounds next) {
    kalah_bounds take = kalah_bounds_after(move, at->stones, next);
    at->lower = MAX(at->lower, take.lower);
    if (take.lower >= at->frame.test.target) {
        if (at->frame.ply == 0)
            searcher->witness = (kalah_fact){move->next, next};
        return REACHES;
    }
    if (take.upper >= at->frame.test.target)
        return UNDECIDED;
    at->refuted_upper = MAX(at->refuted_upper, take.upper);
    return FALLS_SHORT;
}

static inline verdict judge_by_memo(kalah_searcher *searcher, node *at, int index) {
    const kalah_move *move = &at->moves[index];
    kalah_bounds next = kalah_memo_get(at->slots[index]);
    next.upper = MIN(next.upper, at->stones - move->gain);
    verdict found = judge(searcher, at, move, next);
    searcher->stats.hits += found != UNDECIDED;
    return found;
}

/* Keeps the moves that the count of stones does not decide. True if that shows one to succeed.
 * It is compiled once for each way of sowing, so that neither slows the other. */
static inline __attribute__((always_inline)) bool list_moves(kalah_searcher *searcher, node *at,
                                                             kalah_sowing_rule sowing) {
    kalah_rules rules = searcher->team->prover->rules;
    rules.sowing = sowing;
    kalah_position position = at->frame.test.position;
    for (uint64_t left = kalah_legal_pits(position.mover); left;) {
        kalah_move *move = &at->moves[at->count];
        *move = kalah_play_fast(&rules, position, kalah_next_pit(&left));
        kalah_bounds next = kalah_bounds_plain(&rules, move->next);
        /* Half the tests of avalanche ask for one stone. */
        if (rules.sowing == KALAH_SOWING_AVALANCHE)
            next.lower = MAX(next.lower, kalah_reaches_store(rules.pits, move->next.mover));
        verdict found = judge(searcher, at, move, next);
        if (found == REACHES)
            return true;
        at->count += found == UNDECIDED;
    }
    return false;
}

static inline verdict judge_by_table(kalah_searcher *searcher, node *at, int index,
                                     kalah_table_entry entry) {
    int take = 0;
    searcher->stats.probes++;
    searcher->status =
        kalah_table_read(searcher->team->prover->table, entry, &take, &searcher->error);
    if (searcher->status == CAIRN_OK)
        return judge(searcher, at, &at->moves[index], (kalah_bounds){take, take});
    searcher->unwind_to = -1;
    return UNDECIDED;
}

/* Starts every move's cache miss, back to back so that their page walks overlap too. */
static inline void locate_moves(const kalah_prover *prover, node *at, int into_table,
                                kalah_table_entry *entries) {
    kalah_position covered[KALAH_MAX_PITS];
    size_t count = 0;
    for (int i = 0; i < at->count; i++) {
        if (at->moves[i].gain >= into_table)
            covered[count++] = at->moves[i].next;
        else if (at->uses_memo)
            at->slots[i] = kalah_memo_locate(&prover->memo, at->moves[i].next);
        else
            at->slots[i] = (kalah_memo_slot){0};
    }
    if (count > 0)
        kalah_table_locate_all(prover->table, covered, count, entries);
    for (int i = 0; i < at->count && at->uses_memo; i++)
        if (at->moves[i].gain < into_table)
            __builtin_prefetch(at->slots[i].bucket);
}

/* Looks every move up before searching any, and leaves the undecided ones in `open`. True if one
 * succeeds. */
static inline bool look_moves_up(kalah_searcher *searcher, node *at) {
    const kalah_prover *prover = searcher->team->prover;
    int into_table = at->stones - prover->table_stones; /* the gain that it takes */
    kalah_table_entry entries[KALAH_MAX_PITS];
    locate_moves(prover, at, into_table, entries);
    for (int i = 0, read = 0; i < at->count && searcher->status == CAIRN_OK; i++) {
        verdict found = UNDECIDED;
        if (at->moves[i].gain >= into_table)
            found = judge_by_table(searcher, at, i, entries[read++]);
        else if (at->awaits_memo)
            found = judge_by_memo(searcher, at, i);
        if (found == REACHES)
            return true;
        if (found == UNDECIDED)
            at->open[at->open_count++] = (kalah_option){.move = at->moves[i], .index = i};
    }
    return false;
}

typedef struct {
    _Atomic uint32_t *place; /* NULL if the test is not worth marking */
    uint32_t value;
} mark;

static inline mark mark_for(const kalah_team *team, const kalah_option *option) {
    if (team->alone || option->forecast.cost < WORTH_MARKING)
        return (mark){0};
    uint64_t hash = kalah_position_hash(option->move.next);
    return (mark){&team->prover->marks[hash % TEAM_MARKS], (uint32_t)(hash >> 32) | 1};
}

static inline bool is_marked(mark busy) {
    return busy.place && atomic_load_explicit(busy.place, memory_order_relaxed) == busy.value;
}

static inline void set_mark(mark busy, uint32_t value) {
    if (busy.place)
        atomic_store_explicit(busy.place, value, memory_order_relaxed);
}

/* True if one succeeds. */
static inline bool search_moves(kalah_searcher *searcher, node *at) {
    const kalah_option *queue[2 * KALAH_MAX_PITS];
    int queued = at->open_count;
    for (int i = 0; i < queued; i++)
        queue[i] = &at->open[i];

    for (int i = 0; i < queued; i++) {
        const kalah_option *option = queue[i];
        /* Since the look-up, an earlier move's search or another thread may have come by here. */
        verdict found =
            i > 0 || !at->awaits_memo ? judge_by_memo(searcher, at, option->index) : UNDECIDED;
        if (found == UNDECIDED) {
            mark busy = mark_for(searcher->team, option);
            if (i < at->open_count && i < queued - 1 &&
                kalah_forecast_is_doubtful(option->forecast) && is_marked(busy)) {
                queue[queued++] = option;
                continue;
            }
            const kalah_move *move = &option->move;
            set_mark(busy, busy.value);
            kalah_bounds next = search(
                searcher, &at->frame, kalah_test_after(move, at->stones, at->frame.test.target),
                at->slots[option->index], kalah_forecast_across(move, option->forecast));
            set_mark(busy, 0);
            found = judge(searcher, at, move, next);
        }
        if (found != FALLS_SHORT || searcher->unwind_to != INT32_MAX)
            return found == REACHES;
    }
    return false;
}

static inline void remember(kalah_searcher *searcher, const kalah_frame *frame,
                            kalah_bounds bounds) {
    const kalah_watcher *watcher = searcher->team->watcher;
    uint64_t nodes = searcher->stats.nodes - frame->entered;
    kalah_memo_put(frame->slot, bounds, nodes);
    searcher->entries += frame->slot.bucket != NULL;
    if (watcher->record && nodes >= watcher->costly)
        watcher->record(watcher->context, &(kalah_finding){frame->test, bounds, nodes, frame->ply});
}

/* Avalanche has no forecast of the cost. */
static inline bool is_cheaper(const kalah_searcher *searcher, kalah_forecast expected, int cost) {
    return expected.cost < cost && searcher->team->prover->rules.sowing == KALAH_SOWING_SINGLE;
}

/* The thread's nodes up to which the memo is left out below a test; 0 if it is not. */
static inline uint64_t trust_until(const kalah_searcher *searcher, const kalah_frame *parent,
                                   kalah_forecast expected) {
    if (!is_cheaper(searcher, expected, WORTH_MEMO))
        return 0;
    return parent->trusted_until ? parent->trusted_until : searcher->stats.nodes + TRUSTED_NODES;
}

/* The bounds that it returns are always true, and decide the test unless it is being abandoned. */
static kalah_bounds search(kalah_searcher *searcher, kalah_frame *parent, kalah_test test,
                           kalah_memo_slot slot, kalah_forecast expected) {
    node at;
    at.frame = (kalah_frame){.parent = parent,
                             .test = test,
                             .slot = slot,
                             .entered = searcher->stats.nodes++,
                             .ply = parent ? parent->ply + 1 : 0};
    at.frame.trusted_until = trust_until(searcher, parent, expected);
    at.uses_memo = searcher->stats.nodes >= at.frame.trusted_until;
    at.awaits_memo = !is_cheaper(searcher, expected, WORTH_WAITING);
    at.stones = kalah_stones(test.position);
    at.count = at.open_count = at.lower = at.refuted_upper = 0;
    if (searcher->stats.nodes >= searcher->polled + searcher->team->poll_nodes)
        kalah_poll(searcher, &at.frame);

    bool passes = searcher->team->prover->rules.sowing == KALAH_SOWING_SINGLE
                      ? list_moves(searcher, &at, KALAH_SOWING_SINGLE)
                      : list_moves(searcher, &at, KALAH_SOWING_AVALANCHE);
    passes = passes || look_moves_up(searcher, &at);
    if (!passes && at.open_count > 0 && searcher->unwind_to == INT32_MAX) {
        searcher->stats.nodes +=
            kalah_guide_order(&searcher->team->guide, test, expected, at.open, at.open_count);
        passes = search_moves(searcher, &at);
    }

    kalah_bounds bounds = {at.lower, at.stones};
    if (searcher->unwind_to == at.frame.ply) {
        /* Someone else decided it, and kalah_poll kept their bounds. */
        searcher->unwind_to = INT32_MAX;
        return kalah_bounds_merge(bounds, searcher->found);
    }
    if (!passes && searcher->unwind_to != INT32_MAX) {
        if (searcher->trail && searcher->unwind_to < 0)
            kalah_leave_step(searcher, &at.frame, at.open, at.open_count);
        /* The turn that secures the root's lower bound is found again from the memo. */
        if (searcher->team->prover->rules.sowing == KALAH_SOWING_AVALANCHE)
            kalah_memo_put(slot, bounds, searcher->stats.nodes - at.frame.entered);
        return bounds;
    }
    searcher->stats.cutoffs += passes;
    if (!passes)
        bounds.upper = at.refuted_upper;
    remember(searcher, &at.frame, bounds);
    return bounds;
}

kalah_bounds kalah_descend(kalah_searcher *searcher, kalah_test test) {
    kalah_memo_slot slot = kalah_memo_locate(&searcher->team->prover->memo, test.position);
    searcher->unwind_to = INT32_MAX;
    return search(searcher, NULL, test, slot, (kalah_forecast){0, KALAH_CERTAIN});
}
