/* Hearing what happens to a socket's connections, which ZeroMQ otherwise keeps to itself. */
#ifndef CORE_WIRE_MONITOR_H
#define CORE_WIRE_MONITOR_H

#include <stdbool.h>
#include <stdint.h>
#include <zmq.h>

#include "core/base/error.h"

enum {
    WIRE_HANDSHAKE_FAILURES = ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL |
                              ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH
};

typedef struct {
    uint16_t kind; /* a ZMQ_EVENT_ */
    uint32_t value;
} wire_event;

/* Makes a socket that receives the `events` of `watched`. ZeroMQ stalls if events have nowhere to
 * go, so stop the monitoring, or the context, before closing it. */
cairn_status wire_monitor_open(void *context, void *watched, int events, void **monitor,
                               cairn_error *error);
/* Never waits. */
bool wire_monitor_next(void *monitor, wire_event *event);

#endif
