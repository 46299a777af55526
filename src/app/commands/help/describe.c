/* describe man|bash|zsh: prints the man page or a completion script. Run by the build. */
#include "app/commands/help/describe.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    const char *name;
    void (*write)(FILE *out);
} FILES[] = {{"man", cli_write_manual},
             {"bash", cli_write_bash_completion},
             {"zsh", cli_write_zsh_completion}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < BWI_LENGTH(FILES); i++) {
        if (strcmp(argv[1], FILES[i].name) == 0) {
            FILES[i].write(stdout);
            return !ferror(stdout) && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    (void)fputs("usage: describe man|bash|zsh\n", stderr);
    return EXIT_FAILURE;
}
