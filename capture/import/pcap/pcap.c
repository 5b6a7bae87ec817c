/*
 * Imports a packet capture in three passes: one surveys its flows, one decides which of them are
 * GameBots, and one writes those. Each segment that brings new bytes becomes a read.
 */
#include <inttypes.h>

#include "capture/import/importer.h"
#include "capture/import/pcap/classify.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

enum { MOST_PORTS_NAMED = 6 };

/* A flow while it is being written to the tape. */
struct transfer {
    struct track *track;
    int64_t end_us;
    int closes;
    enum side first_closer;
    bool is_reset;
    struct record reset; /* held back, as packets that were under way still follow it */
    size_t gaps;
    uint64_t lost;
};

struct packet_import {
    struct destination *destination;
    struct packet_file file;
    struct flow_table flows;
    struct flow_class *classes; /* by the flow's index */
    struct transfer *transfers; /* likewise */
};

/* Where a stream's records go while one segment is handled. */
struct delivery {
    struct destination *destination;
    struct transfer *transfer;
    int64_t time_us;
    enum side side;
    bool is_ok;
    struct error *error;
};

static void write_record(struct delivery *delivery, enum side side, struct record record)
{
    struct transfer *const transfer = delivery->transfer;

    record.time_us = delivery->time_us;
    record.side = side;
    transfer->end_us = clock_later(transfer->end_us, record.time_us);
    transfer->gaps += record.kind == RECORD_GAP;
    transfer->lost += record.lost;
    if (record.kind == RECORD_CLOSE && transfer->closes++ == 0)
        transfer->first_closer = record.side;
    delivery->is_ok = delivery->is_ok && destination_append(delivery->destination, transfer->track,
                                                            record, delivery->error);
}

static void take_record(struct record record, void *context)
{
    struct delivery *const delivery = context;

    write_record(delivery, delivery->side, record);
}

static struct stream_sink sink_for(struct delivery *delivery, enum side side)
{
    delivery->side = side;
    return (struct stream_sink){take_record, delivery};
}

static struct flow_end *end_of(struct flow *flow, const struct flow_class *class, enum side side)
{
    return &flow->ends[side == SIDE_SERVER ? class->server : !class->server];
}

static void begin_transfer(struct delivery *delivery, struct flow *flow,
                           const struct flow_class *class)
{
    struct connection connection = {.start_us = delivery->time_us,
                                    .start_unix_us = flow->first_unix_us};

    span_copy(span_of(address_format(&end_of(flow, class, SIDE_SERVER)->address).text),
              connection.server_address, sizeof connection.server_address);
    span_copy(span_of(address_format(&end_of(flow, class, SIDE_CLIENT)->address).text),
              connection.client_address, sizeof connection.client_address);
    delivery->transfer->track = destination_begin(delivery->destination, connection);
    if (!class->lacks_start)
        return;
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++)
        if (!end_of(flow, class, side)->stream.has_syn)
            write_record(delivery, side, (struct record){.kind = RECORD_GAP});
}

static void report_gaps(const struct source *source, const struct transfer *transfer,
                        const struct flow_class *class)
{
    const struct connection *const connection = track_connection(transfer->track);

    if (class->lacks_start)
        log_warning("%s: the capture began after connection %" PRId64 " did; marked as a gap",
                    source->name, connection->id);
    if (transfer->lost > 0)
        log_warning("%s: %" PRIu64 " byte%s of connection %" PRId64
                    " did not get into the capture; marked as %s",
                    source->name, transfer->lost, text_plural(transfer->lost), connection->id,
                    transfer->gaps == 1 ? "a gap" : "gaps");
}

static void end_transfer(struct packet_import *import, struct delivery *delivery, struct flow *flow)
{
    const struct flow_class *const class = &import->classes[flow->index];
    struct transfer *const transfer = delivery->transfer;
    const char *ended_by = "";
    const char *ending = ENDING_UNKNOWN;

    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++)
        stream_finish(&end_of(flow, class, side)->stream, sink_for(delivery, side));
    if (transfer->is_reset) {
        delivery->time_us = transfer->reset.time_us;
        write_record(delivery, transfer->reset.side, transfer->reset);
        ended_by = side_name(transfer->reset.side);
        ending = ENDING_RESET;
    }
    if (transfer->closes > 0) {
        ended_by = side_name(transfer->first_closer);
        ending = ENDING_CLOSE;
    }
    report_gaps(import->file.source, transfer, class);
    import->destination->result.flaws += transfer->gaps;
    destination_end(import->destination, transfer->track, transfer->end_us, ended_by, ending);
}

