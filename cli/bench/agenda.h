/* The events of a simulation that are still to come, earliest first: a binary heap. */
#ifndef CLI_BENCH_AGENDA_H
#define CLI_BENCH_AGENDA_H

#include "core/base/array.h"

typedef struct {
    double time;
    int kind;
    void *subject;
} agenda_event;

typedef ARRAY(agenda_event) agenda;

/* False if memory ran out. */
static inline bool agenda_add(agenda *events, agenda_event event) {
    if (!ARRAY_PUSH(events, event))
        return false;
    size_t at = events->count - 1;
    for (; at > 0 && events->items[(at - 1) / 2].time > event.time; at = (at - 1) / 2)
        events->items[at] = events->items[(at - 1) / 2];
    events->items[at] = event;
    return true;
}

/* There must be one. */
static inline agenda_event agenda_take(agenda *events) {
    agenda_event *heap = events->items, first = heap[0], last = heap[--events->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < events->count; at = child) {
        child += child + 1 < events->count && heap[child + 1].time < heap[child].time;
        if (heap[child].time >= last.time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

#endif
