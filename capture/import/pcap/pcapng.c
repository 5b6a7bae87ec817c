#include "capture/import/pcap/pcapng.h"

#include <pcap/dlt.h>

#include "lib/util/clock.h"

enum { INTERFACE = 1, OLD_PACKET = 2, SIMPLE_PACKET = 3, PACKET = 6 };
enum { TIME_RESOLUTION = 9, TIME_OFFSET = 14, LINKTYPE_RAW = 101 };
enum { SMALLEST_BLOCK = 12, LARGEST_BLOCK = 16 << 20 };

/* 0 beyond the block. */
static uint64_t read_number(const struct pcapng *reader, size_t at, size_t size)
{
    uint64_t number = 0;

    for (size_t i = 0; i < size && at + size <= reader->block.size; i++)
        number = number << 8 |
                 (uint8_t)reader->block.data[at + (reader->is_big_endian ? i : size - 1 - i)];
    return number;
}

static bool read_bytes(struct pcapng *reader, size_t size)
{
    const size_t count = fread(buffer_reserve(&reader->block, size), 1, size, reader->file);

    reader->block.size += count;
    return count == size;
}

static bool read_block(struct pcapng *reader, struct error *damage)
{
    reader->block.size = 0;
    if (!read_bytes(reader, SMALLEST_BLOCK))
        return reader->block.size > 0 && FAIL(damage, "the file is cut off");
    if (span_starts_with(buffer_span(&reader->block), SPAN(PCAPNG_MAGIC))) {
        reader->is_big_endian = reader->block.data[8] == 0x1a;
        reader->interfaces.count = 0;
    }
    const uint64_t size = read_number(reader, 4, 4);
    if (size < SMALLEST_BLOCK || size > LARGEST_BLOCK)
        return FAIL(damage, "a block is damaged");
    if (!read_bytes(reader, size - SMALLEST_BLOCK))
        return FAIL(damage, "the file is cut off");
    return read_number(reader, size - 4, 4) == size || FAIL(damage, "a block is damaged");
}

/* A power of ten, or of two if the top bit is set. */
static uint64_t ticks_per_second(uint64_t resolution)
{
    uint64_t ticks = 1;

    for (uint64_t i = 0; i < (resolution & 0x7f) && ticks <= UINT64_MAX / 10; i++)
        ticks *= resolution & 0x80 ? 2 : 10;
    return ticks;
}

static void add_interface(struct pcapng *reader)
{
    const int type = (int)read_number(reader, 8, 2);
    struct pcapng_interface interface = {type == LINKTYPE_RAW ? DLT_RAW : type, SECOND, 0,
                                         read_number(reader, 12, 4)};

    for (size_t at = 16; read_number(reader, at, 2) != 0 && at + 8 <= reader->block.size;
         at += 4 + ((read_number(reader, at + 2, 2) + 3) & ~3U)) {
        if (read_number(reader, at, 2) == TIME_RESOLUTION)
            interface.ticks_per_second = ticks_per_second(read_number(reader, at + 4, 1));
        else if (read_number(reader, at, 2) == TIME_OFFSET)
            interface.offset_seconds = read_number(reader, at + 4, 8);
    }
    ARRAY_PUSH(&reader->interfaces, interface);
}

static bool take_timed_packet(struct pcapng *reader, uint64_t type, struct packet *packet)
{
    enum { START = 28 };
    const uint64_t index = read_number(reader, 8, type == PACKET ? 4 : 2);
    const uint64_t size = read_number(reader, 20, 4);
    const uint64_t ticks = read_number(reader, 12, 4) << 32 | read_number(reader, 16, 4);

    if (index >= reader->interfaces.count || START + size + 4 > reader->block.size)
        return false;

    const struct pcapng_interface *const interface = &reader->interfaces.items[index];
    const uint64_t rate = interface->ticks_per_second;

    *packet = (struct packet){
        .link_type = interface->link_type,
        .seconds = (int64_t)(ticks / rate + interface->offset_seconds),
        .microseconds = (int64_t)((double)(ticks % rate) * SECOND / (double)rate),
        .bytes = {reader->block.data + START, size},
        .sent_size = read_number(reader, START - 4, 4),
    };
    reader->last_timed = *packet;
    reader->has_time = true;
    return true;
}

/* Reads up to the next packet, and returns its block's type; 0 if there is none. */
static uint64_t find_packet(struct pcapng *reader, struct error *damage)
{
    while (read_block(reader, damage)) {
        const uint64_t type = read_number(reader, 0, 4);

        if (type == INTERFACE)
            add_interface(reader);
        else if (type == PACKET || type == OLD_PACKET || type == SIMPLE_PACKET)
            return type;
    }
    return 0;
}

/* Leaves the time 0 if no packet of the file has one. */
static void look_ahead_for_time(struct pcapng *reader)
{
    const off_t position = ftello(reader->file);
    struct pcapng scout = {.file = reader->file};
    struct error found_later;
    uint64_t type = SIMPLE_PACKET;

    fseeko(reader->file, 0, SEEK_SET);
    while (type == SIMPLE_PACKET)
        type = find_packet(&scout, &found_later);
    if (type != 0)
        take_timed_packet(&scout, type, &reader->last_timed);
    reader->has_time = true;
    fseeko(reader->file, position, SEEK_SET);
    pcapng_free(&scout);
}

/*
 * A simple packet is of the first interface. It has no time, so it gets that of the packet before
 * it, or else after it. Nor does it say where its bytes end and its padding begins.
 */
static bool take_simple_packet(struct pcapng *reader, struct packet *packet)
{
    enum { START = 12 };
    const uint64_t sent_size = read_number(reader, START - 4, 4);

    if (reader->interfaces.count == 0 || START + 4 > reader->block.size)
        return false;
    if (!reader->has_time)
        look_ahead_for_time(reader);

    const struct pcapng_interface *const interface = &reader->interfaces.items[0];
    const bool is_cut = interface->snap_length > 0 && interface->snap_length < sent_size;

    *packet = reader->last_timed;
    packet->link_type = interface->link_type;
    packet->sent_size = sent_size;
    packet->bytes =
        span_head((struct span){reader->block.data + START, reader->block.size - 4 - START},
                  is_cut ? interface->snap_length : sent_size);
    return true;
}

bool pcapng_next(struct pcapng *reader, struct packet *packet, struct error *damage)
{
    const uint64_t type = find_packet(reader, damage);

    if (type == 0)
        return false;
    return (type == SIMPLE_PACKET ? take_simple_packet(reader, packet)
                                  : take_timed_packet(reader, type, packet)) ||
           FAIL(damage, "a block is damaged");
}

void pcapng_free(struct pcapng *reader)
{
    free(reader->interfaces.items);
    buffer_free(&reader->block);
}
