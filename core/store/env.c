#include "core/store/env.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/store/folder.h"

enum {
    MAX_READERS = 4096, /* the same in every opener, since the first one sizes the table for all */
    LOCK_TABLE_BYTES = (MAX_READERS + 4) * 64, /* a cache line for each, and the header */
    FREE_LIST_CHANGES = 2                      /* that a commit makes besides its own */
};

cairn_status env_make_folder(const char *path, unsigned permissions, cairn_error *error) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/", path) >= (int)sizeof folder)
        return FAIL(error, CAIRN_BAD_INPUT, "the path %.60s... is too long", path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, permissions) != 0 && errno != EEXIST)
            return FAIL(error, CAIRN_FAILED, "cannot create %s: %s", folder, strerror(errno));
        *slash = '/';
    }
    return CAIRN_OK;
}

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/* A map is address space alone, but even that can be limited. */
static uint64_t address_space_left(void) {
    uint64_t limit = limit_on(RLIMIT_AS);
    char pages[32] = "";
    int file = limit == RLIM_INFINITY ? -1 : open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!read(file, pages, sizeof pages - 1);
        close(file);
    }
    return limit - MIN(strtoull(pages, NULL, 10) * (uint64_t)getpagesize(), limit);
}

void env_describe(const char *path, int code, cairn_error *error) {
    /* LMDB reports a short write as EIO. */
    if (code == ENOSPC || code == EDQUOT || (code == EIO && machine_free_disk(path) < 64 * MIB))
        error_format(
            error,
            "the disk that holds %s is full; free some space and run the same command to resume",
            path);
    else if ((code == EIO || code == EFBIG) && limit_on(RLIMIT_FSIZE) != RLIM_INFINITY)
        error_format(error,
                     "cannot write to %s (%s); raise the limit on file size (ulimit -f) and run "
                     "the same command to resume",
                     path, mdb_strerror(code));
    else if ((code == MDB_MAP_FULL || code == MDB_MAP_RESIZED || code == ENOMEM) &&
             limit_on(RLIMIT_AS) != RLIM_INFINITY)
        error_format(error,
                     "%s does not fit in this process's address space of %s; raise that limit "
                     "(ulimit -v) and run the same command again",
                     path, units_size(limit_on(RLIMIT_AS)).text);
    else if (code == MDB_INVALID)
        error_format(error, "%s/data.mdb is damaged, or is no LMDB file; " DB_PAST_REPAIR, path);
    else if (env_is_damage(code))
        error_format(error, "%s/data.mdb is damaged (%s)", path, mdb_strerror(code));
    else
        error_format(error, "cannot use %s: %s", path, mdb_strerror(code));
}

