#include "capture/import/pcap/classify.h"

#include "capture/import/sniff.h"

enum { SAMPLE_SIZE = 8 << 10 };

/* The start of what each end of a flow sent. */
struct flow_sample {
    struct buffer samples[END_COUNT];
    bool is_classified;
};

struct classifier {
    const struct flow_table *flows;
    const struct import_request *request;
    struct flow_sample *sampled;
    struct flow_class *classes;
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

/* If the server's first line was captured, it must fit: a log fetched over HTTP is no game. */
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

static void classify_flow(struct classifier *classifier, const struct flow *flow)
{
    struct flow_sample *const sampled = &classifier->sampled[flow->index];
    struct sniff sniffs[END_COUNT];

    for (int end = 0; end < END_COUNT; end++) {
        sniffs[end] = sniff_sample(buffer_span(&sampled->samples[end]));
        buffer_free(&sampled->samples[end]);
    }
    sampled->is_classified = true;

    const int server = find_server(flow, classifier->request, sniffs);
    const bool has_data = flow->ends[0].stream.has_data || flow->ends[1].stream.has_data;
    classifier->classes[flow->index] = (struct flow_class){
        .is_wanted = classifier->request->port_count > 0
                         ? has_data && is_requested(classifier->request, &flow->ends[server])
                         : is_gamebots(flow, server, sniffs),
        .lacks_start =
            !flow->ends[server].stream.has_syn && !role_is_greeting(sniffs[server].first_type),
        .server = server,
    };
}

static bool sample_segment(const struct segment *segment, void *context, struct error *error)
{
    struct classifier *const classifier = context;
    struct flow *const flow = flow_table_find(classifier->flows, segment);
    const int sender = flow_sender(segment);

    if (flow == NULL)
        return FAIL(error, "it changed while it was read");
    struct flow_sample *const sampled = &classifier->sampled[flow->index];
    if (sampled->is_classified)
        return true;
    stream_deliver(&flow->ends[sender].stream, segment,
                   (struct stream_sink){add_to_sample, &sampled->samples[sender]});
    if (segment->packet == flow->last_packet || sampled->samples[sender].size >= SAMPLE_SIZE)
        classify_flow(classifier, flow);
    return true;
}

bool classify_flows(struct packet_file *file, struct flow_table *flows,
                    const struct import_request *request, struct flow_class *classes,
                    struct error *error)
{
    struct flow_sample *const sampled = xcalloc(flows->list.count, sizeof *sampled);
    struct classifier classifier = {flows, request, sampled, classes};

    flow_table_rewind(flows);
    const bool is_ok = packet_file_read(file, "sorting", sample_segment, &classifier, error);
    for (size_t i = 0; i < flows->list.count; i++)
        for (int end = 0; end < END_COUNT; end++)
            buffer_free(&sampled[i].samples[end]);
    free(sampled);
    return is_ok;
}
