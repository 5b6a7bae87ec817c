/*
 * Turns a block of records into the bytes that a tape stores, and back. docs/codec.md specifies the
 * bytes; this is the idea.
 *
 * In each batch the server sends almost the same lines again, with slightly different numbers:
 *
 *     SLF {Id Ada} {Location 100.00,20.00,0.00} {Velocity 400.00,0.00,0.00} {Health 100}
 *     SLF {Id Ada} {Location 200.00,20.00,0.00} {Velocity 400.00,0.00,0.00} {Health 100}
 *
 * A general compressor finds the repeated words, but must spell out each new number. CODEC_LINES
 * predicts the numbers instead, and stores only how far off each prediction was. It has four steps.
 *
 * 1. Split each line into a *template* and *tuples* (planner.c). A tuple is one to three numbers
 *    with commas between them (lib/protocol/tuple.h). The template is the text, with a *hole* for
 * each tuple. It is stored once. A line that cannot be split, such as one without a line end, is
 * kept verbatim.
 * 2. Say which template comes next (model.c). Lines come in much the same order in every batch, so
 *    the model remembers what followed each template, and usually only has to confirm its guess.
 * 3. Predict each tuple (field.c). A *cell* remembers the last value of one attribute of one thing,
 *    such as Ada's Location. The encoder picks the best of a few predictions: no change, the last
 *    step again, a step along the Velocity, a place seen before. It stores its pick and the error.
 * 4. Code the picks and errors with rANS (rans.c), an entropy coder that spends a fraction of a bit
 *    on a likely symbol. It learns what is likely as it goes (frequencies.c), separately for each
 *    *column*, which is one attribute of one type of message.
 *
 * The server's lines are coded first, then the client's, then the time and size of each read
 * (records.c). The text of the templates and the verbatim lines goes through zstd.
 *
 * Nothing that the model learns is stored. decoder.c learns the same from the lines that it has
 * already decoded, so it must update the model exactly as encoder.c did. A change to what is learnt
 * is therefore a change of format; only the encoder's choices, in planner.c and in the encoding
 * half of field.c, are free to change.
 *
 * Each block starts with an empty model, so that it can be read alone and damage stays inside it.
 * Traffic that is unlike a game's is stored with plain zstd, if that turns out smaller.
 */
#ifndef GBTAPE_TAPE_CODEC_CODEC_H
#define GBTAPE_TAPE_CODEC_CODEC_H

#include "lib/tape/block.h"
#include "lib/tape/codec/typed_block.h"

/* The values are stored on tapes. */
enum codec_id {
    CODEC_PLAIN = 0, /* not compressed: the journal */
    CODEC_ZSTD = 1,  /* the plain form in zstd frames */
    CODEC_LINES = 2, /* lines as templates and predicted numbers */
};

/* Working memory, kept between blocks. One thread uses it at a time. */
struct codec;

struct codec *codec_new(void);
void codec_free(struct codec *codec);

/* Replaces `stored` with the compressed block and returns the codec that suited it. */
enum codec_id codec_encode(struct codec *codec, const struct block *block, struct buffer *stored);

/* Likewise, with zstd alone: several times faster, and several times larger. */
enum codec_id codec_encode_fast(struct codec *codec, const struct block *block,
                                struct buffer *stored);

/*
 * Replaces `block` with what `stored` holds, which must be exactly `records` records and `bytes`
 * bytes. The input is untrusted: false if it is anything but a consistent block of that size.
 */
bool codec_decode(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                  size_t bytes, struct block *block);

/*
 * Likewise, but where it can, it leaves the block without bytes and replaces `typed` with its
 * lines. That spares printing the numbers, and whoever reads them need not parse them back.
 */
bool codec_decode_typed(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                        size_t bytes, struct block *block, struct typed_block *typed);

/*
 * Of a CODEC_LINES block, far faster than decoding it: each of its lines at least once, with or
 * without its numbers. The text lasts until the codec's next use.
 */
bool codec_templates(struct codec *codec, struct span stored, size_t bytes, struct span *text);

#endif
