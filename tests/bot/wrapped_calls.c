/* Each call that the preloaded library wraps. In real time, any of these waits would time out. */
#include "tests/support/process.h"

static const char *const waits_and_clocks[] = {
    "sleep",
    "usleep",
    "nanosleep",
    "clock_nanosleep",
    "thrd_sleep",
    "SYS_nanosleep",
    "SYS_clock_nanosleep",
    "poll",
    "ppoll",
    "select",
    "pselect",
    "epoll_wait",
    "epoll_pwait",
    "epoll_pwait2",
    "SYS_epoll_pwait",
    "pthread_cond_timedwait",
    "pthread_cond_clockwait",
    "cnd_timedwait",
    "sem_timedwait",
    "sem_clockwait",
    "FUTEX_WAIT",
    "FUTEX_WAIT_BITSET",
    "pthread_mutex_timedlock",
    "pthread_mutex_clocklock",
    "mtx_timedlock",
    "pthread_rwlock_timedrdlock",
    "pthread_rwlock_timedwrlock",
    "pthread_rwlock_clockrdlock",
    "pthread_rwlock_clockwrlock",
    "pthread_timedjoin_np",
    "pthread_clockjoin_np",
    "read",
    "readv",
    "recv",
    "recvfrom",
    "recvmsg",
    "accept",
    "accept4",
    "write",
    "writev",
    "send",
    "sendto",
    "sendmsg",
    "mq_timedreceive",
    "mq_timedsend",
    "sigtimedwait",
    "alarm",
    "ualarm",
    "setitimer",
    "timerfd_settime",
    "timer_settime",
    "CLOCK_REALTIME",
    "CLOCK_REALTIME_COARSE",
    "CLOCK_TAI",
    "CLOCK_MONOTONIC_RAW",
    "CLOCK_MONOTONIC_COARSE",
    "CLOCK_BOOTTIME",
    "CLOCK_THREAD_CPUTIME_ID",
    "SYS_clock_gettime",
    "gettimeofday",
    "time",
    "timespec_get",
    "clock",
    "times",
};

static const char *const random_sources[] = {
    "getrandom",   "getentropy",     "SYS_getrandom",
    "read_device", "readv_device",   "pread_device",
    "fopen",       "fdopen",         "freopen",
#if __GLIBC_PREREQ(2, 36)
    "arc4random",  "arc4random_buf", "arc4random_uniform",
#endif
};

static const char *call(const char *name, const char *seed)
{
    return GBTAPE_OK("replay", "t.db", "--seed", seed, "--",
                     build_path("tests/programs/wrapped_calls"), name);
}

TEST_EACH(each_wait_and_clock_goes_by_the_tape_s_time, index, COUNT_OF(waits_and_clocks))
{
    const char *const name = waits_and_clocks[index];

    import_text("t.db", "0\t1\tS\tHELLO_BOT\n1500\t1\tS\tFIN\n");
    ck_assert_str_eq(format("%s: %s", name, call(name, "1")), format("%s: 1000.00 s\n", name));
}

TEST_EACH(each_source_of_random_bytes_goes_by_the_seed, index, COUNT_OF(random_sources))
{
    import_text("t.db", "0\t1\tS\tHELLO_BOT\n");
    const char *const bits = call(random_sources[index], "7");

    ck_assert_str_eq(call(random_sources[index], "7"), bits);
    ck_assert_str_ne(call(random_sources[index], "8"), bits);
}
