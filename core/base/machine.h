/* What the machine that we run on has to offer. */
#ifndef CORE_BASE_MACHINE_H
#define CORE_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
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
/* Says that much of a mapped block is about to be read. The database is mapped without read-ahead,
 * which suits lookups, so a block that is not in memory would come from the disk a page at a time.
 * Costs one system call if it is in memory, and nothing if it is small. */
void machine_will_read(const void *block, size_t size);
/* $TMPDIR, or /tmp. */
const char *machine_temporary_folder(void);

#endif
