/* Showing peers the door. A ROUTER socket cannot close one connection, so this shuts down the
 * connection's descriptor, once the peer has had a moment to read why. Until then the peer is not
 * listened to. */
#ifndef COORDINATOR_DOOR_H
#define COORDINATOR_DOOR_H

#include "core/wire/message.h"

/* Starts zeroed, but for `socket`. */
typedef struct {
    void *socket;
    ARRAY(struct leaver) leavers;
} door;

/* Sends `last_word` and has the connection closed. */
void door_show(door *self, const wire_peer *peer, const Cairn__Envelope *last_word);
bool door_is_shown(const door *self, const wire_peer *peer);
/* Call it several times a second. */
void door_shut(door *self, double now);
void door_free(door *self);

#endif
