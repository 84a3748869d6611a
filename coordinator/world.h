/* What stands in for the clock, the network and the disk when the scheduler runs in a simulation.
 * A real coordinator has none, and passes NULL to the functions below. */
#ifndef COORDINATOR_WORLD_H
#define COORDINATOR_WORLD_H

#include "core/base/machine.h"
#include "core/wire/message.h"

typedef struct {
    double now;
    /* Takes over a message to a worker. */
    void (*send)(void *context, const wire_peer *to, wire_parcel *parcel);
    void *context;
    /* The size of the block that a small one stands in for. */
    uint64_t (*size_of)(bytes sealed);
} simulated_world;

static inline double world_seconds(const simulated_world *world) {
    return world ? world->now : machine_seconds();
}

static inline uint64_t world_size_of(const simulated_world *world, bytes sealed) {
    return world ? world->size_of(sealed) : sealed.size;
}

#endif
