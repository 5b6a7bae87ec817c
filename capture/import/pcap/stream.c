#include "capture/import/pcap/stream.h"

#include <sys/param.h>

/* An acknowledgement that is further ahead of the data than this belongs to something else. */
enum { LARGEST_WINDOW = 16 << 20 };

/* Of the positions that have this sequence number, the one nearest to the recent data. */
static int64_t find_position(struct stream *stream, uint32_t sequence)
{
    if (!stream->has_position) {
        stream->has_position = true;
        stream->first_position = stream->recent_position = sequence;
    }
    return stream->recent_position + (int32_t)(sequence - (uint32_t)stream->recent_position);
}

static int64_t follow_segment(struct stream *stream, const struct segment *segment)
{
    const int64_t position = find_position(stream, segment->sequence);

    if (segment->sent_size > 0)
        stream->recent_position = position;
    return position;
}

static void note_captured(struct stream *stream, struct stream_range range)
{
    size_t after = stream->captured.count;

    while (after > 0 && stream->captured.items[after - 1].start > range.end)
        after--;
    size_t first = after;
    for (; first > 0 && stream->captured.items[first - 1].end >= range.start; first--) {
        range.start = MIN(range.start, stream->captured.items[first - 1].start);
        range.end = MAX(range.end, stream->captured.items[first - 1].end);
    }
    ARRAY_REMOVE(&stream->captured, first, after - first);
    ARRAY_INSERT(&stream->captured, first, range);
}

static void note_acknowledged(struct stream *stream, int64_t position)
{
    if (!stream->has_acknowledged)
        stream->acknowledged = (struct stream_range){position, position};
    stream->has_acknowledged = true;
    stream->acknowledged.start = MIN(stream->acknowledged.start, position);
    stream->acknowledged.end = MAX(stream->acknowledged.end, position);
}

/* A SYN fixes the start, and a FIN the end. */
static void note_sent(struct stream *stream, struct stream_range range)
{
    if (!stream->has_syn && !stream->has_data && !stream->has_fin)
        stream->whole = range;
    if (!stream->has_syn)
        stream->whole.start = MIN(stream->whole.start, range.start);
    if (!stream->has_fin)
        stream->whole.end = MAX(stream->whole.end, range.end);
}

static void note_syn(struct stream *stream, int64_t position)
{
    note_sent(stream, (struct stream_range){position, position});
    stream->has_syn = true;
}

/* It repeats the last sequence number that was acknowledged, with a byte that means nothing. */
static bool is_keep_alive(const struct stream *stream, const struct segment *segment,
                          int64_t position)
{
    if (segment->sent_size != 1 || (segment->flags & (SEGMENT_SYN | SEGMENT_FIN)))
        return false;
    const bool is_zero = segment->payload.size == 1 && segment->payload.data[0] == '\0';
    const bool is_pushed = segment->flags & SEGMENT_PSH;
    const bool may_repeat = (!stream->has_syn && !stream->has_data) ||
                            (stream->has_acknowledged && stream->acknowledged.end == position + 1);
    return is_zero + !is_pushed + may_repeat >= 2;
}

void stream_survey(struct stream *stream, const struct segment *segment)
{
    if (segment->flags & SEGMENT_RST)
        return;
    const int64_t start = follow_segment(stream, segment);
    const struct stream_range sent = {start, start + (int64_t)segment->sent_size};

    if (is_keep_alive(stream, segment, start)) {
        ARRAY_PUSH(&stream->keep_alives, segment->packet);
        note_acknowledged(stream, sent.end);
        return;
    }
    if (segment->flags & SEGMENT_SYN)
        note_syn(stream, start);
    if (segment->sent_size > 0 || (segment->flags & SEGMENT_FIN))
        note_sent(stream, sent);
    else
        note_acknowledged(stream, start);
    stream->has_data |= segment->sent_size > 0;
    stream->has_fin |= (segment->flags & SEGMENT_FIN) != 0;
    if (segment->payload.size > 0)
        note_captured(stream, (struct stream_range){start, start + (int64_t)segment->payload.size});
}

void stream_survey_reply(struct stream *stream, const struct segment *reply)
{
    if ((reply->flags & (SEGMENT_ACK | SEGMENT_RST)) != SEGMENT_ACK)
        return;
    const int64_t position = find_position(stream, reply->acknowledged);
    if ((reply->flags & SEGMENT_SYN) && !stream->has_syn)
        note_syn(stream, position);
    note_acknowledged(stream, position);
}

