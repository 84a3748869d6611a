/* Numbered locks that the processes of a host share: bytes of an empty file. The kernel releases
 * those of a process that dies. */
#ifndef WORKER_LOCKS_H
#define WORKER_LOCKS_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A descriptor, or -1. Closing it releases its locks. */
static inline int locks_open(const char *folder, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return -1;
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

/* `kind` is F_WRLCK, F_RDLCK or F_UNLCK. Never waits. The number's lowest two bits do not count. */
static inline bool locks_set(int locks, uint64_t number, short kind) {
    struct flock lock = {
        .l_type = kind, .l_whence = SEEK_SET, .l_start = (off_t)(number >> 2), .l_len = 1};
    return fcntl(locks, F_OFD_SETLK, &lock) == 0;
}

#endif
