#include "core/store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/store/env.h"

static const char *const own_files[] = {DB_DATA_FILE, DB_READERS_FILE, DB_LOCK_FILE, DB_COPY_FILE};

db_file_path db_file_in(const char *folder, const char *name) {
    db_file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

bool db_exists(const char *path) {
    struct stat file;
    return stat(db_file_in(path, DB_DATA_FILE).text, &file) == 0 && file.st_size > 0;
}

static bool is_foreign(const char *name) {
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        if (strcmp(name, own_files[i]) == 0)
            return false;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, "lost+found") != 0;
}

/* A folder with no data can become a database only if it holds nothing else. */
static cairn_status check_unused(const char *path, cairn_error *error) {
    DIR *listing = opendir(path);
    if (!listing && errno == ENOENT)
        return CAIRN_OK;
    if (!listing && errno == ENOTDIR)
        return FAIL(error, CAIRN_BAD_INPUT, "%s is not a folder, so it is not a Cairn database",
                    path);
    if (!listing)
        return env_failure(path, errno, error);
    cairn_status status = CAIRN_OK;
    for (struct dirent *entry; status == CAIRN_OK && (entry = readdir(listing));)
        if (is_foreign(entry->d_name))
            status = FAIL(error, CAIRN_BAD_INPUT,
                          "%s is not a Cairn database: it holds other files, such as '%s'; give "
                          "--db a database, or a new or empty folder",
                          path, entry->d_name);
    closedir(listing);
    return status;
}

/* These locks belong to the open file, not to the process, and end with it even on a kill. */
static bool lock_byte(int file, off_t byte) {
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(file, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Byte 0 is the writer's. Every user also takes the byte of its process id, because LMDB's reader
 * table breaks silently when two handles have the same one. */
static cairn_status take_locks(db_folder *folder, db_mode mode, cairn_error *error) {
    const char *path = folder->path;
    if (mode == DB_READ) {
        /* With no lock table to write to there is no build here to keep in step with. */
        if (access(db_file_in(path, DB_READERS_FILE).text, W_OK) != 0 && access(path, W_OK) != 0)
            return CAIRN_OK;
    }
    folder->lock = open(db_file_in(path, DB_LOCK_FILE).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0 && mode == DB_READ)
        return CAIRN_OK;
    if (folder->lock < 0)
        return FAIL(error, CAIRN_FAILED, "cannot write to %s: %s", path, strerror(errno));
    if (mode != DB_READ && !lock_byte(folder->lock, 0))
        return FAIL(error, CAIRN_BUSY,
                    "another process is building in %s; wait for it, use another --db, or if it is "
                    "a coordinator give it the task with --connect",
                    path);
    if (!lock_byte(folder->lock, getpid()))
        return FAIL(error, CAIRN_BUSY,
                    "%s is open already in this process, or in another container's process with "
                    "the same id; share one handle, or one PID namespace",
                    path);
    return CAIRN_OK;
}

static cairn_status make_temporary(const char *parent, db_folder *folder, cairn_error *error) {
    snprintf(folder->path, sizeof folder->path, "%s/cairn-XXXXXX", parent);
    if (mkdtemp(folder->path))
        return CAIRN_OK;
    return FAIL(error, CAIRN_FAILED, "cannot create a temporary database in %s: %s", parent,
                strerror(errno));
}

cairn_status db_folder_claim(const char *path, db_mode mode, db_folder *folder,
                             cairn_error *error) {
    *folder = (db_folder){.lock = -1};
    if (*path == '\0' || strlen(path) > PATH_MAX - 32)
        return FAIL(error, CAIRN_BAD_INPUT, "the database's path is empty or too long");
    if (mode == DB_TEMPORARY)
        return make_temporary(path, folder, error);
    folder->has_data = db_exists(path);
    if (!folder->has_data)
        TRY(check_unused(path, error));
    if (mode == DB_WRITE)
        TRY(env_make_folder(path, 0777, error));
    if (!realpath(path, folder->path))
        snprintf(folder->path, sizeof folder->path, "%s", path);
    return folder->has_data || mode == DB_WRITE ? take_locks(folder, mode, error) : CAIRN_OK;
}

void db_folder_release(db_folder *folder) {
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
}

void db_folder_delete(const char *path) {
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        unlink(db_file_in(path, own_files[i]).text);
    rmdir(path);
}

void db_folder_unlink(db_folder *folder) {
    db_folder_delete(folder->path);
    *strrchr(folder->path, '/') = '\0';
}
