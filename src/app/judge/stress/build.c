/* Builds a solution's source in a temporary folder, as a judge would. */
#include "app/io/output.h"
#include "app/io/report.h"
#include "app/io/signals.h"
#include "app/judge/stress/solution.h"

#include <errno.h>
#include <ftw.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LONGEST_SOURCE = 1 << 22, SHOWN_LINES = 12, SHOWN_WIDTH = 200, STACK_BYTES = 256 << 20 };

static const double BUILD_SECONDS = 120;

/* In a command, $s is the source, $f the folder, $p the program in it, and $c Java's main class. */
typedef struct {
    const char *suffixes[3];
    const char *build, *run;
    const char *by_hand[2];
} language;

static const language LANGUAGES[] = {
    {{".c"},
     "cc -O2 -w -DONLINE_JUDGE $s -o $p -lm",
     "$p",
     {"cc -O2 -DONLINE_JUDGE $s -lm", "./a.out"}},
    {{".cpp", ".cc", ".cxx"},
     "c++ -O2 -w -std=gnu++20 -DONLINE_JUDGE $s -o $p",
     "$p",
     {"c++ -O2 -std=gnu++20 -DONLINE_JUDGE $s", "./a.out"}},
    {{".py"}, "python3 -X pycache_prefix=$f -m py_compile $s", "python3 $s", {"", "python3 $s"}},
    {{".java"},
     "javac -nowarn -encoding UTF-8 -d $f $s",
     "java -Xss256m -DONLINE_JUDGE=true -cp $f $c",
     {"", "java $s"}},
    {{".pas", ".pp"},
     "fpc -O2 -v0 -l- -dONLINE_JUDGE -FE$f -o$p $s",
     "$p",
     {"fpc -O2 -v0 -l- -dONLINE_JUDGE -oa.out -FE. $s >&2", "./a.out"}}};

/* ---- The folder. A signal handler reads these ---- */

static char folder[PATH_MAX], program[PATH_MAX + 16];

