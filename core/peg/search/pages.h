/* Zeroed memory for hash tables, in huge pages where the system has them. */
#ifndef CORE_PEG_SEARCH_PAGES_H
#define CORE_PEG_SEARCH_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

/* NULL if there is none. */
static inline void *peg_pages_get(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

static inline void peg_pages_free(void *pages, size_t size) {
    if (pages)
        munmap(pages, size);
}

#endif
