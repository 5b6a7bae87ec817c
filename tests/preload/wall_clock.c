/* Stops the wall clock at a fixed time, less a day for each byte in the file "days". */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    struct stat days = {0};

    if (clock != CLOCK_REALTIME)
        return (int)syscall(SYS_clock_gettime, clock, now);
    stat("days", &days);
    *now = (struct timespec){.tv_sec = 1800000000 - 86400 * days.st_size};
    return 0;
}
