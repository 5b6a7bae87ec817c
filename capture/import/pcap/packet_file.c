#include "capture/import/pcap/packet_file.h"

#include <pcap/pcap.h>

#include "capture/import/pcap/pcapng.h"
#include "lib/tape/record.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { PACKETS_BETWEEN_REPORTS = 1024 };

/* One of the two is in use. */
struct packet_reader {
    pcap_t *pcap;
    struct pcapng pcapng;
};

static bool open_reader(struct packet_reader *reader, const struct source *source,
                        struct error *error)
{
    char reason[PCAP_ERRBUF_SIZE];
    FILE *const file = fopen(source->path, "rbe");

    *reader = (struct packet_reader){.pcapng.file = file};
    if (file == NULL)
        return FAIL_ERRNO(error, "cannot read");
    if (ungetc(getc(file), file) == PCAPNG_MAGIC[0])
        return true;
    reader->pcap = pcap_fopen_offline(file, reason);
    if (reader->pcap != NULL)
        return true;
    fclose(file);
    return FAIL(error, "cannot be read as pcap or pcapng: %s", reason);
}

static void close_reader(struct packet_reader *reader)
{
    if (reader->pcap != NULL)
        pcap_close(reader->pcap);
    else
        fclose(reader->pcapng.file);
    pcapng_free(&reader->pcapng);
}

static bool next_packet(struct packet_reader *reader, struct packet *packet, struct error *damage)
{
    struct pcap_pkthdr *header = NULL;
    const u_char *bytes = NULL;

    if (reader->pcap == NULL)
        return pcapng_next(&reader->pcapng, packet, damage);
    const int status = pcap_next_ex(reader->pcap, &header, &bytes);
    if (status != 1)
        return status == PCAP_ERROR && FAIL(damage, "%s", pcap_geterr(reader->pcap));
    *packet = (struct packet){pcap_datalink(reader->pcap),
                              header->ts.tv_sec,
                              header->ts.tv_usec,
                              {(const char *)bytes, header->caplen},
                              header->len};
    return true;
}

static int64_t packet_unix_us(const struct packet *packet)
{
    const int64_t seconds = clock_earlier(packet->seconds, TAPE_LATEST_US / SECOND - 1);

    return clock_later(seconds, 0) * SECOND +
           clock_earlier(clock_later(packet->microseconds, 0), SECOND - 1);
}

static void count_packet(struct packet_file *file, int link_type, const struct segment *segment,
                         bool is_tcp)
{
    if (file->packets++ == 0 || segment->unix_us < file->earliest_unix_us)
        file->earliest_unix_us = segment->unix_us;
    if (!segment_knows_link(link_type)) {
        file->unreadable_packets++;
        file->unknown_link = link_type;
    } else if (!segment->is_fragment) {
        file->other_packets += !is_tcp;
        file->clipped_packets += segment->payload.size < segment->sent_size;
    }
}

static bool read_packets(struct packet_file *file, struct packet_reader *reader,
                         const char *activity, segment_handler *handle, void *context,
                         struct error *error)
{
    struct fragments fragments = {0};
    bool is_ok = true;

    for (int64_t number = 1; is_ok && (!file->has_been_read || number <= file->packets); number++) {
        struct packet packet;
        struct segment segment;

        if (!next_packet(reader, &packet, &file->damage)) {
            is_ok = !file->has_been_read || FAIL(error, "it changed while it was read");
            break;
        }
        const bool is_tcp =
            segment_decode(packet.link_type, packet.bytes, packet.sent_size, &fragments, &segment);
        segment.packet = number;
        segment.unix_us = packet_unix_us(&packet);
        if (!file->has_been_read)
            count_packet(file, packet.link_type, &segment, is_tcp);
        is_ok = (!is_tcp || handle(&segment, context, error)) &&
                (number % PACKETS_BETWEEN_REPORTS != 0 ||
                 source_progress(file->source, activity, ftello(reader->pcapng.file),
                                 file->source->size, error));
    }
    fragments_free(&fragments);
    return is_ok;
}

static bool check_links(const struct packet_file *file, struct error *error)
{
    if (file->unreadable_packets == 0)
        return true;
    const char *const link = pcap_datalink_val_to_description_or_dlt(file->unknown_link);
    if (file->unreadable_packets == file->packets)
        return FAIL(error,
                    "its link type is %s; gbtape reads Ethernet, loopback, Linux cooked, NFLOG, "
                    "PPPoE and raw IP captures",
                    link);
    log_note("%s: skipped what was captured on a link of the type %s", file->source->name, link);
    return true;
}

bool packet_file_read(struct packet_file *file, const char *activity, segment_handler *handle,
                      void *context, struct error *error)
{
    struct packet_reader reader;

    if (!open_reader(&reader, file->source, error))
        return false;
    const bool is_ok = read_packets(file, &reader, activity, handle, context, error) &&
                       (file->has_been_read || check_links(file, error));
    file->has_been_read = true;
    close_reader(&reader);
    return is_ok;
}

bool packet_file_recognizes(struct span head)
{
    /* pcap with microseconds and with nanoseconds, in both byte orders, and pcapng. */
    static const char *const magics[] = {"\xa1\xb2\xc3\xd4", "\xd4\xc3\xb2\xa1", "\xa1\xb2\x3c\x4d",
                                         "\x4d\x3c\xb2\xa1", PCAPNG_MAGIC};

    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_starts_with(head, span_of(magics[i])))
            return true;
    return false;
}

int64_t packet_file_first_unix_us(const struct source *source)
{
    struct error reported_on_import;
    struct packet_reader reader;
    struct packet packet;

    if (!open_reader(&reader, source, &reported_on_import))
        return 0;
    const int64_t unix_us =
        next_packet(&reader, &packet, &reported_on_import) ? packet_unix_us(&packet) : 0;
    close_reader(&reader);
    return unix_us;
}
