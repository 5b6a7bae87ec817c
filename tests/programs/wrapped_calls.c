/*
 * Makes the call that its argument names, once the game has greeted it, and prints what came of it:
 * how long a wait took, how far a clock moved during a sleep, or some random bits.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <threads.h>
#include <unistd.h>

#include "lib/util/clock.h"
#include "tests/programs/game.h"

enum { SECONDS = 1000 };

#define DEVICE "/dev/urandom"

/* In a function that says whether the call went as it should. */
#define CALL(name, expression)                                                                     \
    if (strcmp(wanted, name) == 0)                                                                 \
    return (expression)

static const char *wanted;
static int game;
static const struct timespec duration = {.tv_sec = SECONDS};
static struct timespec wall;
static struct timespec monotonic;

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER;
static mtx_t held_c11;
static pthread_t holder;
static sem_t semaphore;

static void *hold_locks(void *unused)
{
    pthread_mutex_lock(&held);
    pthread_rwlock_wrlock(&written);
    mtx_lock(&held_c11);
    sem_post(&semaphore);
    for (;;)
        pause();
    return unused;
}

static bool failed_with(long result, int cause)
{
    return result < 0 && errno == cause;
}

static bool sleep_or_poll(void)
{
    struct pollfd input = {game, POLLIN, 0};
    struct epoll_event event;

    CALL("sleep", sleep(SECONDS) == 0);
    CALL("usleep", usleep(SECONDS * SECOND) == 0);
    CALL("nanosleep", nanosleep(&duration, NULL) == 0);
    CALL("clock_nanosleep", clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &wall, NULL) == 0);
    CALL("thrd_sleep", thrd_sleep(&duration, NULL) == 0);
    CALL("SYS_nanosleep", syscall(SYS_nanosleep, &duration, NULL) == 0);
    CALL("SYS_clock_nanosleep",
         syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &duration, NULL) == 0);
    CALL("poll", poll(&input, 1, SECONDS * 1000) == 0);
    CALL("ppoll", ppoll(&input, 1, &duration, NULL) == 0);
    CALL("select", select(0, NULL, NULL, NULL, &(struct timeval){.tv_sec = SECONDS}) == 0);
    CALL("pselect", pselect(0, NULL, NULL, NULL, &duration, NULL) == 0);
    CALL("epoll_wait", epoll_wait(epoll_create1(0), &event, 1, SECONDS * 1000) == 0);
    CALL("epoll_pwait", epoll_pwait(epoll_create1(0), &event, 1, SECONDS * 1000, NULL) == 0);
    CALL("epoll_pwait2", epoll_pwait2(epoll_create1(0), &event, 1, &duration, NULL) == 0);
    CALL("SYS_epoll_pwait",
         syscall(SYS_epoll_pwait, epoll_create1(0), &event, 1, SECONDS * 1000, NULL, 0L) == 0);
    return false;
}

static bool wait_on_condition(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    static int word;
    static mtx_t lock_c11;
    static cnd_t never_c11;

    pthread_mutex_lock(&lock);
    mtx_init(&lock_c11, mtx_plain);
    cnd_init(&never_c11);
    mtx_lock(&lock_c11);
    CALL("pthread_cond_timedwait", pthread_cond_timedwait(&never, &lock, &wall) == ETIMEDOUT);
    CALL("pthread_cond_clockwait",
         pthread_cond_clockwait(&never, &lock, CLOCK_MONOTONIC, &monotonic) == ETIMEDOUT);
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp) */
    CALL("cnd_timedwait", cnd_timedwait(&never_c11, &lock_c11, &wall) == thrd_timedout);
    CALL("sem_timedwait", failed_with(sem_timedwait(&semaphore, &wall), ETIMEDOUT));
    CALL("sem_clockwait",
         failed_with(sem_clockwait(&semaphore, CLOCK_MONOTONIC, &monotonic), ETIMEDOUT));
    CALL("FUTEX_WAIT", failed_with(syscall(SYS_futex, &word, FUTEX_WAIT, 0, &duration), ETIMEDOUT));
    CALL("FUTEX_WAIT_BITSET",
         failed_with(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 0, &wall,
                             NULL, FUTEX_BITSET_MATCH_ANY),
                     ETIMEDOUT));
    return false;
}

