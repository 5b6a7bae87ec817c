#include "capture/import/pcap/verdict.h"

#include "capture/import/sniff.h"

enum { SAMPLE_SIZE = 8 << 10 };

/* The start of what each end of a flow sent. */
struct evidence {
    struct buffer samples[END_COUNT];
    bool is_judged;
};

struct hearing {
    const struct flow_table *flows;
    const struct import_request *request;
    struct evidence *evidence;
    struct verdict *verdicts;
};

static void add_to_sample(struct record record, void *context)
{
    struct buffer *const sample = context;

    if (sample->size < SAMPLE_SIZE)
        buffer_append(sample, record.kind == RECORD_DATA ? span_head(record.bytes, SAMPLE_SIZE)
                                                         : SPAN("\n"));
}

static bool is_requested(const struct import_request *request, const struct flow_end *end)
{
    for (size_t i = 0; i < request->port_count; i++)
        if (request->ports[i] == address_port(&end->address))
            return true;
    return false;
}

static int find_server(const struct flow *flow, const struct import_request *request,
                       const struct sniff *sniffs)
{
    int scores[END_COUNT];

    if (flow->listener != NO_END)
        return flow->listener;
    if (is_requested(request, &flow->ends[0]) != is_requested(request, &flow->ends[1]))
        return is_requested(request, &flow->ends[1]);
    for (int end = 0; end < END_COUNT; end++)
        scores[end] = sniffs[end].from_server - sniffs[end].from_client;
    return scores[1] > scores[0];
}

/* A server's first line counts where it is known: a log that is fetched over HTTP is no game. */
static bool is_gamebots(const struct flow *flow, int server, const struct sniff *sniffs)
{
    const struct stream *const stream = &flow->ends[server].stream;
    const bool has_first_line = stream->has_syn && stream->captured.count > 0 &&
                                stream->captured.items[0].start <= stream->whole.start;

    if (has_first_line && sniffs[server].starts_foreign)
        return false;
    return sniff_is_gamebots(&sniffs[server]) ||
           (sniffs[!server].from_client > 0 && sniff_is_gamebots(&sniffs[!server]));
}

static void judge(struct hearing *hearing, const struct flow *flow)
{
    struct evidence *const evidence = &hearing->evidence[flow->index];
    struct sniff sniffs[END_COUNT];

    for (int end = 0; end < END_COUNT; end++) {
        sniffs[end] = sniff_sample(buffer_span(&evidence->samples[end]));
        buffer_free(&evidence->samples[end]);
    }
    evidence->is_judged = true;

    const int server = find_server(flow, hearing->request, sniffs);
    const bool has_data = flow->ends[0].stream.has_data || flow->ends[1].stream.has_data;
    hearing->verdicts[flow->index] = (struct verdict){
        .is_wanted = hearing->request->port_count > 0
                         ? has_data && is_requested(hearing->request, &flow->ends[server])
                         : is_gamebots(flow, server, sniffs),
        .lacks_start =
            !flow->ends[server].stream.has_syn && !role_is_greeting(sniffs[server].first_type),
        .server = server,
    };
}

static bool hear_segment(const struct segment *segment, void *context, struct error *error)
{
    struct hearing *const hearing = context;
    struct flow *const flow = flow_table_find(hearing->flows, segment);
    const int sender = flow_sender(segment);

    if (flow == NULL)
        return FAIL(error, "it changed while it was read");
    struct evidence *const evidence = &hearing->evidence[flow->index];
    if (evidence->is_judged)
        return true;
    stream_deliver(&flow->ends[sender].stream, segment,
                   (struct stream_sink){add_to_sample, &evidence->samples[sender]});
    if (segment->packet == flow->last_packet || evidence->samples[sender].size >= SAMPLE_SIZE)
        judge(hearing, flow);
    return true;
}

bool verdicts_reach(struct packet_file *file, struct flow_table *flows,
                    const struct import_request *request, struct verdict *verdicts,
                    struct error *error)
{
    struct evidence *const evidence = xcalloc(flows->list.count, sizeof *evidence);
    struct hearing hearing = {flows, request, evidence, verdicts};

    flow_table_rewind(flows);
    const bool is_ok = packet_file_read(file, "sorting", hear_segment, &hearing, error);
    for (size_t i = 0; i < flows->list.count; i++)
        for (int end = 0; end < END_COUNT; end++)
            buffer_free(&evidence[i].samples[end]);
    free(evidence);
    return is_ok;
}
