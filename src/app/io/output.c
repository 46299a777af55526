#include "app/io/output.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "app/io/atomic_file.h"
#include "app/io/descriptor.h"
#include "app/io/progress.h"
#include "app/io/report.h"
#include "app/io/signals.h"
#include "base/memory.h"
#include "text/escape.h"
#include "text/input/source.h"

struct cli_output {
    FILE *stream;
    cli_atomic_file file;
    bwi_shown name;
    bool is_terminal;
    int error; /* of the first write that failed */
};

static ssize_t write_through(void *data, const char *text, size_t length)
{
    cli_output *output = data;
    if (output->is_terminal)
        cli_progress_rest();
    if (output->error == 0)
        output->error = cli_write_all(output->file.descriptor, text, length);
    /* SIGPIPE was ignored or blocked, or it would have done the same. */
    if (output->error == EPIPE)
        cli_end_by_signal(SIGPIPE);
    return output->error == 0 ? (ssize_t)length : 0;
}

static int free_and_report(cli_output *output, int error)
{
    const int code = error == 0 ? CLI_DONE
                                : cli_error(CLI_SYSTEM, "cannot write to %s: %s", output->name.text,
                                            strerror(error));
    bwi_free(output);
    return code;
}

int cli_output_open(cli_output **output, const char *path, mode_t mode)
{
    const bool standard = bwi_is_standard_stream(path);
    cli_output *opened = bwi_new(1, sizeof *opened);
    opened->name = bwi_show_name(standard ? "standard output" : path);
    const int error = cli_atomic_open(&opened->file, standard ? "/dev/fd/1" : path, mode);
    if (error != 0)
        return free_and_report(opened, error);
    opened->is_terminal = isatty(opened->file.descriptor);
    opened->stream = fopencookie(opened, "w", (cookie_io_functions_t){.write = write_through});
    if (opened->stream == NULL) {
        cli_atomic_discard(&opened->file);
        return free_and_report(opened, ENOMEM);
    }
    if (opened->is_terminal)
        (void)setvbuf(opened->stream, NULL, _IOLBF, 0);
    *output = opened;
    return CLI_DONE;
}

int cli_output_close(cli_output *output, bool keep)
{
    (void)fclose(output->stream);
    if (keep && output->error == 0)
        return free_and_report(output, cli_atomic_commit(&output->file));
    cli_atomic_discard(&output->file);
    return free_and_report(output, output->error);
}

int cli_output_save(const char *path, mode_t mode, const char *text)
{
    cli_output *output = NULL;
    const int code = cli_output_open(&output, path, mode);
    if (output == NULL)
        return code;
    (void)fputs(text, output->stream);
    return cli_output_close(output, true);
}

FILE *cli_output_stream(const cli_output *output)
{
    return output->stream;
}

bool cli_output_is_terminal(const cli_output *output)
{
    return output->is_terminal;
}

bool cli_output_flush(cli_output *output)
{
    (void)fflush(output->stream);
    return output->error == 0;
}

bool cli_output_write(cli_output *output, const char *text, size_t length)
{
    if (cli_output_flush(output) && length > 0)
        (void)write_through(output, text, length);
    return output->error == 0;
}
