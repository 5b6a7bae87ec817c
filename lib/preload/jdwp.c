#include "lib/preload/jdwp.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/preload/preload.h"
#include "lib/preload/sockets.h"

#define HANDSHAKE "JDWP-Handshake"

/* Offsets in a packet, which starts with its length; and commands, as 256 * set + number. */
enum { FLAGS = 8, COMMAND_SET = 9, COMMAND = 10, SUSPEND_POLICY = 11, HEAD_SIZE = 12 };
enum {
    VM_SUSPEND = 0x0108,
    VM_RESUME = 0x0109,
    THREAD_SUSPEND = 0x0b02,
    THREAD_RESUME = 0x0b03,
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
static bool awaits_debugger;
static struct {
    int of_all;
    int of_threads;
} suspensions;

/* Unless told otherwise, the JVM waits for its debugger before it runs anything. */
static bool starts_suspended(void)
{
    const char *const options = getenv("JAVA_TOOL_OPTIONS");
    FILE *const words = fopen("/proc/self/cmdline", "re");
    bool is_suspended = options == NULL || strstr(options, "suspend=n") == NULL;
    char *word = NULL;

    for (size_t capacity = 0; words != NULL && getdelim(&word, &capacity, '\0', words) > 0;)
        is_suspended &= strstr(word, "suspend=n") == NULL;
    free(word);
    if (words != NULL)
        fclose(words);
    return is_suspended;
}

void jdwp_note_library(const char *name)
{
    if (name == NULL || strcmp(basename(name), "libdt_socket.so") != 0 || has_agent)
        return;
    has_agent = true;
    awaits_debugger = starts_suspended();
    preload_page()->java_suspensions = awaits_debugger;
}

/* A debugger lifts each suspension as it came, or else all of them, one thread after another. */
static void note_packet(const uint8_t head[static HEAD_SIZE])
{
    enum { POLICY_THREAD = 1, POLICY_ALL = 2 };
    const int command = head[FLAGS] == 0 ? head[COMMAND_SET] << 8 | head[COMMAND] : 0;
    const int policy = command == EVENT ? head[SUSPEND_POLICY] : 0;

    pthread_mutex_lock(&lock);
    /* The first event tells of the suspension that it started with. */
    awaits_debugger &= command != EVENT;
    suspensions.of_all += command == VM_SUSPEND || policy == POLICY_ALL;
    suspensions.of_threads += command == THREAD_SUSPEND || policy == POLICY_THREAD;
    if (command == VM_RESUME && suspensions.of_all > 0)
        suspensions.of_all--;
    else if (command == THREAD_RESUME && suspensions.of_threads > 0)
        suspensions.of_threads--;
    else if (command == VM_RESUME || command == THREAD_RESUME)
        suspensions.of_all = suspensions.of_threads = 0;
    preload_page()->java_suspensions =
        awaits_debugger + suspensions.of_all + suspensions.of_threads;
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
            note_packet(head);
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
        suspensions.of_all = suspensions.of_threads = 0;
        debugger_fd = fd;
        /* It answers in its user's time, and no timeout depends on that. */
        sockets_forget(fd);
    } else if (fd == debugger_fd && result > 0) {
        follow(&received, bytes, (size_t)result);
    } else if (fd == debugger_fd && fd >= 0 && result == 0) {
        debugger_fd = -1;
        preload_page()->java_suspensions = 0;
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
