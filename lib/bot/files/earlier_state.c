#include "lib/bot/files/earlier_state.h"

#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/bot/files/folders.h"
#include "lib/bot/files/written_files.h"
#include "lib/preload/file_names.h"
#include "lib/util/file.h"
#include "lib/util/secrets.h"

#define HOME_PREFIX "~/"

bool earlier_state_watch(struct user_files *files, const char *page_path)
{
    snprintf(files->note_folder, sizeof files->note_folder, "%s.notes", page_path);
    files->bytes_left = MOST_STORED_FILE_BYTES;
    files->notes_left = MOST_STORED_FILES;
    return mkdir(files->note_folder, 0700) == 0 &&
           chmod(files->note_folder, geteuid() == 0 ? 0733 : 0700) == 0;
}

/* The mode alone does not tell: on some file systems every file is executable. */
static bool is_program(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char start[4] = "";

    if (fd < 0)
        return false;
    const bool is_read = read(fd, start, sizeof start) == sizeof start;
    close(fd);
    return is_read && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

static bool is_data(const struct user_files *files, const char *path)
{
    const char *const inside = user_files_find(files, path);

    return inside != NULL && inside[0] != '\0' && file_name_is_of_data(inside) && !is_program(path);
}

static bool is_build_output(const struct shared_page *page, const struct file_note *note)
{
    for (size_t i = 0; i < page->socket_count && i < RECENT_SOCKETS; i++)
        if (page->game_processes[i] == note->process)
            return false;
    return file_name_is_in_build_folder(user_files_find(&page->files, note->path));
}

static bool has_changed(const struct file_note *note)
{
    struct stat now;

    if (lstat(note->path, &now) != 0)
        return note->existed;
    return !note->existed || now.st_ino != note->status.st_ino ||
           now.st_size != note->status.st_size ||
           memcmp(&now.st_mtim, &note->status.st_mtim, sizeof now.st_mtim) != 0;
}

static const char *store_file(const struct shared_page *page, struct span bytes,
                              struct run_event_sink sink, int64_t start_us)
{
    const struct span contents = span_skip(bytes, sizeof(struct file_note));
    struct file_note note = {0};
    const char *problem = NULL;

    if (bytes.size >= sizeof note)
        memcpy(&note, bytes.data, sizeof note);
    note.path[sizeof note.path - 1] = '\0';
    if (note.existed != note.is_needed || !is_data(&page->files, note.path) ||
        is_build_output(page, &note) || !has_changed(&note))
        return NULL;
    char *const name = xasprintf(
        "%s%s", path_inside(note.path, page->files.folders[WORKING_FOLDER]) ? "" : HOME_PREFIX,
        user_files_find(&page->files, note.path));
    if (strlen(name) >= sizeof(struct run_event){0}.text)
        problem = "it changed a file whose path is too long to be stored";
    else if (!note.existed)
        run_write_event(sink, start_us, RUN_CREATED_FILE, 0, span_of(name));
    else if (contents.size != (size_t)note.status.st_size)
        problem = "the files that it read and changed are over the 64 MB that are stored";
    else if (secrets_are_in(contents))
        problem = "it changed a file that holds its password, and that file was not stored";
    else
        run_write_with_data(sink, start_us, RUN_CHANGED_FILE, span_of(name), contents);
    free(name);
    return problem;
}

static int is_named_by_path(const struct dirent *entry)
{
    return entry->d_name[0] == 'p';
}

const char *earlier_state_store(const struct shared_page *page, struct run_event_sink sink,
                                int64_t start_us)
{
    const char *problem = page->files.notes_left <= 0
                              ? "it changed more than the 10,000 files that are stored"
                              : NULL;
    struct dirent **entries = NULL;
    const int count = scandir(page->files.note_folder, &entries, is_named_by_path, alphasort);

    for (int i = 0; i < count; i++) {
        char *const path = xasprintf("%s/%s", page->files.note_folder, entries[i]->d_name);
        struct buffer bytes = {0};
        struct error unused;

        if (i < MOST_STORED_FILES && file_read(path, &bytes, &unused)) {
            const char *const own = store_file(page, buffer_span(&bytes), sink, start_us);

            problem = problem != NULL ? problem : own;
        }
        buffer_free(&bytes);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return problem;
}

/* By its nearest folder that exists, so that no link leads out of the view. */
static bool is_in_view(const struct user_files *files, const char *path)
{
    char *const folder = xstrdup(path);
    struct stat status = {0};
    bool is_inside = false;

    for (char *slash = NULL; (slash = strrchr(folder, '/')) != NULL;) {
        *slash = '\0';
        if (stat(folder, &status) == 0)
            break;
    }
    for (size_t i = 0; i < files->view_mount_count; i++)
        is_inside |= files->view_mounts[i] == status.st_dev;
    free(folder);
    return is_inside;
}

static bool is_as_stored(const char *path, const struct stored_file *file)
{
    struct buffer now = {0};
    struct error unused;
    struct stat status;

    if (lstat(path, &status) != 0)
        return file->was_created;
    const bool is_same = !file->was_created && S_ISREG(status.st_mode) &&
                         (size_t)status.st_size == file->contents.size &&
                         file_read(path, &now, &unused) &&
                         span_equal(buffer_span(&now), buffer_span(&file->contents));
    buffer_free(&now);
    return is_same;
}

/* A folder that the run created may hold code by now. */
static void remove_data(const struct user_files *files, char *path)
{
    FTS *const walk = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

    for (const FTSENT *entry = NULL; walk != NULL && (entry = fts_read(walk)) != NULL;)
        if (entry->fts_info != FTS_D && is_data(files, entry->fts_path) &&
            is_in_view(files, entry->fts_path))
            remove(entry->fts_path);
    if (walk != NULL)
        fts_close(walk);
}

static bool put_back(char *path, struct span contents)
{
    const struct timespec times[] = {{RESTORED_FILE_TIME, 0}, {RESTORED_FILE_TIME, 0}};
    char *const slash = strrchr(path, '/');

    *slash = '\0';
    const bool has_folder = folder_make(path);
    *slash = '/';
    unlink(path);
    const int fd = has_folder ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    return fd >= 0 && file_write_all(fd, contents) && futimens(fd, times) == 0 && close(fd) == 0;
}

static bool restore_file(const struct user_files *files, const struct stored_file *file, char *path)
{
    if (!is_data(files, path) || is_as_stored(path, file))
        return true;
    if (!is_in_view(files, path))
        return false;
    if (!file->was_created)
        return put_back(path, buffer_span(&file->contents));
    remove_data(files, path);
    return true;
}

void earlier_state_restore(const struct run_setup *setup, struct user_files *files)
{
    for (size_t i = 0; i < setup->files.count; i++) {
        const struct stored_file *const file = &setup->files.items[i];
        const bool is_at_home = span_starts_with(span_of(file->path), SPAN(HOME_PREFIX));
        const char *const folder = files->folders[is_at_home ? HOME_FOLDER : WORKING_FOLDER];
        char *const path =
            xasprintf("%s/%s", folder, file->path + (is_at_home ? strlen(HOME_PREFIX) : 0));

        if (folder[0] != '\0' && !restore_file(files, file, path))
            span_copy(span_of(path), files->refused_path, sizeof files->refused_path);
        free(path);
    }
}
