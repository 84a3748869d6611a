/* Usage: replay TARGET FILE...
 * Runs a fuzz target on each file, in any build, and prints the files that passed. */
#include "tests/fuzz/fuzz.h"

static bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    buffer content = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        buffer_append(&content, piece, size);
    fclose(file);
    bytes input = fuzz_copy(buffer_bytes(&content));
    buffer_free(&content);
    return input;
}

int main(int count, char **words) {
    fuzz_target *target = fuzz_target_named(words[1]);
    for (int i = 2; i < count; i++) {
        bytes input = read_file(words[i]);
        target(input);
        fuzz_free(input);
        puts(words[i]);
        fflush(stdout);
    }
    return 0;
}
