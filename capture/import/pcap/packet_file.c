#include "capture/import/pcap/packet_file.h"

#include <pcap/pcap.h>

#include "lib/tape/record.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"

enum { PACKETS_BETWEEN_REPORTS = 1024 };

static pcap_t *open_packets(const struct source *source, struct error *error)
{
    char reason[PCAP_ERRBUF_SIZE];
    pcap_t *const packets = pcap_open_offline(source->path, reason);

    if (packets == NULL) {
        error_set(error, "cannot be read as pcap or pcapng: %s", reason);
        return NULL;
    }
    if (!segment_knows_link(pcap_datalink(packets))) {
        error_set(error,
                  "its link type is %s; gbtape reads Ethernet, loopback, Linux cooked and "
                  "raw IP captures",
                  pcap_datalink_val_to_description_or_dlt(pcap_datalink(packets)));
        pcap_close(packets);
        return NULL;
    }
    return packets;
}

static int64_t packet_unix_us(const struct pcap_pkthdr *header)
{
    const int64_t seconds = clock_earlier(header->ts.tv_sec, TAPE_LATEST_US / SECOND - 1);

    return clock_later(seconds, 0) * SECOND +
           clock_earlier(clock_later(header->ts.tv_usec, 0), SECOND - 1);
}

static void count_packet(struct packet_file *file, const struct segment *segment, bool is_tcp)
{
    if (file->packets++ == 0 || segment->unix_us < file->earliest_unix_us)
        file->earliest_unix_us = segment->unix_us;
    file->other_packets += !is_tcp;
    file->clipped_packets += segment->payload.size < segment->sent_size;
}

static bool read_packets(struct packet_file *file, pcap_t *packets, const char *activity,
                         segment_handler *handle, void *context, struct error *error)
{
    for (int64_t number = 1; !file->has_been_read || number <= file->packets; number++) {
        struct pcap_pkthdr *header = NULL;
        const u_char *bytes = NULL;
        struct segment segment;
        const int status = pcap_next_ex(packets, &header, &bytes);

        if (status == PCAP_ERROR)
            error_set(&file->damage, "%s", pcap_geterr(packets));
        if (status != 1)
            return !file->has_been_read || FAIL(error, "it changed while it was read");
        const struct span packet = {(const char *)bytes, header->caplen};
        const bool is_tcp = segment_decode(pcap_datalink(packets), packet, header->len, &segment);
        segment.packet = number;
        segment.unix_us = packet_unix_us(header);
        if (!file->has_been_read)
            count_packet(file, &segment, is_tcp);
        if (is_tcp && !handle(&segment, context, error))
            return false;
        if (number % PACKETS_BETWEEN_REPORTS == 0 &&
            !source_progress(file->source, activity, ftello(pcap_file(packets)), file->source->size,
                             error))
            return false;
    }
    return true;
}

bool packet_file_read(struct packet_file *file, const char *activity, segment_handler *handle,
                      void *context, struct error *error)
{
    pcap_t *const packets = open_packets(file->source, error);

    if (packets == NULL)
        return false;
    const bool is_ok = read_packets(file, packets, activity, handle, context, error);
    file->has_been_read = true;
    pcap_close(packets);
    return is_ok;
}

bool packet_file_recognizes(struct span head)
{
    /* pcap with microseconds and with nanoseconds, in both byte orders, and pcapng. */
    static const char *const magics[] = {"\xa1\xb2\xc3\xd4", "\xd4\xc3\xb2\xa1", "\xa1\xb2\x3c\x4d",
                                         "\x4d\x3c\xb2\xa1", "\x0a\x0d\x0d\x0a"};

    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_starts_with(head, span_of(magics[i])))
            return true;
    return false;
}

int64_t packet_file_first_unix_us(const struct source *source)
{
    struct error reported_on_import;
    pcap_t *const packets = open_packets(source, &reported_on_import);
    struct pcap_pkthdr header;

    if (packets == NULL)
        return 0;
    const int64_t unix_us = pcap_next(packets, &header) != NULL ? packet_unix_us(&header) : 0;
    pcap_close(packets);
    return unix_us;
}
