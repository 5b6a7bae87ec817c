/* A process's descendants, as /proc shows them. */
#ifndef GBTAPE_BOT_PROCESS_PROCESS_TREE_H
#define GBTAPE_BOT_PROCESS_PROCESS_TREE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "lib/util/array.h"

struct thread_id {
    pid_t process;
    pid_t thread;
};

typedef ARRAY(struct thread_id) thread_list;

/* Adds every thread of `root` and of its descendants. */
void process_tree_list_threads(pid_t root, thread_list *threads);

/* Opens /proc/PROCESS/task/THREAD/NAME; -1 if the thread is gone. */
int process_tree_open(struct thread_id id, const char *name);

/* Reads such a file from its start, as a C string. False, with an empty one, if it is gone. */
bool process_tree_read(int fd, char *text, size_t capacity);
bool process_tree_read_once(struct thread_id id, const char *name, char *text, size_t capacity);

/* The CPU time of a process, and of the children that it has reaped; 0 if it is gone. */
int64_t process_tree_own_cpu_us(pid_t process);
int64_t process_tree_reaped_cpu_us(int stat_fd);

/* The process that holds it, or 0. */
pid_t process_tree_find_socket(pid_t root, uint32_t inode);

/* Whether the process is in the tree, and a debugger traces it. */
bool process_tree_is_traced(pid_t root, pid_t process);

/* Sends the signal to `root` and each descendant, except the caller. */
void process_tree_signal(pid_t root, int signal_number);

#endif