const char *env_network_file_system(const char *path) {
    static const struct {
        uint32_t magic;
        const char *name;
    } known[] = {{0x6969, "NFS"},        {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"},
                 {0x19830326, "BeeGFS"}, {0x00c36400, "CephFS"}, {0xff534d42, "CIFS"},
                 {0xfe534d42, "SMB"},    {0x5346414f, "AFS"},    {0xaad7aaea, "PanFS"}};
    struct statfs disk = {0};
    statfs(path, &disk);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if ((uint32_t)disk.f_type == known[i].magic)
            return known[i].name;
    return NULL;
}

static int reserve(int file, uint64_t size) {
    int code;
    do
        code = fallocate(file, 0, 0, (off_t)size) == 0 ? 0 : errno;
    while (code == EINTR);
    return code == EOPNOTSUPP ? 0 : code;
}

int env_reserve_lock_table(const char *path) {
    int file = open(db_file_in(path, DB_READERS_FILE).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    int code = reserve(file, LOCK_TABLE_BYTES);
    close(file);
    return code;
}

int env_reserve_map(MDB_env *env) {
    int file, code = mdb_env_get_fd(env, &file);
    return code != 0 ? code : reserve(file, env_map_size(env));
}

/* LMDB asserts on pages that make no sense. That is damage, like a fault in the map. */
static void on_assertion(MDB_env *env, const char *message) {
    (void)env;
    (void)message;
    raise(SIGBUS);
}

static int open_with_map(const char *path, unsigned flags, size_t map_size, MDB_env **env) {
    int code = mdb_env_create(env);
    if (code != 0)
        return code;
    mdb_env_set_assert(*env, on_assertion);
    mdb_env_set_maxreaders(*env, MAX_READERS);
    mdb_env_set_mapsize(*env, round_up(map_size, MIB));
    code = mdb_env_open(*env, path, flags | MDB_NOTLS | MDB_NORDAHEAD, 0666);
    if (code != 0) {
        mdb_env_close(*env);
        *env = NULL;
    }
    return code;
}

/* The data file's length, and what the committed pages need of it. */
typedef struct {
    int descriptor;
    uint64_t length, needed, page;
} extent;

static int measure(MDB_env *env, extent *file) {
    MDB_envinfo info;
    MDB_stat pages;
    struct stat found;
    if (mdb_env_info(env, &info) != 0 || mdb_env_stat(env, &pages) != 0 ||
        mdb_env_get_fd(env, &file->descriptor) != 0 || fstat(file->descriptor, &found) != 0)
        return EIO;
    file->length = found.st_size;
    file->page = pages.ms_psize;
    file->needed = (info.me_last_pgno + 1) * file->page;
    return 0;
}

/* Reading past the end of a mapped file raises SIGBUS, so look before anything is read. */
static cairn_status check_length(const char *path, MDB_env *env, cairn_error *error) {
    extent file = {0};
    int code = measure(env, &file);
    if (code != 0)
        return env_failure(path, code, error);
    if (file.length >= file.needed)
        return CAIRN_OK;
    return FAIL(error, CAIRN_DAMAGED,
                "%s/data.mdb is truncated: it has %s bytes of %s; " DB_PAST_REPAIR, path,
                units_count(file.length).text, units_count(file.needed).text);
}

static int set_length(const extent *file, uint64_t length) {
    return length == file->length || ftruncate(file->descriptor, (off_t)length) == 0 ? 0 : errno;
}

int env_make_room(MDB_env *env, size_t changes, uint64_t size) {
    extent file = {0};
    int code = measure(env, &file);
    uint64_t most =
        file.needed + size + (changes + FREE_LIST_CHANGES) * ENV_PAGES_A_CHANGE * file.page;
    return code != 0 ? code : set_length(&file, MAX(file.length, most));
}

int env_fit(MDB_env *env) {
    extent file = {0};
    int code = measure(env, &file);
    return code != 0 ? code : set_length(&file, file.needed);
}

/* The map for a file of `used` bytes: those, and `quarters` of the rest of the `space`. */
static uint64_t share_of(uint64_t space, uint64_t used, int quarters) {
    return used + (space - MIN(used, space)) / 4 * quarters;
}

static int quarters_for(unsigned flags) {
    return flags & MDB_RDONLY ? 2 : 3;
}

static uint64_t whole_disk(const struct statfs *disk) {
    return MIN(disk->f_blocks * disk->f_bsize + GIB, 16384 * GIB);
}

size_t env_map_size(MDB_env *env) {
    MDB_envinfo info = {0};
    mdb_env_info(env, &info);
    return info.me_mapsize;
}

uint64_t env_used_size(MDB_env *env) {
    extent file = {0};
    return measure(env, &file) == 0 ? file.needed : 0;
}

int env_grow_map(MDB_env *env) {
    extent file = {0};
    unsigned flags = 0;
    struct statfs disk;
    if (measure(env, &file) != 0 || mdb_env_get_flags(env, &flags) != 0 ||
        fstatfs(file.descriptor, &disk) != 0)
        return EIO;
    uint64_t old = env_map_size(env), used = MAX(old, file.needed);
    uint64_t space = MIN(address_space_left(), used + whole_disk(&disk)) + old;
    if (space < used + 8 * MIB)
        return MDB_MAP_FULL;
    uint64_t size = round_up(share_of(space, used, quarters_for(flags)), MIB);
    return mdb_env_set_mapsize(env, size) == 0 ? 0 : MDB_PANIC;
}

cairn_status env_open(const char *path, unsigned flags, size_t map_size, MDB_env **env,
                      cairn_error *error) {
    struct statfs disk;
    if (statfs(path, &disk) != 0)
        return env_failure(path, errno, error);
    const char *network = env_network_file_system(path);
    if (network && !(flags & MDB_NOLOCK))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "%s is on %s, where LMDB cannot write safely; give --db a folder on a local "
                    "disk, and copy the result",
                    path, network);
    int code = flags & MDB_NOLOCK ? 0 : env_reserve_lock_table(path);
    if (code != 0)
        return env_failure(path, code, error);

    struct stat file = {0};
    stat(db_file_in(path, DB_DATA_FILE).text, &file);
    size_t size =
        MIN(map_size ? map_size : whole_disk(&disk),
            share_of(address_space_left(), file.st_size, map_size ? 1 : quarters_for(flags)));
    code = open_with_map(path, flags, size, env);
    /* Some processors and sanitizers have less address space than any limit tells of. */
    while (!map_size && (code == ENOMEM || code == EINVAL) && (size /= 2) >= 64 * MIB)
        code = open_with_map(path, flags, size, env);
    if (code != 0)
        return env_failure(path, code, error);

    cairn_status status = check_length(path, *env, error);
    if (status != CAIRN_OK) {
        mdb_env_close(*env);
        *env = NULL;
    }
    return status;
}

bool env_is_at(MDB_env *env, const char *file) {
    int descriptor;
    struct stat open, named;
    return mdb_env_get_fd(env, &descriptor) == 0 && fstat(descriptor, &open) == 0 &&
           stat(file, &named) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino;
}

int env_begin(MDB_env *env, unsigned flags, MDB_txn **transaction, MDB_dbi *keys) {
    int code = mdb_txn_begin(env, NULL, flags, transaction);
    if (code == MDB_READERS_FULL && mdb_reader_check(env, NULL) == 0)
        code = mdb_txn_begin(env, NULL, flags, transaction);
    if (code == 0 && (code = mdb_dbi_open(*transaction, NULL, 0, keys)) != 0)
        mdb_txn_abort(*transaction);
    return code;
}

int env_change(MDB_txn *transaction, MDB_dbi keys, const char *key, bytes value, unsigned flags) {
    MDB_val name = env_key(key);
    if (value.data)
        return mdb_put(transaction, keys, &name, &(MDB_val){value.size, (void *)value.data}, flags);
    int code = mdb_del(transaction, keys, &name, NULL);
    return code == MDB_NOTFOUND ? 0 : code;
}