static bool write_segment(const struct segment *segment, void *context, struct error *error)
{
    struct packet_import *const import = context;
    struct flow *const flow = flow_table_find(&import->flows, segment);

    if (flow == NULL)
        return FAIL(error, "it changed while it was read");
    const struct flow_class *const class = &import->classes[flow->index];
    if (!class->is_wanted)
        return true;

    const enum side side = flow_sender(segment) == class->server ? SIDE_SERVER : SIDE_CLIENT;
    struct transfer *const transfer = &import->transfers[flow->index];
    struct delivery delivery = {.destination = import->destination,
                                .transfer = transfer,
                                .time_us = segment->unix_us - import->file.earliest_unix_us,
                                .is_ok = true,
                                .error = error};
    if (transfer->track == NULL)
        begin_transfer(&delivery, flow, class);
    stream_deliver(&end_of(flow, class, side)->stream, segment, sink_for(&delivery, side));
    if ((segment->flags & SEGMENT_RST) && !transfer->is_reset && transfer->closes < SIDE_COUNT) {
        transfer->is_reset = true;
        transfer->reset =
            (struct record){.time_us = delivery.time_us, .side = side, .kind = RECORD_RESET};
    }
    if (segment->packet == flow->last_packet)
        end_transfer(import, &delivery, flow);
    return delivery.is_ok;
}

/* Names a few of the ports that the skipped flows went to, in case one was wanted after all. */
static void describe_skipped(const struct packet_import *import, struct buffer *text)
{
    struct buffer ports = {0};
    size_t port_count = 0;
    size_t flow_count = 0;

    for (size_t i = 0; i < import->flows.list.count; i++) {
        const struct flow *const flow = import->flows.list.items[i];
        char port[16];

        if (import->classes[i].is_wanted)
            continue;
        flow_count++;
        snprintf(port, sizeof port, " %d,",
                 address_port(&flow->ends[import->classes[i].server].address));
        if (!span_contains(buffer_span(&ports), span_of(port)) && port_count <= MOST_PORTS_NAMED)
            buffer_append(&ports, port_count++ < MOST_PORTS_NAMED ? span_of(port) : SPAN(" ...,"));
    }
    if (flow_count > 0)
        buffer_printf(text, "%zu other TCP connection%s (port%s%.*s)", flow_count,
                      text_plural(flow_count), text_plural(port_count), (int)ports.size - 1,
                      ports.data);
    if (import->file.other_packets > 0)
        buffer_printf(text, "%s%" PRId64 " packet%s other than TCP", flow_count > 0 ? " and " : "",
                      import->file.other_packets,
                      text_plural((uint64_t)import->file.other_packets));
    buffer_free(&ports);
}

static void report_file(const struct packet_import *import)
{
    const struct packet_file *const file = &import->file;
    struct buffer skipped = {0};

    describe_skipped(import, &skipped);
    if (skipped.size > 0)
        log_note("%s: skipped %s", file->source->name, buffer_text(&skipped));
    buffer_free(&skipped);
    if (file->clipped_packets > 0)
        log_note("%s: the snap length cut %" PRId64
                 " packet%s short; tcpdump -s 0 keeps them whole",
                 file->source->name, file->clipped_packets,
                 text_plural((uint64_t)file->clipped_packets));
    if (file->damage.text[0] != '\0') {
        log_warning("%s: cannot be read beyond packet %" PRId64 ": %s", file->source->name,
                    file->packets, file->damage.text);
        import->destination->result.flaws++;
    }
}

static bool write_flows(struct packet_import *import, struct error *error)
{
    const int64_t origin_unix_us = import->file.earliest_unix_us;
    int64_t first_unix_us = NEVER;

    report_file(import);
    for (size_t i = 0; i < import->flows.list.count; i++)
        if (import->classes[i].is_wanted)
            first_unix_us =
                clock_earlier(first_unix_us, import->flows.list.items[i]->first_unix_us);
    if (first_unix_us == NEVER && import->destination->request->port_count > 0)
        return FAIL(error, "no connection in it carries anything to or from the --port given");
    if (first_unix_us == NEVER)
        return FAIL(error, "no connection in it looks like GameBots; --port takes those of a "
                           "server's port regardless");
    destination_place(import->destination, import->file.source, origin_unix_us,
                      first_unix_us - origin_unix_us);
    flow_table_rewind(&import->flows);
    return packet_file_read(&import->file, "importing", write_segment, import, error);
}

static bool survey_segment(const struct segment *segment, void *flows, struct error *error)
{
    (void)error;
    flow_table_survey(flows, segment);
    return true;
}

static bool import_pcap(const struct source *source, struct destination *destination,
                        struct error *error)
{
    struct packet_import import = {.destination = destination, .file = {.source = source}};
    bool is_ok = packet_file_read(&import.file, "checking", survey_segment, &import.flows, error);

    import.classes = xcalloc(import.flows.list.count, sizeof *import.classes);
    import.transfers = xcalloc(import.flows.list.count, sizeof *import.transfers);
    is_ok =
        is_ok &&
        classify_flows(&import.file, &import.flows, destination->request, import.classes, error) &&
        write_flows(&import, error);
    free(import.transfers);
    free(import.classes);
    flow_table_free(&import.flows);
    return is_ok;
}

const struct importer pcap_importer = {
    .recognizes = packet_file_recognizes,
    .find_origin_unix_us = packet_file_first_unix_us,
    .run = import_pcap,
};
