#include "core/peg/table/kernel.h"

#define KERNEL(path)                                                                               \
    (peg_kernel) {                                                                                 \
        peg_link_row_##path, peg_gather_##path, peg_collect_##path, peg_count_##path,              \
            peg_count_ends_##path                                                                  \
    }

peg_kernel peg_kernel_for(bool avx2) {
#ifdef __x86_64__
    if (avx2)
        return KERNEL(avx2);
#endif
    (void)avx2;
    return KERNEL(portable);
}
