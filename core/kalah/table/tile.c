#include "core/kalah/table/tile.h"

typedef struct {
    uint8_t codec, plane_count;
    uint16_t lines, columns, reserved;
} header;
_Static_assert(sizeof(header) == KALAH_TILE_HEADER, "the header has no padding");

kalah_tile kalah_tile_shape(uint32_t lines, uint32_t columns) {
    kalah_tile tile = {.lines = lines, .columns = columns};
    tile.groups = divide_up(columns, KALAH_GROUP);
    tile.line_bytes = tile.groups + divide_up(columns, 2);
    tile.directory = KALAH_TILE_HEADER + lines * tile.line_bytes + KALAH_TILE_PADDING;
    tile.planes = tile.directory + divide_up((size_t)lines * tile.groups, KALAH_DIRECTORY_GROUPS) *
                                       KALAH_DIRECTORY_ENTRY;
    return tile;
}

cairn_status kalah_tile_open(const char *key, bytes payload, uint32_t lines, uint32_t columns,
                             kalah_tile *tile, cairn_error *error) {
    header found = {0};
    if (payload.size >= sizeof found)
        memcpy(&found, payload.data, sizeof found);
    if (found.codec > KALAH_CODEC_NIBBLES)
        return FAIL(error, CAIRN_BAD_INPUT, "the block %s has coding %d; use a newer Cairn", key,
                    found.codec);
    *tile = kalah_tile_shape(lines, columns);
    if (found.codec != KALAH_CODEC_NIBBLES || found.lines != lines || found.columns != columns ||
        found.plane_count > KALAH_MAX_PLANES || payload.size < tile->planes)
        return FAIL(error, CAIRN_DAMAGED, "the block %s is damaged: it is no tile of %u by %u", key,
                    lines, columns);
    tile->data = payload.data;
    tile->plane_count = found.plane_count;
    if (found.plane_count > 0)
        tile->wide_groups = (payload.size - tile->planes) / 8 / found.plane_count;
    return CAIRN_OK;
}

static void write_directory(uint8_t *entry, const uint8_t *end, const kalah_wide_group *wide,
                            size_t wide_count) {
    size_t next = 0;
    for (uint32_t first = 0; entry < end; first += KALAH_DIRECTORY_GROUPS) {
        store_u32(entry, next);
        uint32_t bits = 0;
        for (; next < wide_count && wide[next].number < first + KALAH_DIRECTORY_GROUPS; next++)
            bits |= 1U << (wide[next].number - first);
        store_u32(entry + 4, bits);
        entry += KALAH_DIRECTORY_ENTRY;
    }
}

void kalah_tile_finish(buffer *block, const kalah_tile *shape, const kalah_wide_group *wide,
                       size_t wide_count) {
    header written = {KALAH_CODEC_NIBBLES, 0, shape->lines, shape->columns, 0};
    for (size_t i = 0; i < wide_count; i++)
        for (int plane = written.plane_count; plane < KALAH_MAX_PLANES; plane++)
            if (wide[i].planes[plane])
                written.plane_count = plane + 1;

    size_t plane_bytes = (size_t)written.plane_count * 8;
    block->size = shape->directory - KALAH_TILE_PADDING;
    if (!buffer_extend(block, shape->planes + wide_count * plane_bytes - block->size))
        return;
    memcpy(block->data, &written, sizeof written);
    memset(block->data + shape->directory - KALAH_TILE_PADDING, 0, KALAH_TILE_PADDING);
    write_directory(block->data + shape->directory, block->data + shape->planes, wide, wide_count);
    for (size_t i = 0; i < wide_count; i++)
        memcpy(block->data + shape->planes + i * plane_bytes, wide[i].planes, plane_bytes);
}
