/* ZeroMQ sockets, opened with the options and checks that all of Cairn's need. */
#ifndef CORE_WIRE_SOCKET_H
#define CORE_WIRE_SOCKET_H

#include <zmq.h>

#include "core/base/error.h"

/* Where a socket binds or connects. */
typedef struct {
    void *context;       /* from wire_context_open */
    const char *address; /* tcp://HOST:PORT on loopback, ipc://PATH or inproc://NAME */
} wire_endpoint;

cairn_status wire_context_open(void **context, cairn_error *error);
/* Waits briefly for what its closed sockets have yet to send. */
void wire_context_close(void *context);

/* `type` is ZMQ_ROUTER or the like. Queues have no limit: the protocols bound them. Sending to a
 * peer that is not connected fails at once. Close the socket with zmq_close. */
cairn_status wire_listen(const wire_endpoint *endpoint, int type, void **socket,
                         cairn_error *error);
cairn_status wire_connect(const wire_endpoint *endpoint, int type, void **socket,
                          cairn_error *error);

typedef struct {
    char text[256];
} wire_address;

/* The address that a socket is bound to, with the port filled in if it was given as `*`. */
wire_address wire_bound_address(void *socket);

/* Waits up to `seconds` for `events` on the socket, for a signal, or for `wakeup` (-1 for none) to
 * ring, and clears that. */
void wire_wait(void *socket, short events, int wakeup, double seconds);

#endif
