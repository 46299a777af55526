#include "text/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bw_status bwi_fail_to_read(const char *path, bw_context *context)
{
    char room[128];
    const char *cause = strerror_r(errno, room, sizeof room);
    return BWI_FAIL(context, BW_SYSTEM, "cannot read %s: %s",
                    bwi_show_name(path == NULL ? "the input" : path).text, cause);
}

bw_status bwi_check_not_output(const char *input, const char *output, bw_context *context)
{
    struct stat source, target;
    if (bwi_is_standard_stream(output) || stat(output, &target) != 0 || !S_ISREG(target.st_mode))
        return BW_OK;
    if ((bwi_is_standard_stream(input) ? fstat(STDIN_FILENO, &source) : stat(input, &source)) !=
            0 ||
        source.st_dev != target.st_dev || source.st_ino != target.st_ino)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "the output %s is a file that this run reads; write to another",
                    bwi_show_name(output).text);
}
