#include "core/wire/monitor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/machine.h"

cairn_status wire_monitor_open(void *context, void *watched, int events, void **monitor,
                               cairn_error *error) {
    char address[48];
    snprintf(address, sizeof address, "inproc://monitor-%016" PRIx64, machine_random());
    *monitor = zmq_socket(context, ZMQ_PAIR);
    int none = 0;
    if (*monitor && zmq_setsockopt(*monitor, ZMQ_RCVHWM, &none, sizeof none) == 0 &&
        zmq_setsockopt(*monitor, ZMQ_LINGER, &none, sizeof none) == 0 &&
        zmq_socket_monitor(watched, address, events) == 0 && zmq_connect(*monitor, address) == 0)
        return CAIRN_OK;
    error_format(error, "cannot make a socket: %s", zmq_strerror(errno));
    zmq_socket_monitor(watched, NULL, 0);
    if (*monitor)
        zmq_close(*monitor);
    *monitor = NULL;
    return CAIRN_FAILED;
}

/* An event is two frames: | kind, value | address | */
bool wire_monitor_next(void *monitor, wire_event *event) {
    uint8_t frame[sizeof event->kind + sizeof event->value];
    if (zmq_recv(monitor, frame, sizeof frame, ZMQ_DONTWAIT) < 0)
        return false;
    memcpy(&event->kind, frame, sizeof event->kind);
    memcpy(&event->value, frame + sizeof event->kind, sizeof event->value);
    while (zmq_recv(monitor, frame, 0, 0) < 0 && errno == EINTR) {
    }
    return true;
}
