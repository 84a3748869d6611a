/* The statuses and the error message that every Cairn function reports. */
#ifndef CAIRN_H
#define CAIRN_H

typedef enum {
    CAIRN_OK = 0,
    CAIRN_FAILED = 1,     /* the system let us down: memory, disk, network */
    CAIRN_BAD_INPUT = 2,  /* the request is malformed or past a limit */
    CAIRN_MISSING = 3,    /* the database does not hold the answer */
    CAIRN_DAMAGED = 4,    /* stored data is damaged or in conflict */
    CAIRN_BUSY = 5,       /* someone else has what we need; try later */
    CAIRN_INTERRUPTED = 6 /* stopped on request */
} cairn_status;

/* Filled in by a call that does not return CAIRN_OK. */
typedef struct {
    char message[512];
} cairn_error;

#endif
