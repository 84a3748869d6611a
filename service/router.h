/* The ZeroMQ server: a ROUTER socket that answers REQ and DEALER sockets. */
#ifndef SERVICE_ROUTER_H
#define SERVICE_ROUTER_H

#include "core/wire/socket.h"
#include "service/service.h"

typedef struct router router;

/* The router makes its own context. CAIRN_BUSY if the address is in use. */
cairn_status router_start(service *host, const wire_endpoint *where, router **started,
                          cairn_error *error);
/* Ends the searches, and sends the replies under way. */
void router_stop(router *server);

/* With the port that was bound. */
const char *router_address(const router *server);

#endif
