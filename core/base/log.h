/* Where long-running code says what is happening. */
#ifndef CORE_BASE_LOG_H
#define CORE_BASE_LOG_H

#include "core/base/error.h"

/* If `write` is NULL, nothing is said. */
typedef struct {
    void (*write)(void *context, const char *line);
    void *context;
} logger;

/* A line is made as an error's message is, so what a peer sent cannot forge another line. */
#define LOG(log, ...)                                                                              \
    do {                                                                                           \
        if ((log).write) {                                                                         \
            cairn_error line_;                                                                     \
            error_format(&line_, __VA_ARGS__);                                                     \
            (log).write((log).context, line_.message);                                             \
        }                                                                                          \
    } while (0)

#endif
