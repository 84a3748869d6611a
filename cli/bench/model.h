/* A model of a cluster that builds a Kalah table, run in simulated time.
 *
 * The jobs, their inputs and their order are those of a real build, from kalah_graph. Leases,
 * placement and commits follow the coordinator's rules. Each worker is a host of its own, with a
 * cache that never evicts:
 *
 *   ready -> leased -> inputs cross the link -> computed -> tiles cross the link -> committed
 */
#ifndef CLI_BENCH_MODEL_H
#define CLI_BENCH_MODEL_H

#include <stdatomic.h>

#include "core/kalah/table/layout.h"

typedef struct {
    double position_seconds, position_bytes;
    double link_rate, disk_rate; /* bytes a second, or INFINITY; the link has that each way */
    double commit_seconds;       /* for each transaction, whatever its size */
} model_costs;

typedef struct {
    double seconds;
    double compute_seconds; /* summed over jobs */
    double path_seconds;    /* of the longest chain of jobs, computing alone */
    double commit_seconds;
    double bytes_sent, bytes_received; /* by the coordinator */
    uint64_t jobs;
} model_outcome;

cairn_status model_run(const kalah_layout *layout, const model_costs *costs, int workers,
                       int threads, const atomic_bool *stop, model_outcome *outcome,
                       cairn_error *error);

#endif
