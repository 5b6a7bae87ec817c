/* The other socket of a TCP connection whose two ends are both on this machine. */
#ifndef GBTAPE_NET_FAR_END_H
#define GBTAPE_NET_FAR_END_H

#include <stdbool.h>
#include <stdint.h>

struct far_end {
    uint32_t inode;
    uint64_t bytes_read;    /* by the program that owns it */
    uint32_t bytes_waiting; /* for it to read */
};

/* Asks the kernel. False if that socket is elsewhere or gone, or if the kernel will not say. */
bool far_end_look_up(int fd, struct far_end *far_end);

/* Whether a program still has it open, which tells a half-close from a close. */
bool far_end_is_held(int fd);

#endif
