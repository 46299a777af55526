#include "app/commands/command.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "text/input/source.h"

enum { NAMES_SIZE = 64 };

static void say_what_is_awaited(const bwi_fields *fields)
{
    char names[NAMES_SIZE] = "";
    size_t length = 0;
    for (size_t i = 0; i < fields->count && length < sizeof names; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, " %s",
                                   fields->names[fields->order[i]]);
    for (char *letter = names; *letter != '\0'; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    cli_note("waiting for%s, one query a line (Ctrl-D ends)", names);
}

int cli_open_queries(bwi_reader **reader, const char *path, const cli_run *run)
{
    const bwi_request *request = run->request;
    if (bwi_is_standard_stream(path) && isatty(STDIN_FILENO))
        say_what_is_awaited(&request->fields);
    return cli_check(bwi_reader_open(reader, path, &request->fields, &request->input, run->context),
                     run->context);
}
