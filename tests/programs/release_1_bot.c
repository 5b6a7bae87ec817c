/*
 * The bot of tests/tape/released/version-1-live.db. Never change what it sends.
 *
 * Its commands show what release 1 gave a bot and virtual time does not: a wall clock that stands
 * still through a sleep, one random stream for every process, and no timers between reads.
 */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int server;

static unsigned int draw(void)
{
    unsigned int bits = 0;

    if (getrandom(&bits, sizeof bits, 0) < 0)
        abort();
    return bits;
}

static void *jump_each_minute(void *unused)
{
    for (;;) {
        sleep(60);
        dprintf(server, "JUMP\r\n");
    }
    return unused;
}

static void think(void)
{
    struct timeval now;
    char real_bytes[4];
    FILE *const device = fopen("/dev/urandom", "rb");

    /* These took nothing from the stream. */
    if (device == NULL || fread(real_bytes, sizeof real_bytes, 1, device) != 1)
        abort();
    fclose(device);
    usleep(2000);
    gettimeofday(&now, NULL);
    if (fork() == 0) {
        dprintf(server, "TURNTO {Rotation 0,%u,0}\r\n", draw());
        _exit(0);
    }
    wait(NULL);
    dprintf(server, "ROTATE {Amount %u} {At %lld%06ld}\r\n", draw(), (long long)now.tv_sec,
            (long)now.tv_usec);
}

int main(void)
{
    const char *const port = getenv("GBTAPE_PORT");
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(port ? port : "", NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    char line[4096];
    pthread_t thread;

    server = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(server, (const struct sockaddr *)&address, sizeof address) != 0)
        return 2;
    pthread_create(&thread, NULL, jump_each_minute, NULL);
    for (FILE *const lines = fdopen(server, "r"); fgets(line, sizeof line, lines) != NULL;) {
        if (strncmp(line, "HELLO", strlen("HELLO")) == 0)
            dprintf(server, "READY\r\n");
        else if (strncmp(line, "EHS", strlen("EHS")) == 0)
            dprintf(server, "INIT {Name Old}\r\n");
        else if (strncmp(line, "END", strlen("END")) == 0)
            think();
    }
    return 0;
}
