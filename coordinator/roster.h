/* The workers that have joined, their hosts and their leases. */
#ifndef COORDINATOR_ROSTER_H
#define COORDINATOR_ROSTER_H

#include "coordinator/inputs.h"
#include "coordinator/traffic.h"

typedef struct lease {
    uint64_t id;
    task_job *job;
    struct member *holder;
    double expires;
} lease;

/* A shard that a worker could not reach. */
typedef struct {
    uint64_t shard;
    double seconds; /* for which it is given no job that reads from there; doubles each time */
    double until;   /* 0 once that has passed */
} cut;

typedef struct member {
    wire_peer peer;
    char name[64];
    uint64_t process;
    int threads;
    holdings *host; /* NULL unless it fetches its inputs into a cache */
    uint64_t store, store_bytes;
    catalogue_shard *shard; /* or NULL */
    bool reads_shards, has_slots;
    const task *only_task; /* of one with no slots: the one that it works for, if any */
    uint64_t told;         /* the version of the catalogue whose shards it knows */
    ARRAY(cut) cuts;
    bool pulling, reads_database, unreachable;
    bool available, wants_spare; /* in this round of dispatching */
    double last_heard, last_pinged, rests_until;
    ARRAY(lease *) leases;
    size_t leases_in_slot[TASK_SLOTS];
    delivery_account *deliveries;
    traffic moved;
} member;

/* Starts zeroed. */
typedef struct {
    ARRAY(member *) members;
    ARRAY(holdings *) hosts;
} roster;

void roster_free(roster *self);

/* Both are NULL if it has not joined. */
member *roster_find(const roster *self, const wire_peer *peer);
member *roster_find_shard(const roster *self, uint64_t shard);
cairn_status roster_add(roster *self, const wire_peer *peer, const Cairn__Hello *hello,
                        member **added, cairn_error *error);
/* It must hold no lease. */
void roster_remove(roster *self, member *worker);
/* Notes, at a worker's first Pull, where it finds its inputs. */
void roster_settle(roster *self, member *worker, bool reads_database);

/* Whether it is a command's own, in the coordinator's process, so that blocks pass without a copy.
 */
static inline bool member_is_embedded(const member *worker) {
    return worker->peer.descriptor < 0 && worker->reads_database; /* a simulated one does not */
}

/* Notes that the worker could not reach a shard. False if that is no news. */
bool member_cut_off(member *worker, uint64_t shard, double now);
bool member_is_cut_off(const member *worker, uint64_t shard);
/* Ends the cuts whose time has passed. True if there were any. */
bool member_try_cuts_again(member *worker, double now);
/* That shard has joined again. */
void roster_mend_cuts(roster *self, uint64_t shard);

/* NULL if memory ran out. */
lease *lease_grant(member *worker, uint64_t id, task_job *job, double expires);
lease *lease_find(const member *worker, uint64_t id);
/* Frees the lease, and returns its job. */
task_job *lease_end(lease *ended);

#endif
