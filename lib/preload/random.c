#include "lib/preload/random.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "lib/preload/keys.h"
#include "lib/preload/processes.h"
#include "lib/preload/wait.h"
#include "lib/util/rng.h"

enum { BITS_FOR_CALLS = 40 };

/* std::random_device::_M_getval(), which uses RDSEED. */
#define RANDOM_DEVICE_GETVAL "_ZNSt13random_device9_M_getvalEv"
unsigned int random_device_getval(void *device) __asm__(RANDOM_DEVICE_GETVAL);

#if !__GLIBC_PREREQ(2, 36)
uint32_t arc4random(void);
void arc4random_buf(void *bytes, size_t size);
uint32_t arc4random_uniform(uint32_t bound);
#endif

static _Atomic uint64_t calls;

uint64_t random_stream(void)
{
    static _Atomic pid_t owner;
    static _Atomic uint64_t stream;

    /* Processes that start together take their streams one by one. */
    if (owner != getpid())
        wait_for_turn();
    if (owner != getpid()) {
        stream = processes_take_random_stream();
        calls = 0;
        owner = getpid();
    }
    return stream;
}

bool random_fill(void *bytes, size_t size, const void *caller)
{
    const struct shared_page *const page = preload_page();
    struct rng rng = {(uint64_t)page->seed};

    if (!page->sets_random || size == 0)
        return page->sets_random;
    const uint64_t stream = random_stream();
    rng.state += stream >> 32 << 32;
    rng.state = rng_next(&rng) + (stream << BITS_FOR_CALLS) + calls++;
    rng.state = rng_next(&rng);
    /* The call has counted all the same, as it did on older tapes. */
    if (keys_are_made_by(caller))
        return false;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        const uint64_t bits = rng_next(&rng);

        memcpy((char *)bytes + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    return true;
}

EXPORT ssize_t getrandom(void *bytes, size_t size, unsigned int flags)
{
    FIND_REAL(getrandom);

    return random_fill(bytes, size, CALLER) ? (ssize_t)size : real(bytes, size, flags);
}

EXPORT int getentropy(void *bytes, size_t size)
{
    FIND_REAL(getentropy);

    return random_fill(bytes, size, CALLER) && !keys_are_made_by_own_openssl(CALLER)
               ? 0
               : real(bytes, size);
}

EXPORT uint32_t arc4random(void)
{
    FIND_REAL(arc4random);
    uint32_t bits = 0;

    return random_fill(&bits, sizeof bits, CALLER) ? bits : real();
}

EXPORT void arc4random_buf(void *bytes, size_t size)
{
    FIND_REAL(arc4random_buf);

    if (!random_fill(bytes, size, CALLER))
        real(bytes, size);
}

EXPORT uint32_t arc4random_uniform(uint32_t bound)
{
    FIND_REAL(arc4random_uniform);
    struct rng rng = {0};

    return random_fill(&rng, sizeof rng, CALLER) ? (uint32_t)rng_below(&rng, bound) : real(bound);
}

EXPORT unsigned int random_device_getval(void *device)
{
    static _Atomic(any_function) cache;
    uint32_t bits = 0;

    if (random_fill(&bits, sizeof bits, CALLER))
        return bits;
    /* libstdc++ is out of reach if it was loaded for a plug-in alone. */
    const any_function real = preload_find(&cache, RANDOM_DEVICE_GETVAL);
    if (real == NULL)
        return getentropy(&bits, sizeof bits) == 0 ? bits : 0;
    return ((unsigned int (*)(void *))real)(device);
}
