#include "lib/bot/files/view.h"

#include <dirent.h>
#include <errno.h>
#include <mntent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/bot/files/channels.h"
#include "lib/bot/files/earlier_state.h"
#include "lib/bot/files/folders.h"
#include "lib/bot/files/written_files.h"
#include "lib/util/file.h"

/* The process that makes the view. It is thrown away, since a failure leaves it half inside. */
struct builder {
    const char *scratch_folder;
    struct user_files *files;
    bool has_user_namespace;
    ARRAY(char *) mount_points;
};

static bool write_setting(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);

    return fd >= 0 && file_write_all(fd, span_of(text)) && close(fd) == 0;
}

static bool enter_new_namespaces(struct builder *builder)
{
    char user[32];
    char group[32];

    snprintf(user, sizeof user, "%u %u 1", geteuid(), geteuid());
    snprintf(group, sizeof group, "%u %u 1", getegid(), getegid());
    builder->has_user_namespace = unshare(CLONE_NEWNS) != 0;
    if (builder->has_user_namespace &&
        (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 || !write_setting("/proc/self/uid_map", user) ||
         !write_setting("/proc/self/setgroups", "deny") ||
         !write_setting("/proc/self/gid_map", group)))
        return false;
    return mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) == 0;
}

static void list_mount_points(struct builder *builder)
{
    FILE *const mounts = setmntent("/proc/self/mounts", "re");

    for (const struct mntent *entry = NULL; mounts != NULL && (entry = getmntent(mounts)) != NULL;)
        ARRAY_PUSH(&builder->mount_points, xstrdup(entry->mnt_dir));
    if (mounts != NULL)
        endmntent(mounts);
}

static bool has_mount_inside(const struct builder *builder, const char *folder)
{
    for (size_t i = 0; i < builder->mount_points.count; i++) {
        const char *const inside = path_inside(builder->mount_points.items[i], folder);

        if (inside != NULL && inside[0] != '\0')
            return true;
    }
    return false;
}

static void mount_overlay(const struct builder *builder, const char *folder, struct stat status)
{
    struct user_files *const files = builder->files;
    char *const upper = xasprintf("%s/" WRITTEN_FOLDER "%s", builder->scratch_folder, folder);
    char *const work = xasprintf("%s/work/%zu", builder->scratch_folder, files->view_mount_count);
    char options[160];

    /* In a user namespace, a folder of somebody else's fails here. Nothing in it could be copied.
     */
    if (folder_make(upper) && folder_make(work) &&
        chown(upper, status.st_uid, status.st_gid) == 0 && chmod(upper, status.st_mode) == 0) {
        /* By descriptors, since the options cannot hold a comma or a colon. */
        const int fds[] = {open(folder, O_PATH), open(upper, O_PATH), open(work, O_PATH)};

        snprintf(options, sizeof options,
                 "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,"
                 "volatile,%s",
                 fds[0], fds[1], fds[2],
                 builder->has_user_namespace ? "userxattr" : "redirect_dir=on,metacopy=off");
        if (mount("gbtape", folder, "overlay", 0, options) == 0 && stat(folder, &status) == 0)
            files->view_mounts[files->view_mount_count++] = status.st_dev;
        for (size_t i = 0; i < COUNT_OF(fds); i++)
            close(fds[i]);
    }
    free(upper);
    free(work);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as the mount points lie. */
static void cover(const struct builder *builder, const char *folder)
{
    struct stat status;

    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) ||
        builder->files->view_mount_count == MOST_VIEW_MOUNTS)
        return;
    if (!has_mount_inside(builder, folder)) {
        mount_overlay(builder, folder, status);
        return;
    }
    DIR *const listing = opendir(folder);
    for (const struct dirent *entry = NULL;
         listing != NULL && (entry = readdir(listing)) != NULL;) {
        char *const path = xasprintf("%s/%s", folder, entry->d_name);

        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            cover(builder, path);
        free(path);
    }
    if (listing != NULL)
        closedir(listing);
}

static void cover_user_folders(struct builder *builder)
{
    const char *const working = builder->files->folders[WORKING_FOLDER];
    const char *const home = builder->files->folders[HOME_FOLDER];
    const bool is_home_outermost = path_inside(working, home) != NULL;

    channel_list channels = channels_find(builder->files);

    list_mount_points(builder);
    if (!is_home_outermost)
        cover(builder, working);
    if (is_home_outermost || path_inside(home, working) == NULL)
        cover(builder, home);
    channels_uncover(&channels);
}

