/* What the machine that we run on has to offer. */
#ifndef CORE_BASE_MACHINE_H
#define CORE_BASE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

/* Seconds on a clock that never goes back. */
double machine_seconds(void);
/* The smaller of RAM and the cgroup's limit. */
uint64_t machine_memory(void);
/* Bytes that we may still write on the file system that holds, or would hold, `path`. */
uint64_t machine_free_disk(const char *path);
/* Whether the AVX2 builds of the *_vector.c files can run. CAIRN_VECTOR=portable says no. */
bool machine_has_avx2(void);
/* An unpredictable number, for identities. */
uint64_t machine_random(void);
/* Equal for two processes just if they run under one kernel and in one PID namespace, which is
 * when they can share an LMDB environment. 0 if that cannot be told. */
uint64_t machine_identity(void);
/* $TMPDIR, or /tmp. */
const char *machine_temporary_folder(void);

#endif