static bool wait_for_holder(void)
{
    CALL("pthread_mutex_timedlock", pthread_mutex_timedlock(&held, &wall) == ETIMEDOUT);
    CALL("pthread_mutex_clocklock",
         pthread_mutex_clocklock(&held, CLOCK_MONOTONIC, &monotonic) == ETIMEDOUT);
    CALL("mtx_timedlock", mtx_timedlock(&held_c11, &wall) == thrd_timedout);
    CALL("pthread_rwlock_timedrdlock", pthread_rwlock_timedrdlock(&written, &wall) == ETIMEDOUT);
    CALL("pthread_rwlock_timedwrlock", pthread_rwlock_timedwrlock(&written, &wall) == ETIMEDOUT);
    CALL("pthread_rwlock_clockrdlock",
         pthread_rwlock_clockrdlock(&written, CLOCK_MONOTONIC, &monotonic) == ETIMEDOUT);
    CALL("pthread_rwlock_clockwrlock",
         pthread_rwlock_clockwrlock(&written, CLOCK_MONOTONIC, &monotonic) == ETIMEDOUT);
    CALL("pthread_timedjoin_np", pthread_timedjoin_np(holder, NULL, &wall) == ETIMEDOUT);
    CALL("pthread_clockjoin_np",
         pthread_clockjoin_np(holder, NULL, CLOCK_MONOTONIC, &monotonic) == ETIMEDOUT);
    return false;
}

static mqd_t open_queue(void)
{
    char name[32];

    snprintf(name, sizeof name, "/gbtape-test-%d", getpid());
    const mqd_t queue =
        mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 1});
    mq_unlink(name);
    return queue;
}

static bool send_to_full_queue(mqd_t queue)
{
    return mq_send(queue, "x", 1, 0) == 0 &&
           failed_with(mq_timedsend(queue, "x", 1, 0, &wall), ETIMEDOUT);
}

static int with_timeout(int fd, int option)
{
    setsockopt(fd, SOL_SOCKET, option, &(struct timeval){.tv_sec = SECONDS},
               sizeof(struct timeval));
    return fd;
}

static int silent_listener(void)
{
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    const struct address loopback = {.v4 = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};

    return bind(fd, &loopback.any, sizeof loopback.v4) == 0 && listen(fd, 1) == 0
               ? with_timeout(fd, SO_RCVTIMEO)
               : -1;
}

static int full_socket(void)
{
    static const char bytes[4096];
    int ends[2] = {-1, -1};

    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    while (send(ends[0], bytes, sizeof bytes, MSG_DONTWAIT) > 0)
        continue;
    return with_timeout(ends[0], SO_SNDTIMEO);
}

static bool transfer(void)
{
    char byte = 0;
    struct iovec part = {&byte, 1};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};

    with_timeout(game, SO_RCVTIMEO);
    CALL("read", failed_with(read(game, &byte, 1), EAGAIN));
    CALL("readv", failed_with(readv(game, &part, 1), EAGAIN));
    CALL("recv", failed_with(recv(game, &byte, 1, 0), EAGAIN));
    CALL("recvfrom", failed_with(recvfrom(game, &byte, 1, 0, NULL, NULL), EAGAIN));
    CALL("recvmsg", failed_with(recvmsg(game, &message, 0), EAGAIN));
    CALL("accept", failed_with(accept(silent_listener(), NULL, NULL), EAGAIN));
    CALL("accept4", failed_with(accept4(silent_listener(), NULL, NULL, 0), EAGAIN));
    CALL("write", failed_with(write(full_socket(), &byte, 1), EAGAIN));
    CALL("writev", failed_with(writev(full_socket(), &part, 1), EAGAIN));
    CALL("send", failed_with(send(full_socket(), &byte, 1, 0), EAGAIN));
    CALL("sendto", failed_with(sendto(full_socket(), &byte, 1, 0, NULL, 0), EAGAIN));
    CALL("sendmsg", failed_with(sendmsg(full_socket(), &message, 0), EAGAIN));
    CALL("mq_timedreceive",
         failed_with(mq_timedreceive(open_queue(), &byte, 1, NULL, &wall), ETIMEDOUT));
    CALL("mq_timedsend", send_to_full_queue(open_queue()));
    return false;
}

static sigset_t alarm_only(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGALRM);
    return signals;
}

static bool await_alarm(void)
{
    const sigset_t signals = alarm_only();

    return sigwaitinfo(&signals, NULL) == SIGALRM;
}

static bool use_timerfd(void)
{
    const int fd = timerfd_create(CLOCK_REALTIME, 0);
    struct itimerspec setting = {.it_value = wall};
    uint64_t expirations = 0;

    return timerfd_settime(fd, TFD_TIMER_ABSTIME, &setting, NULL) == 0 &&
           timerfd_gettime(fd, &setting) == 0 && setting.it_value.tv_sec == SECONDS &&
           read(fd, &expirations, sizeof expirations) > 0 && expirations == 1;
}

static bool use_posix_timer(void)
{
    struct itimerspec setting = {.it_value = duration};
    timer_t timer = NULL;

    return timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0 &&
           timer_settime(timer, 0, &setting, NULL) == 0 && timer_gettime(timer, &setting) == 0 &&
           setting.it_value.tv_sec == SECONDS && await_alarm() && timer_delete(timer) == 0;
}

static bool use_interval_timer(void)
{
    struct itimerval setting = {{.tv_sec = SECONDS / 2}, {.tv_sec = SECONDS / 2}};

    return setitimer(ITIMER_REAL, &setting, NULL) == 0 && await_alarm() &&
           getitimer(ITIMER_REAL, &setting) == 0 && setting.it_value.tv_sec == SECONDS / 2 - 1 &&
           await_alarm();
}