/* It tells whether it has a user namespace, and stays until its namespaces have been opened. */
static _Noreturn void build(struct builder *builder, const struct run_setup *setup, int report_fd)
{
    const bool is_inside = enter_new_namespaces(builder);

    if (is_inside)
        cover_user_folders(builder);
    earlier_state_restore(setup, builder->files);
    if (is_inside && send(report_fd, &builder->has_user_namespace, sizeof(bool), 0) > 0)
        recv(report_fd, &(char){0}, 1, 0);
    _exit(0);
}

static void open_namespace(struct view *view, pid_t builder, int kind)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/ns/%s", builder, kind == USER_NAMESPACE ? "user" : "mnt");
    view->namespaces[kind] = open(path, O_RDONLY | O_CLOEXEC);
    snprintf(view->entrance.namespaces[kind], sizeof view->entrance.namespaces[kind],
             "/proc/%d/fd/%d", getpid(), view->namespaces[kind]);
}

static bool run_builder(struct view *view, struct user_files *files, const struct run_setup *setup)
{
    bool has_user_namespace = false;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const pid_t builder = fork();
    if (builder == 0) {
        close(ends[0]);
        build(&(struct builder){.scratch_folder = view->scratch_folder, .files = files}, setup,
              ends[1]);
    }
    close(ends[1]);
    if (TEMP_FAILURE_RETRY(recv(ends[0], &has_user_namespace, sizeof(bool), 0)) > 0) {
        if (has_user_namespace)
            open_namespace(view, builder, USER_NAMESPACE);
        open_namespace(view, builder, MOUNT_NAMESPACE);
    } else {
        files->view_mount_count = 0;
    }
    shutdown(ends[0], SHUT_RDWR);
    close(ends[0]);
    return builder > 0 && TEMP_FAILURE_RETRY(waitpid(builder, NULL, 0)) != 0;
}

static bool is_tmpdir_nearby(const struct user_files *files)
{
    const char *const tmpdir = getenv("TMPDIR");
    struct stat temporary;
    struct stat working;

    return stat(tmpdir != NULL ? tmpdir : "/tmp", &temporary) == 0 &&
           stat(files->folders[WORKING_FOLDER], &working) == 0 &&
           temporary.st_dev == working.st_dev;
}

bool view_create(struct view *view, struct user_files *files, const struct run_setup *setup,
                 struct error *error)
{
    *view =
        (struct view){.scratch_folder = folder_make_temporary(files, FOLDER_FOR_OVERLAY, error)};
    if (view->scratch_folder == NULL)
        return false;
    char *const tmpdir = view_tmpdir(view);
    const bool has_tmpdir = mkdir(tmpdir, 0700) == 0 && chmod(tmpdir, 01777) == 0;
    free(tmpdir);
    files->is_guarded = true;
    files->is_tmpdir_nearby = is_tmpdir_nearby(files);
    if (!has_tmpdir || !run_builder(view, files, setup))
        return FAIL_ERRNO(error, "cannot make a private view of its files in %s",
                          view->scratch_folder);
    return view_check(files, error);
}

char *view_tmpdir(const struct view *view)
{
    return xasprintf("%s/" TEMPORARY_FOLDER, view->scratch_folder);
}

bool view_check(const struct user_files *files, struct error *error)
{
    if (files->refused_path[0] == '\0')
        return true;
    return FAIL(error,
                "this run must change %.200s, and %s. Give --real-files to let the bot change your "
                "files, or see \"The bot's files\" in the manual",
                files->refused_path,
                files->view_mount_count == 0
                    ? "this system lets gbtape make no private view of them (it needs user "
                      "namespaces and overlayfs)"
                    : "the private view cannot cover that folder");
}

void view_free(struct view *view)
{
    for (int kind = 0; kind < NAMESPACE_KINDS; kind++)
        if (view->entrance.namespaces[kind][0] != '\0')
            close(view->namespaces[kind]);
    folder_remove(view->scratch_folder);
    free(view->scratch_folder);
    *view = (struct view){0};
}
