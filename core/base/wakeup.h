/* Waking a thread that waits on sockets: a descriptor that other threads make readable. */
#ifndef CORE_BASE_WAKEUP_H
#define CORE_BASE_WAKEUP_H

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>

#include "core/base/error.h"

static inline cairn_status wakeup_open(int *wakeup, cairn_error *error) {
    *wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return *wakeup >= 0 ? CAIRN_OK : FAIL(error, CAIRN_FAILED, "eventfd: %s", strerror(errno));
}

static inline void wakeup_ring(int wakeup) {
    eventfd_write(wakeup, 1);
}

static inline void wakeup_clear(int wakeup) {
    eventfd_t rings;
    eventfd_read(wakeup, &rings);
}

#endif