/* It cannot list the folder, so it leaves one that holds more. */
static void remove_program(void)
{
    (void)unlink(program);
    (void)rmdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void judge_remove_build(void)
{
    if (*program != '\0')
        (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    *program = '\0';
}

void judge_add_temporary_pattern(bwi_string *path)
{
    const char *place = getenv("TMPDIR");
    bwi_string_printf(path, "%s/boardwalk-XXXXXX",
                      place != NULL && *place == '/' ? place : P_tmpdir);
}

static bw_status make_folder(bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string pattern = {0};
    judge_add_temporary_pattern(&pattern);
    snprintf(folder, sizeof folder, "%s", pattern.text);
    if (mkdtemp(folder) == NULL)
        return BWI_FAIL(context, BW_SYSTEM, "cannot make a folder to build in: %s",
                        strerror(errno));
    snprintf(program, sizeof program, "%s/solution", folder);
    cli_on_abrupt_end(remove_program);
    return BW_OK;
}

/* ---- Java wants a file named after its public class, and to be told which class has main ---- */

typedef struct {
    bwi_span package, public_class, main_class;
} java_names;

/* A name with its dots, or one other character. Comments and literals are passed over. */
static bwi_span take_java_token(bwi_span *rest)
{
    rest->start = bwi_span_skip(*rest, " \t\r\n");
    const char *start = rest->start;
    if (bwi_span_take(rest, "//")) {
        (void)bwi_span_take_line(rest);
    } else if (bwi_span_take(rest, "/*")) {
        rest->start = bwi_span_find(*rest, "*/");
    } else if (bwi_span_take(rest, "\"") || bwi_span_take(rest, "'")) {
        while (rest->start < rest->end && *rest->start++ != *start)
            rest->start += rest->start[-1] == '\\' && rest->start < rest->end;
    } else {
        while (rest->start < rest->end &&
               (bwi_is_letter(*rest->start) || bwi_is_digit(*rest->start) ||
                bwi_is_one_of(*rest->start, "_$.")))
            rest->start++;
        rest->start += rest->start == start && rest->start < rest->end;
    }
    return (bwi_span){start, rest->start};
}

static java_names find_java_names(bwi_span text)
{
    java_names names = {.public_class = bwi_span_of("Main"), .main_class = bwi_span_of("Main")};
    bwi_span before = {0}, current = names.main_class;
    bool is_public = false;
    int64_t depth = 0;
    for (bwi_span token; !bwi_span_is_empty(token = take_java_token(&text)); before = token) {
        depth += bwi_span_is(token, "{") - bwi_span_is(token, "}");
        is_public = depth == 0 && (is_public || bwi_span_is(token, "public"));
        if (depth == 0 && bwi_span_is(before, "package"))
            names.package = token;
        if (depth == 0 && bwi_span_is(before, "class")) {
            current = token;
            names.public_class = is_public ? token : names.public_class;
        }
        if (depth == 1 && bwi_span_is(before, "void") && bwi_span_is(token, "main"))
            names.main_class = current;
    }
    return names;
}

static bw_status copy_java(bwi_string *copy, bwi_string *main_class, const bwi_string *text)
{
    const java_names names = find_java_names(bwi_string_span(text));
    bwi_span source = bwi_string_span(text);
    (void)bwi_span_take(&source, "\xef\xbb\xbf");
    if (names.package.start != NULL) {
        bwi_string_append(main_class, names.package);
        bwi_string_add(main_class, ".");
    }
    bwi_string_append(main_class, names.main_class);
    bwi_string_printf(copy, "%s/", folder);
    bwi_string_append_without(copy, names.public_class, "/");
    bwi_string_add(copy, ".java");
    return cli_output_save(copy->text, CLI_DATA_MODE, source.start) == CLI_DONE ? BW_OK : BW_SYSTEM;
}

/* ---- Commands ---- */

/* Each word is followed by its terminator. The words are parted before anything is filled in. */
static void expand(const char **words, bwi_string *letters, const char *command, const char *source,
                   const char *main_class)
{
    static const char marks[] = "sfpc";
    const char *const values[] = {source, folder, program, main_class};
    bwi_string_reset(letters);
    for (const char *at = command; *at != '\0'; at++)
        if (*at != '$')
            bwi_string_add_bytes(letters, *at == ' ' ? "" : at, 1);
        else
            bwi_string_add(letters, values[strchr(marks, *++at) - marks]);
    for (size_t at = 0; at < letters->length; at += strlen(letters->text + at) + 1)
        *words++ = letters->text + at;
    *words = NULL;
}

static void word_by_hand(bwi_string *line, const char *command, const char *source)
{
    const bwi_span whole = bwi_span_of(command);
    const char *mark = bwi_span_find(whole, " $s");
    bwi_string_append(line, (bwi_span){command, mark});
    if (mark < whole.end) {
        cli_add_shell_word(line, source);
        bwi_string_add(line, mark + strlen(" $s"));
    }
}

static void show_messages(const bwi_string *messages)
{
    BWI_SCOPED(bwi_string_clear) bwi_string shown = {0};
    bwi_span rest = bwi_string_span(messages);
    for (size_t i = 0; i < SHOWN_LINES && !bwi_span_is_empty(rest); i++) {
        const bwi_span line = bwi_span_take_line(&rest);
        bwi_escape(&shown, BWI_FOR_TERMINAL, line.start, bwi_span_length(line), SHOWN_WIDTH);
        bwi_string_add(&shown, "\n");
    }
    (void)cli_write_all(STDERR_FILENO, shown.text, shown.length);
}

static bw_status compile(const char *const *words, const char *source, bw_context *context)
{
    BWI_SCOPED(cli_process_result_clear) cli_process_result outcome = {0};
    const cli_process_limits limits = {words, BUILD_SECONDS, LONGEST_SOURCE};
    const bw_status status = cli_process_run(&outcome, &limits, &(bwi_string){0}, context);
    if (status == BW_INVALID)
        return BWI_FAIL(
            context, status,
            "%s needs the compiler %s, which is not installed or not on the PATH; install "
            "it, or build the solution yourself and give -- COMMAND",
            bwi_show_name(source).text, words[0]);
    if (status != BW_OK || (outcome.end == CLI_EXITED && outcome.code == 0))
        return status;
    show_messages(&outcome.output);
    show_messages(&outcome.errors);
    return BWI_FAIL(context, BW_INVALID, "the build of %s failed%s", bwi_show_name(source).text,
                    outcome.end == CLI_TIMED_OUT ? ": it did not end" : "");
}

/* Judges allow deep recursion. Children inherit the limit, and our own threads have their size. */
static void allow_deep_stacks(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_BYTES) {
        limit.rlim_cur = FLINT_MIN(limit.rlim_max, STACK_BYTES);
        (void)setrlimit(RLIMIT_STACK, &limit);
    }
}

static const language *find_language(const char *source)
{
    for (size_t i = 0; i < BWI_LENGTH(LANGUAGES); i++)
        for (size_t j = 0;
             j < BWI_LENGTH(LANGUAGES[i].suffixes) && LANGUAGES[i].suffixes[j] != NULL; j++)
            if (bwi_span_ends_with(bwi_span_of(source), LANGUAGES[i].suffixes[j]))
                return &LANGUAGES[i];
    return NULL;
}

bw_status judge_build(judge_solution *solution, const char *source, bw_context *context)
{
    const language *kind = find_language(source);
    if (kind == NULL)
        return BWI_FAIL(
            context, BW_INVALID,
            "%s is no .c, .cpp, .py, .java or .pas file; to run a program, put -- before it",
            bwi_show_name(source).text);
    const char *slash = strrchr(source, '/');
    if (*(slash != NULL ? slash + 1 : source) == '@')
        return BWI_FAIL(context, BW_INVALID,
                        "compilers take a name that starts with @ for a file of options; rename %s",
                        bwi_show_name(source).text);
    errno = EISDIR;
    if (!judge_read_start(&solution->text, source, LONGEST_SOURCE))
        return bwi_fail_to("read", source, context);
    BWI_TRY(make_folder(context));
    /* To a compiler, these two marks start an option and a file of options. */
    bwi_string_printf(&solution->source, "%s%s", bwi_is_one_of(*source, "-@") ? "./" : "", source);
    BWI_SCOPED(bwi_string_clear) bwi_string copy = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string main_class = {0};
    if (strstr(kind->run, "$c") != NULL && copy_java(&copy, &main_class, &solution->text) != BW_OK)
        return BWI_FAIL(context, BW_SYSTEM, "cannot copy the source");
    expand(solution->own_program, &solution->words, kind->build,
           (copy.length > 0 ? &copy : &solution->source)->text, "");
    BWI_TRY(compile(solution->own_program, source, context));
    expand(solution->own_program, &solution->words, kind->run, solution->source.text,
           bwi_string_span(&main_class).start);
    solution->program = solution->own_program;
    for (size_t i = 0; i < BWI_LENGTH(kind->by_hand); i++)
        word_by_hand(&solution->by_hand[i], kind->by_hand[i], solution->source.text);
    allow_deep_stacks();
    return BW_OK;
}
