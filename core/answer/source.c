#include "core/answer/source.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/machine.h"

#define RECHECK_SECONDS 0.25 /* between looks at whether the data file has been replaced */

enum {
    CAPTURES = KALAH_CAPTURE_NONE + 1,
    ENDS = KALAH_END_MOVER + 1
};

/* Zero if there is no data file. */
typedef struct {
    dev_t device;
    ino_t inode;
} file_identity;

/* An open database, shared by its views. */
typedef struct {
    atomic_int users;
    db *database;
    file_identity file;
} shared_db;

struct answer_view {
    atomic_int users;
    shared_db *shared;
    uint64_t generation;
    pthread_mutex_t opening;
    kalah_table *_Atomic kalah[KALAH_MAX_PITS * CAPTURES * ENDS];
    peg_tables *peg;
};

struct answer_source {
    pthread_mutex_t lock;
    answer_view *latest;
    double checked;
    char path[];
};

static file_identity identify(const char *path) {
    char name[PATH_MAX + 16];
    struct stat file;
    snprintf(name, sizeof name, "%s/data.mdb", path);
    bool present = stat(name, &file) == 0 && file.st_size > 0;
    return present ? (file_identity){file.st_dev, file.st_ino} : (file_identity){0};
}

static bool same_file(file_identity a, file_identity b) {
    return a.device == b.device && a.inode == b.inode;
}

static void drop_shared(shared_db *shared) {
    if (--shared->users > 0)
        return;
    db_close(shared->database);
    free(shared);
}

static cairn_status make_view(shared_db *shared, answer_view **view, cairn_error *error) {
    answer_view *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    made->generation = db_generation(shared->database);
    cairn_status status = peg_tables_open(shared->database, &made->peg, error);
    if (status != CAIRN_OK) {
        free(made);
        return status;
    }
    made->users = 1;
    made->shared = shared;
    pthread_mutex_init(&made->opening, NULL);
    shared->users++;
    *view = made;
    return CAIRN_OK;
}

void answer_view_drop(answer_view *view) {
    if (!view || --view->users > 0)
        return;
    for (size_t i = 0; i < COUNT_OF(view->kalah); i++)
        if (view->kalah[i])
            kalah_table_close(view->kalah[i]);
    peg_tables_close(view->peg);
    pthread_mutex_destroy(&view->opening);
    drop_shared(view->shared);
    free(view);
}

static cairn_status open_view(const char *path, answer_view **view, cairn_error *error) {
    shared_db *shared = calloc(1, sizeof *shared);
    if (!shared)
        return OUT_OF_MEMORY(error);
    shared->users = 1;
    cairn_status status;
    do { /* again if the file changed meanwhile, since then we cannot tell which one is open */
        db_close(shared->database);
        shared->file = identify(path);
        status = db_open(path, DB_READ, &shared->database, error);
    } while (status == CAIRN_OK && !same_file(shared->file, identify(path)));
    if (status == CAIRN_OK)
        status = make_view(shared, view, error);
    drop_shared(shared);
    return status;
}

static bool file_has_changed(answer_source *source) {
    file_identity held = source->latest->shared->file;
    double now = machine_seconds();
    if (held.inode != 0 && now - source->checked < RECHECK_SECONDS)
        return false;
    source->checked = now;
    return !same_file(held, identify(source->path));
}

static cairn_status refresh(answer_source *source, cairn_error *error) {
    answer_view *old = source->latest;
    /* A new file cannot be opened while the old one holds the folder's lock: keep to the old. */
    cairn_status status = CAIRN_BUSY;
    if (file_has_changed(source))
        status = open_view(source->path, &source->latest, error);
    if (status == CAIRN_BUSY && db_generation(old->shared->database) == old->generation)
        return CAIRN_OK;
    if (status == CAIRN_BUSY)
        status = make_view(old->shared, &source->latest, error);
    if (status == CAIRN_OK)
        answer_view_drop(old);
    else
        source->checked = 0;
    return status;
}

cairn_status answer_view_take(answer_source *source, answer_view **view, cairn_error *error) {
    pthread_mutex_lock(&source->lock);
    cairn_status status = refresh(source, error);
    *view = status == CAIRN_OK ? source->latest : NULL;
    if (*view)
        (*view)->users++;
    pthread_mutex_unlock(&source->lock);
    return status;
}

cairn_status answer_source_open(const char *path, answer_source **source, cairn_error *error) {
    /* The path is kept absolute, since a library's caller may change its working folder. */
    char folder[PATH_MAX] = "";
    bool relative = *path && *path != '/' && getcwd(folder, sizeof folder);
    size_t size = strlen(folder) + strlen(path) + 2;
    answer_source *opened = *source = calloc(1, sizeof *opened + size);
    if (!opened)
        return OUT_OF_MEMORY(error);
    snprintf(opened->path, size, "%s%s%s", folder, relative ? "/" : "", path);
    pthread_mutex_init(&opened->lock, NULL);
    cairn_status status = open_view(opened->path, &opened->latest, error);
    if (status != CAIRN_OK) {
        answer_source_close(opened);
        *source = NULL;
    }
    return status;
}

void answer_source_close(answer_source *source) {
    if (!source)
        return;
    answer_view_drop(source->latest);
    pthread_mutex_destroy(&source->lock);
    free(source);
}

db *answer_view_db(const answer_view *view) {
    return view->shared->database;
}

cairn_status answer_view_kalah(answer_view *view, const kalah_rules *rules,
                               const kalah_table **table, cairn_error *error) {
    size_t slot = ((rules->pits - 1) * CAPTURES + rules->capture) * ENDS + rules->end;
    if ((*table = view->kalah[slot]))
        return CAIRN_OK;
    pthread_mutex_lock(&view->opening);
    kalah_table *opened = view->kalah[slot];
    cairn_status status =
        opened ? CAIRN_OK : kalah_table_open(answer_view_db(view), rules, &opened, error);
    if (status == CAIRN_OK)
        view->kalah[slot] = opened;
    *table = opened;
    pthread_mutex_unlock(&view->opening);
    return status;
}

peg_tables *answer_view_peg(const answer_view *view) {
    return view->peg;
}