static bool wait_for_timer(void)
{
    const sigset_t signals = alarm_only();

    CALL("sigtimedwait", failed_with(sigtimedwait(&signals, NULL, &duration), EAGAIN));
    CALL("alarm", alarm(SECONDS) == 0 && await_alarm());
    CALL("ualarm", ualarm(SECONDS * SECOND, 0) == 0 && await_alarm());
    CALL("setitimer", use_interval_timer());
    CALL("timerfd_settime", use_timerfd());
    CALL("timer_settime", use_posix_timer());
    return false;
}

static int64_t seconds_of(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec;
}

/* 0 unless it is a clock that is wanted. */
static int64_t read_clock(void)
{
    struct timeval day;
    struct timespec now;
    struct tms usage;

    CALL("CLOCK_REALTIME", seconds_of(CLOCK_REALTIME));
    CALL("CLOCK_REALTIME_COARSE", seconds_of(CLOCK_REALTIME_COARSE));
    CALL("CLOCK_TAI", seconds_of(CLOCK_TAI));
    CALL("CLOCK_MONOTONIC_RAW", seconds_of(CLOCK_MONOTONIC_RAW));
    CALL("CLOCK_MONOTONIC_COARSE", seconds_of(CLOCK_MONOTONIC_COARSE));
    CALL("CLOCK_BOOTTIME", seconds_of(CLOCK_BOOTTIME));
    CALL("CLOCK_THREAD_CPUTIME_ID", 1 + seconds_of(CLOCK_THREAD_CPUTIME_ID));
    CALL("SYS_clock_gettime",
         syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now) == 0 ? now.tv_sec : 0);
    CALL("gettimeofday", gettimeofday(&day, NULL) == 0 ? day.tv_sec : 0);
    CALL("time", time(NULL));
    CALL("timespec_get", timespec_get(&now, TIME_UTC) != 0 ? now.tv_sec : 0);
    CALL("clock", 1 + clock() / CLOCKS_PER_SEC);
    CALL("times", times(&usage) / sysconf(_SC_CLK_TCK));
    return 0;
}

static bool read_stream(FILE *stream, uint32_t *bits)
{
    return stream != NULL && fread(bits, sizeof *bits, 1, stream) == 1 && fclose(stream) == 0;
}

static bool draw(uint32_t *bits)
{
    const int fd = openat(AT_FDCWD, "/dev/../dev/urandom", O_RDONLY);
    const ssize_t size = sizeof *bits;

    CALL("getrandom", getrandom(bits, sizeof *bits, 0) == size);
    CALL("getentropy", getentropy(bits, sizeof *bits) == 0);
    CALL("SYS_getrandom", syscall(SYS_getrandom, bits, sizeof *bits, 0) == size);
#if __GLIBC_PREREQ(2, 36)
    CALL("arc4random", (*bits = arc4random(), true));
    CALL("arc4random_buf", (arc4random_buf(bits, sizeof *bits), true));
    CALL("arc4random_uniform", (*bits = arc4random_uniform(INT32_MAX), true));
#endif
    CALL("read_device", read(fd, bits, sizeof *bits) == size);
    CALL("readv_device", readv(fd, &(struct iovec){bits, sizeof *bits}, 1) == size);
    CALL("pread_device", pread(fd, bits, sizeof *bits, 0) == size);
    CALL("fopen", read_stream(fopen("/dev/random", "rb"), bits));
    CALL("fdopen", read_stream(fdopen(fd, "rb"), bits));
    CALL("freopen", read_stream(freopen(DEVICE, "rb", stdin), bits));
    return false;
}

int main(int argc, char **argv)
{
    const sigset_t signals = alarm_only();
    char greeting[64];
    uint32_t bits = 0;

    wanted = argv[argc - 1];
    game = connect_to_game(NULL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    sem_init(&semaphore, 0, 0);
    mtx_init(&held_c11, mtx_timed);
    pthread_create(&holder, NULL, hold_locks, NULL);
    sem_wait(&semaphore);
    if (read(game, greeting, sizeof greeting) <= 0)
        return 1;

    const int64_t start_us = clock_monotonic_us();
    const int64_t reading = read_clock();
    wall = clock_timespec(clock_unix_us() + SECONDS * SECOND);
    monotonic = clock_timespec(start_us + SECONDS * SECOND);
    if (reading != 0 && sleep(SECONDS) == 0)
        printf("%" PRId64 ".00 s\n", read_clock() - reading);
    else if (draw(&bits))
        printf("%08" PRIx32 "\n", bits);
    else if (sleep_or_poll() || wait_on_condition() || wait_for_holder() || transfer() ||
             wait_for_timer())
        printf("%.2f s\n", clock_seconds(clock_monotonic_us() - start_us));
    fflush(stdout);
    while (read(game, greeting, sizeof greeting) != 0)
        continue;
    return 0;
}
