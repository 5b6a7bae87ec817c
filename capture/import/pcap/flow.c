#include "capture/import/pcap/flow.h"

#include <search.h>

static int compare_flows(const void *a, const void *b)
{
    const struct flow_end *const first = ((const struct flow *)a)->ends;
    const struct flow_end *const second = ((const struct flow *)b)->ends;
    const int order = address_compare(&first[0].address, &second[0].address);

    return order != 0 ? order : address_compare(&first[1].address, &second[1].address);
}

int flow_sender(const struct segment *segment)
{
    return address_compare(&segment->from, &segment->to) > 0;
}

static void set_addresses(struct flow *flow, const struct segment *segment)
{
    const int sender = flow_sender(segment);

    flow->ends[sender].address = segment->from;
    flow->ends[!sender].address = segment->to;
}

static struct flow *find_latest(const struct flow_table *table, const struct segment *segment)
{
    struct flow key;

    set_addresses(&key, segment);
    struct flow *const *const found = tfind(&key, &table->latest, compare_flows);
    return found ? *found : NULL;
}

static struct flow *add_flow(struct flow_table *table, const struct segment *segment,
                             struct flow *earlier)
{
    struct flow *const flow = xmalloc(sizeof *flow);

    *flow = (struct flow){.index = table->list.count,
                          .listener = NO_END,
                          .first_packet = segment->packet,
                          .first_unix_us = segment->unix_us,
                          .earlier = earlier};
    set_addresses(flow, segment);
    ARRAY_PUSH(&table->list, flow);
    *(struct flow **)or_die(tsearch(flow, &table->latest, compare_flows)) = flow;
    return flow;
}

/* Whether the segment opens another connection between the same ports. */
static bool is_port_reuse(const struct flow *flow, const struct segment *segment)
{
    const bool has_ended =
        flow->has_reset || flow->ends[0].stream.has_fin || flow->ends[1].stream.has_fin;

    return ((segment->flags & (SEGMENT_SYN | SEGMENT_ACK)) == SEGMENT_SYN && has_ended) ||
           stream_is_new_syn(&flow->ends[flow_sender(segment)].stream, segment);
}

void flow_table_survey(struct flow_table *table, const struct segment *segment)
{
    const int sender = flow_sender(segment);
    struct flow *flow = find_latest(table, segment);

    if (flow == NULL || is_port_reuse(flow, segment))
        flow = add_flow(table, segment, flow);
    if (segment->flags & SEGMENT_SYN)
        flow->listener = segment->flags & SEGMENT_ACK ? sender : !sender;
    flow->has_reset |= (segment->flags & SEGMENT_RST) != 0;
    flow->last_packet = segment->packet;
    stream_survey(&flow->ends[sender].stream, segment);
    stream_survey_reply(&flow->ends[!sender].stream, segment);
}

void flow_table_rewind(struct flow_table *table)
{
    for (size_t i = 0; i < table->list.count; i++)
        for (int end = 0; end < END_COUNT; end++)
            stream_rewind(&table->list.items[i]->ends[end].stream);
}

struct flow *flow_table_find(const struct flow_table *table, const struct segment *segment)
{
    struct flow *flow = find_latest(table, segment);

    while (flow != NULL && flow->first_packet > segment->packet)
        flow = flow->earlier;
    return flow != NULL && segment->packet <= flow->last_packet ? flow : NULL;
}

static void leave_to_list(void *flow)
{
    (void)flow;
}

void flow_table_free(struct flow_table *table)
{
    tdestroy(table->latest, leave_to_list);
    for (size_t i = 0; i < table->list.count; i++) {
        for (int end = 0; end < END_COUNT; end++)
            stream_free(&table->list.items[i]->ends[end].stream);
        free(table->list.items[i]);
    }
    free(table->list.items);
}
