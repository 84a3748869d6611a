/* The guard of a listening socket: a thread that admits the keys on the allow-list, through
 * ZeroMQ's authentication protocol (ZAP), and logs the peers that are turned away. */
#ifndef CORE_WIRE_GUARD_H
#define CORE_WIRE_GUARD_H

#include "core/wire/keys.h"
#include "core/wire/socket.h"

/* Call it before binding, once in a context. `own_key` is NULL for a socket without keys. The
 * thread ends when the context is closed. */
cairn_status wire_guard_start(const wire_endpoint *endpoint, const wire_key *own_key, void *socket,
                              cairn_error *error);

#endif
