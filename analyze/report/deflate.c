#include "analyze/report/deflate.h"

#include <endian.h>
#include <sys/param.h>
#define ZLIB_CONST
#include <zlib.h>

#include "lib/util/alloc.h"

enum {
    PIECE_BYTES = 256 << 10,
    WINDOW_BYTES = 1 << MAX_WBITS,
    LEVEL = 5, /* level 6 takes twice as long, to save 3% */
    MEMORY_LEVEL = 8,
    FLUSH_BYTES = 16
};

/* Each piece ends on a whole byte, and may refer back to the one before. Joined, they are one
 * stream. */
struct piece {
    struct task task;
    struct span all;
    size_t start;
    struct buffer deflated;
};

static void deflate_piece(void *context)
{
    struct piece *const piece = context;
    const struct span bytes = span_head(span_skip(piece->all, piece->start), PIECE_BYTES);
    const size_t window = MIN(piece->start, WINDOW_BYTES);
    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};

    /* With room for the worst case, only a lack of memory can make these fail. */
    or_die(deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) ==
                   Z_OK
               ? piece
               : NULL);
    deflateSetDictionary(&stream, stream.next_in - window, (uInt)window);
    stream.avail_out = (uInt)deflateBound(&stream, bytes.size) + FLUSH_BYTES;
    stream.next_out = (Bytef *)buffer_reserve(&piece->deflated, stream.avail_out);
    deflate(&stream, piece->start + PIECE_BYTES > piece->all.size ? Z_FINISH : Z_SYNC_FLUSH);
    piece->deflated.size = stream.total_out;
    deflateEnd(&stream);
}

void deflate_append(struct buffer *out, struct span bytes, struct task_pool *pool)
{
    const size_t count = bytes.size / PIECE_BYTES + 1;
    struct piece *const pieces = xcalloc(count, sizeof *pieces);

    for (size_t i = 0; i < count; i++) {
        pieces[i] =
            (struct piece){{deflate_piece, .context = &pieces[i]}, bytes, .start = i * PIECE_BYTES};
        task_start(pool, &pieces[i].task);
    }
    const uint32_t checksum =
        htobe32((uint32_t)adler32_z(1, (const Bytef *)bytes.data, bytes.size));

    buffer_append(out, SPAN("\x78\x9c"));
    for (size_t i = 0; i < count; i++) {
        task_finish(pool, &pieces[i].task);
        buffer_append(out, buffer_span(&pieces[i].deflated));
        buffer_free(&pieces[i].deflated);
    }
    buffer_append(out, (struct span){(const char *)&checksum, sizeof checksum});
    free(pieces);
}