bool stream_is_new_syn(const struct stream *stream, const struct segment *segment)
{
    return (segment->flags & SEGMENT_SYN) &&
           (stream->has_syn || stream->has_data || stream->has_fin) &&
           (uint32_t)stream->whole.start != segment->sequence;
}

static void drop_early(struct stream *stream, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_free(&stream->early.items[i].bytes);
    ARRAY_REMOVE(&stream->early, 0, count);
}

void stream_rewind(struct stream *stream)
{
    if (!stream->has_syn && !stream->has_data && !stream->has_fin)
        stream->whole =
            (struct stream_range){stream->acknowledged.start, stream->acknowledged.start};

    /* One byte more than was captured is a FIN that was missed, which takes up a number too. */
    const int64_t beyond = stream->acknowledged.end - stream->whole.end;
    if (stream->has_acknowledged && !stream->has_fin && beyond > 1 && beyond <= LARGEST_WINDOW)
        stream->whole.end = stream->acknowledged.end;

    stream->recent_position = stream->first_position;
    stream->next = stream->whole.start;
    stream->range = stream->keep_alive = 0;
    stream->has_seen_fin = stream->is_closed = false;
    drop_early(stream, stream->early.count);
}

/* Where the capture's bytes go on: at `next` itself, unless that is in a hole. */
static int64_t find_next_captured(struct stream *stream)
{
    while (stream->range < stream->captured.count &&
           stream->captured.items[stream->range].end <= stream->next)
        stream->range++;
    if (stream->range == stream->captured.count)
        return stream->whole.end;
    return MIN(MAX(stream->next, stream->captured.items[stream->range].start), stream->whole.end);
}

static void skip_hole(struct stream *stream, struct stream_sink sink)
{
    const int64_t lost = find_next_captured(stream) - stream->next;

    if (lost <= 0)
        return;
    stream->next += lost;
    sink.take((struct record){.kind = RECORD_GAP, .lost = (uint64_t)lost}, sink.context);
}

/* Delivers what is new in the bytes. False if earlier ones must come first. */
static bool try_to_deliver(struct stream *stream, int64_t position, struct span bytes,
                           struct stream_sink sink)
{
    const int64_t end = MIN(position + (int64_t)bytes.size, stream->whole.end);

    if (end <= MAX(position, stream->next))
        return true;
    if (position > stream->next)
        skip_hole(stream, sink);
    if (position > stream->next)
        return false;
    bytes = span_head(bytes, (size_t)(end - position));
    bytes = span_skip(bytes, (size_t)(stream->next - position));
    stream->next = end;
    sink.take((struct record){.bytes = bytes}, sink.context);
    return true;
}

static void keep_early(struct stream *stream, int64_t position, struct span bytes)
{
    struct stream_piece piece = {.position = position};
    size_t index = stream->early.count;

    while (index > 0 && stream->early.items[index - 1].position > position)
        index--;
    buffer_append(&piece.bytes, bytes);
    ARRAY_INSERT(&stream->early, index, piece);
}

static void deliver_early(struct stream *stream, struct stream_sink sink)
{
    size_t count = 0;

    while (count < stream->early.count &&
           try_to_deliver(stream, stream->early.items[count].position,
                          buffer_span(&stream->early.items[count].bytes), sink))
        count++;
    drop_early(stream, count);
}

void stream_deliver(struct stream *stream, const struct segment *segment, struct stream_sink sink)
{
    if ((segment->flags & SEGMENT_RST) || stream->is_closed)
        return;
    const int64_t position = follow_segment(stream, segment);

    if (stream->keep_alive < stream->keep_alives.count &&
        stream->keep_alives.items[stream->keep_alive] == segment->packet) {
        stream->keep_alive++;
        return;
    }
    if (!try_to_deliver(stream, position, segment->payload, sink))
        keep_early(stream, position, segment->payload);
    deliver_early(stream, sink);
    stream->has_seen_fin |= (segment->flags & SEGMENT_FIN) != 0;
    if (stream->has_seen_fin && find_next_captured(stream) == stream->whole.end) {
        skip_hole(stream, sink);
        stream->is_closed = true;
        sink.take((struct record){.kind = RECORD_CLOSE}, sink.context);
    }
}

void stream_finish(struct stream *stream, struct stream_sink sink)
{
    skip_hole(stream, sink);
}

void stream_free(struct stream *stream)
{
    drop_early(stream, stream->early.count);
    free(stream->early.items);
    free(stream->captured.items);
    free(stream->keep_alives.items);
}
