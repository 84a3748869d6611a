/* Counting jobs and bytes, and how fast they have lately been going. */
#ifndef COORDINATOR_TRAFFIC_H
#define COORDINATOR_TRAFFIC_H

#include <stdint.h>

/* Starts zeroed. */
typedef struct {
    uint64_t count;
    double rate; /* a second */
    uint64_t sampled_count;
    double sampled_at;
} meter;

/* Call it often. About once a second it moves the rate half way to that of the second gone by. */
static inline void meter_sample(meter *self, double now) {
    double seconds = now - self->sampled_at;
    if (seconds < 1)
        return;
    if (self->sampled_at > 0 && self->count >= self->sampled_count) {
        double latest = (double)(self->count - self->sampled_count) / seconds;
        self->rate = self->rate > 0 && latest > 0 ? (self->rate + latest) / 2 : latest;
    }
    self->sampled_count = self->count;
    self->sampled_at = now;
}

typedef struct {
    meter jobs, received, sent;
    uint64_t retries;
} traffic;

static inline void traffic_sample(traffic *self, double now) {
    meter_sample(&self->jobs, now);
    meter_sample(&self->received, now);
    meter_sample(&self->sent, now);
}

#endif
