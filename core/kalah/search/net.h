/* A small neural network in fixed point, so that it gives the same numbers on every machine.
 *
 *   inputs, each picking a row -> their sum -> ReLU -> NET_NARROW units -> ReLU -> two outputs
 *
 * Networks only order moves and estimate; no exact answer depends on one. */
#ifndef CORE_KALAH_SEARCH_NET_H
#define CORE_KALAH_SEARCH_NET_H

#include <stdint.h>

enum {
    NET_VALUE,
    NET_DOUBT, /* how far off the value is likely to be */
    NET_OUTPUTS,
};

enum {
    NET_WIDE = 64,
    NET_NARROW = 32,
    NET_MAX_INPUTS = 21,

    /* Bits after the point. With weights within the limits below, no sum can overflow. */
    NET_UNIT_BITS = 9, /* of rows and of units */
    NET_MIDDLE_BITS = 9,
    NET_LAST_BITS = 10,
    NET_OUTPUT_BITS = 8,
    NET_ONE = 1 << NET_OUTPUT_BITS,
};
#define NET_ROW_LIMIT 3.0F
#define NET_WEIGHT_LIMIT 1.9F

/* As it lies in a file of weights. */
typedef struct {
    int16_t middle[NET_WIDE / 2][NET_NARROW][2]; /* from two neighbouring wide units */
    int16_t last[NET_OUTPUTS][NET_NARROW];
    int32_t middle_bias[NET_NARROW];
    int32_t last_bias[NET_OUTPUTS];
    int32_t padding[16 - NET_OUTPUTS]; /* so that the rows start on a cache line */
    int16_t rows[][NET_WIDE];
} net;

typedef struct {
    int count;
    uint16_t rows[NET_MAX_INPUTS];
} net_inputs;

/* In units of 1 / NET_ONE. */
typedef struct {
    int32_t values[NET_OUTPUTS];
} net_outputs;

typedef net_outputs net_runner(const net *weights, const net_inputs *inputs);
net_runner net_run_portable, net_run_avx2;

/* The faster of the two that this machine can run. */
net_runner *net_fastest_runner(void);

#endif
