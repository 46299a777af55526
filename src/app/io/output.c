#include "app/io/output.h"

#include "app/io/report.h"
#include "app/io/signals.h"
#include "text/input/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- A file is written unseen, and then takes its name in one step. Where the system
 * allows, it has no name until then, so that even SIGKILL leaves nothing behind. Elsewhere it has
 * a hidden one. These functions return 0 or an errno value. ---- */

enum { MAX_LINKS = 40, MAX_HIDDEN_NAMES = 100, PERMISSION_BITS = 0777 };

static char hidden_name[PATH_MAX];
static atomic_bool has_hidden_name;

static int error_if(bool failed)
{
    return failed ? errno : 0;
}

static void remove_hidden_name(void)
{
    if (atomic_exchange(&has_hidden_name, false))
        (void)unlink(hidden_name);
}

/* The path of `name` as seen from the folder that holds `neighbour`. */
static int beside(char path[PATH_MAX], const char *neighbour, const char *name)
{
    const char *slash = strrchr(neighbour, '/');
    const int folder_length = slash == NULL || name[0] == '/' ? 0 : (int)(slash - neighbour) + 1;
    const int length = snprintf(path, PATH_MAX, "%.*s%s", folder_length, neighbour, name);
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Unlike realpath, it follows a link to a file that does not exist yet. */
static int follow_links(char target[PATH_MAX], const char *path)
{
    int error = beside(target, "", path);
    for (int links = 0; error == 0 && bwi_os_descriptor_named(target) < 0; links++) {
        char content[PATH_MAX] = {0};
        if (readlink(target, content, sizeof content - 1) < 0)
            break;
        char next[PATH_MAX];
        error = links == MAX_LINKS ? ELOOP : beside(next, target, content);
        if (error == 0)
            memcpy(target, next, sizeof next);
    }
    return error;
}

/* Gives the name to the file if it is open, and else to a new file. */
static int take_hidden_name(cli_output *file, mode_t mode)
{
    cli_on_abrupt_end(remove_hidden_name);
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MAX_HIDDEN_NAMES; attempt++) {
        char name[NAME_MAX];
        (void)snprintf(name, sizeof name, ".boardwalk-%ld-%d", (long)getpid(), attempt);
        error = beside(hidden_name, file->target, name);
        if (error == 0 && file->descriptor >= 0) {
            error = bwi_os_give_name(file->descriptor, hidden_name);
        } else if (error == 0) {
            file->descriptor = open(hidden_name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
            error = error_if(file->descriptor < 0);
        }
    }
    atomic_store(&has_hidden_name, error == 0);
    return error;
}

static int open_unseen(cli_output *file, mode_t mode)
{
    char folder[PATH_MAX];
    if (beside(folder, file->target, ".") == 0)
        file->descriptor = bwi_os_open_nameless(folder, mode);
    return file->descriptor >= 0 ? 0 : take_hidden_name(file, mode);
}

static int open_replacement(cli_output *file, const struct stat *old)
{
    if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
        return errno;
    const int error = open_unseen(file, S_IRUSR | S_IWUSR);
    if (error != 0)
        return error;
    /* Only root may keep the owner. Rights meant for one group must not pass to another. */
    const bool same_group = fchown(file->descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(file->descriptor, (uid_t)-1, old->st_gid) == 0;
    const mode_t kept = same_group ? PERMISSION_BITS : PERMISSION_BITS & ~S_IRWXG;
    (void)fchmod(file->descriptor, old->st_mode & kept);
    return 0;
}

static int use_in_place(cli_output *file, int descriptor)
{
    file->in_place = true;
    file->descriptor = descriptor;
    return error_if(descriptor < 0);
}

static int open_file(cli_output *file, const char *path, mode_t mode)
{
    const int error = path[0] == '\0' ? ENOENT : follow_links(file->target, path);
    if (error != 0)
        return error;
    const int named = bwi_os_descriptor_named(file->target);
    if (named >= 0)
        return use_in_place(file, fcntl(named, F_DUPFD_CLOEXEC, 0));
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? open_unseen(file, mode) : errno;
    if (S_ISREG(old.st_mode))
        return open_replacement(file, &old);
    return use_in_place(file, open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC));
}

static int take_target_name(cli_output *file)
{
    /* Else a power cut could leave the name on an empty file. EINVAL: there is nothing to sync. */
    if (fsync(file->descriptor) != 0 && errno != EINVAL)
        return errno;
    /* A network file system may report a failed write only when a descriptor is closed. */
    const int copy = dup(file->descriptor);
    if (copy >= 0 && close(copy) != 0)
        return errno;
    if (!atomic_load(&has_hidden_name)) {
        /* A link cannot replace a file, but a rename can. */
        int error = bwi_os_give_name(file->descriptor, file->target);
        if (error != EEXIST)
            return error;
        error = take_hidden_name(file, 0);
        if (error != 0)
            return error;
    }
    if (rename(hidden_name, file->target) != 0)
        return errno;
    atomic_store(&has_hidden_name, false);
    return 0;
}

/* ---- The stream ---- */

static bool write_through(void *data, const char *text, size_t length)
{
    cli_output *output = data;
    if (output->is_terminal)
        cli_progress_rest();
    if (output->error == 0)
        output->error = cli_write_all(output->descriptor, text, length);
    /* SIGPIPE was ignored or blocked, or it would have done the same. */
    if (output->error == EPIPE)
        cli_end_by_signal(SIGPIPE);
    return output->error == 0;
}

/* Closes the descriptor, and reports any failure so far. */
static int close_file(cli_output *output, bool keep)
{
    if (keep && output->error == 0 && !output->in_place)
        output->error = take_target_name(output);
    const int closing = error_if(close(output->descriptor) != 0);
    if (!output->in_place)
        remove_hidden_name();
    else if (keep && output->error == 0)
        output->error = closing;
    if (output->error == 0)
        return CLI_DONE;
    return cli_error(CLI_SYSTEM, "cannot write to %s: %s", output->name.text,
                     strerror(output->error));
}

int cli_output_open(cli_output *output, const char *path, mode_t mode)
{
    const bool standard = bwi_is_standard_stream(path);
    *output =
        (cli_output){.name = bwi_show_name(standard ? "standard output" : path), .descriptor = -1};
    output->error = open_file(output, standard ? "/dev/fd/1" : path, mode);
    if (output->error == 0) {
        output->writer = (bwi_os_writer){write_through, output};
        output->stream = bwi_os_open_writer(&output->writer);
        output->error = output->stream == NULL ? ENOMEM : 0;
    }
    if (output->error != 0)
        return close_file(output, false);
    output->is_terminal = isatty(output->descriptor);
    if (output->is_terminal)
        (void)setvbuf(output->stream, NULL, _IOLBF, 0);
    return CLI_DONE;
}

int cli_output_close(cli_output *output, bool keep)
{
    (void)fclose(output->stream);
    return close_file(output, keep);
}

bool cli_output_write(cli_output *output, const char *text, size_t length)
{
    (void)fflush(output->stream);
    if (length > 0)
        (void)write_through(output, text, length);
    return output->error == 0;
}

int cli_output_save(const char *path, mode_t mode, const char *text)
{
    cli_output output;
    const int code = cli_output_open(&output, path, mode);
    if (output.stream == NULL)
        return code;
    (void)fputs(text, output.stream);
    return cli_output_close(&output, true);
}
