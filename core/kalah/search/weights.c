#include "core/kalah/search/weights.h"

#define EACH_PITS(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)

/* The assembler reads the files, from the top of the source tree. */
#define EMBED(name, pits)                                                                          \
    extern const net kalah_##name##_##pits __attribute__((visibility("hidden")));                  \
    __asm__(".pushsection .rodata\n.balign 64\n"                                                   \
            ".globl kalah_" #name "_" #pits "\n.hidden kalah_" #name "_" #pits "\n"                \
            "kalah_" #name "_" #pits ":\n"                                                         \
            ".incbin \"core/kalah/search/weights/" #name "-" #pits ".bin\"\n.popsection");
#define EMBED_BOTH(pits) EMBED(estimator, pits) EMBED(guide, pits)
EACH_PITS(EMBED_BOTH)

#define ADDRESSES(pits) [pits] = {&kalah_estimator_##pits, &kalah_guide_##pits},
static const struct { const net *estimator, *guide; } fitted[] = {EACH_PITS(ADDRESSES)};

kalah_estimator kalah_fitted_estimator(const kalah_rules *rules) {
    return (kalah_estimator){*rules, fitted[rules->pits].estimator, net_fastest_runner()};
}

kalah_guide kalah_fitted_guide(const kalah_rules *rules, int table_stones) {
    return (kalah_guide){kalah_fitted_estimator(rules), fitted[rules->pits].guide,
                         MAX(table_stones, 0), NULL};
}
