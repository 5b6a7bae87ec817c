#include "lib/preload/jdwp.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/preload/preload.h"
#include "lib/preload/sockets.h"
#include "lib/preload/wait.h"

#define HANDSHAKE "JDWP-Handshake"

/* Offsets in a packet, which starts with its length; and commands, as 256 * set + number. */
enum {
    PACKET_ID = 4,
    FLAGS = 8,
    COMMAND_SET = 9,
    COMMAND = 10,
    DATA = 11,
    EVENT_THREAD = 21,
    HEAD_SIZE = 29
};
enum {
    VM_SUSPEND = 0x0108,
    VM_RESUME = 0x0109,
    THREAD_SUSPEND = 0x0b02,
    THREAD_RESUME = 0x0b03,
    CLASS_INVOKE = 0x0303,
    CLASS_NEW_INSTANCE = 0x0304,
    INTERFACE_INVOKE = 0x0501,
    OBJECT_INVOKE = 0x0906,
    EVENT = 0x4064,
};

struct stream {
    uint8_t head[HEAD_SIZE];
    uint32_t offset; /* in the current packet */
};

static atomic_bool has_agent;
static _Atomic int debugger_fd = -1;
static struct stream received;
static struct stream sent;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool awaits_debugger;
static uint32_t invocation; /* the id of a packet that has the JVM run a method; or 0 */

/* The threads that the debugger is known to have stopped. Thread 0 stands for a stop of all. */
enum { MOST_THREADS = 256 };
static struct {
    uint64_t thread;
    int count;
} suspensions[MOST_THREADS];

/* Needs the lock. */
static void publish(void)
{
    int count = awaits_debugger;

    for (size_t i = 0; i < MOST_THREADS; i++)
        count += suspensions[i].count;
    preload_page()->java_suspensions = count;
}

void jdwp_note_library(const char *name)
{
    if (name == NULL || strcmp(basename(name), "libdt_socket.so") != 0 || has_agent)
        return;
    has_agent = awaits_debugger = true;
    publish();
}

void jdwp_note_java_runs(void)
{
    if (!awaits_debugger)
        return;
    pthread_mutex_lock(&lock);
    awaits_debugger = false;
    publish();
    pthread_mutex_unlock(&lock);
}

static void change_suspensions(uint64_t thread, bool of_all, int change)
{
    size_t unused = MOST_THREADS;
    bool is_known = false;

    for (size_t i = 0; i < MOST_THREADS; i++) {
        is_known |= suspensions[i].count > 0 && suspensions[i].thread == thread;
        if (suspensions[i].count == 0)
            unused = i;
        else if (of_all || suspensions[i].thread == thread)
            suspensions[i].count += change;
    }
    if (change > 0 && !is_known && unused < MOST_THREADS) {
        suspensions[unused].thread = thread;
        suspensions[unused].count = 1;
    }
}

static void note_packet(const uint8_t head[static HEAD_SIZE], bool is_from_jvm)
{
    enum { POLICY_NONE = 0, POLICY_ALL = 2 };
    const int command = head[FLAGS] == 0 ? head[COMMAND_SET] << 8 | head[COMMAND] : 0;
    uint64_t thread = 0;
    uint32_t id = 0;

    memcpy(&thread, head + (command == EVENT ? EVENT_THREAD : DATA), sizeof thread);
    memcpy(&id, head + PACKET_ID, sizeof id);
    pthread_mutex_lock(&lock);
    /* The first event tells of the suspension that it started with. */
    awaits_debugger = awaits_debugger && command != EVENT;
    if (command == EVENT && head[DATA] != POLICY_NONE)
        change_suspensions(thread, head[DATA] == POLICY_ALL, 1);
    else if (command == VM_SUSPEND || command == VM_RESUME)
        change_suspensions(0, true, command == VM_SUSPEND ? 1 : -1);
    else if (command == THREAD_SUSPEND || command == THREAD_RESUME)
        change_suspensions(thread, false, command == THREAD_SUSPEND ? 1 : -1);
    /* An IDE lifts a stop of all by resuming one thread after another. */
    if (command == THREAD_RESUME)
        change_suspensions(0, false, -1);
    if (command == CLASS_INVOKE || command == CLASS_NEW_INSTANCE || command == INTERFACE_INVOKE ||
        command == OBJECT_INVOKE)
        invocation = id;
    else if (command == 0 && is_from_jvm && id == invocation)
        invocation = 0;
    wait_set_skipping(invocation != 0);
    publish();
    pthread_mutex_unlock(&lock);
}

static void follow(struct stream *stream, const uint8_t *bytes, size_t size)
{
    const uint8_t *const head = stream->head;

    for (size_t i = 0; i < size; i++) {
        if (stream->offset < HEAD_SIZE)
            stream->head[stream->offset] = bytes[i];
        if (++stream->offset > COMMAND &&
            stream->offset >= ((uint32_t)head[0] << 24 | (uint32_t)head[1] << 16 |
                               (uint32_t)head[2] << 8 | head[3])) {
            note_packet(head, stream == &sent);
            stream->offset = 0;
        }
    }
}

static bool is_handshake(const void *bytes, ssize_t size)
{
    return size == strlen(HANDSHAKE) && memcmp(bytes, HANDSHAKE, strlen(HANDSHAKE)) == 0;
}

ssize_t jdwp_note_received(int fd, const void *bytes, ssize_t result)
{
    if (has_agent && is_handshake(bytes, result)) {
        received = sent = (struct stream){0};
        memset(suspensions, 0, sizeof suspensions);
        debugger_fd = fd;
        /* It answers in its user's time, and no timeout depends on that. */
        sockets_forget(fd);
    } else if (fd == debugger_fd && result > 0) {
        follow(&received, bytes, (size_t)result);
    } else if (fd == debugger_fd && fd >= 0 && result == 0) {
        debugger_fd = -1;
        preload_page()->java_suspensions = 0;
        wait_set_skipping(false);
    }
    return result;
}

void jdwp_note_sending(int fd, const void *bytes, size_t size)
{
    if (fd == debugger_fd && !is_handshake(bytes, (ssize_t)size))
        follow(&sent, bytes, size);
}

void jdwp_note_close(int fd)
{
    jdwp_note_received(fd, "", 0);
}
