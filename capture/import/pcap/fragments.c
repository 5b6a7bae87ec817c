#include "capture/import/pcap/fragments.h"

#include "lib/util/alloc.h"

/* Fragments start at multiples of a unit. */
enum { UNIT_BYTES = 8, MOST_UNITS = 8192 };

struct datagram {
    struct fragment key;
    bool is_open;
    size_t size; /* 0 until the last fragment has come */
    bool has_unit[MOST_UNITS];
    char bytes[MOST_UNITS * UNIT_BYTES];
};

static struct datagram *find_datagram(struct fragments *fragments, const struct fragment *fragment)
{
    for (size_t i = 0; i < COUNT_OF(fragments->datagrams); i++) {
        struct datagram *const datagram = fragments->datagrams[i];

        if (datagram != NULL && datagram->is_open && datagram->key.id == fragment->id &&
            address_compare(&datagram->key.from, &fragment->from) == 0 &&
            address_compare(&datagram->key.to, &fragment->to) == 0)
            return datagram;
    }
    struct datagram **const slot =
        &fragments->datagrams[fragments->next++ % COUNT_OF(fragments->datagrams)];
    if (*slot == NULL)
        *slot = xmalloc(sizeof **slot);
    memset(*slot, 0, offsetof(struct datagram, bytes));
    (*slot)->key = *fragment;
    (*slot)->is_open = true;
    return *slot;
}

bool fragments_add(struct fragments *fragments, const struct fragment *fragment,
                   struct span *payload)
{
    const size_t end = fragment->offset + fragment->bytes.size;

    if (end > (size_t)MOST_UNITS * UNIT_BYTES || (!fragment->is_last && end % UNIT_BYTES != 0))
        return false;
    struct datagram *const datagram = find_datagram(fragments, fragment);
    /* Inside a tunnel, the fragment may itself lie in a datagram's bytes. */
    memmove(datagram->bytes + fragment->offset, fragment->bytes.data, fragment->bytes.size);
    for (size_t unit = fragment->offset / UNIT_BYTES; unit * UNIT_BYTES < end; unit++)
        datagram->has_unit[unit] = true;
    if (fragment->is_last)
        datagram->size = end;
    datagram->is_open = datagram->size == 0 ||
                        memchr(datagram->has_unit, false, (datagram->size - 1) / UNIT_BYTES + 1);
    if (!datagram->is_open)
        *payload = (struct span){datagram->bytes, datagram->size};
    return !datagram->is_open;
}

void fragments_free(struct fragments *fragments)
{
    for (size_t i = 0; i < COUNT_OF(fragments->datagrams); i++)
        free(fragments->datagrams[i]);
}
