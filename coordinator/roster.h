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

typedef struct member {
    wire_peer peer;
    char name[64];
    uint64_t process;
    int threads;
    holdings *host; /* NULL unless it fetches its inputs into a cache */
    uint64_t store, store_bytes;
    bool pulling, reads_database, unreachable;
    bool available; /* in this round of dispatching */
    double last_heard, last_pinged, rests_until;
    ARRAY(lease *) leases;
    delivery_account *deliveries;
    traffic moved;
} member;

/* Starts zeroed. */
typedef struct {
    ARRAY(member *) members;
    ARRAY(holdings *) hosts;
} roster;

void roster_free(roster *self);

/* NULL if it has not joined. */
member *roster_find(const roster *self, const wire_peer *peer);
cairn_status roster_add(roster *self, const wire_peer *peer, const Cairn__Hello *hello,
                        member **added, cairn_error *error);
/* It must hold no lease. */
void roster_remove(roster *self, member *worker);
/* Notes, at a worker's first Pull, where it finds its inputs. */
void roster_settle(roster *self, member *worker, bool reads_database);

/* NULL if memory ran out. */
lease *lease_grant(member *worker, uint64_t id, task_job *job, double expires);
lease *lease_find(const member *worker, uint64_t id);
/* Frees the lease, and returns its job. */
task_job *lease_end(lease *ended);

#endif
