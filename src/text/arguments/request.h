/* A command line, understood. Messages are safe for a terminal. */
#ifndef BW_TEXT_ARGUMENTS_REQUEST_H
#define BW_TEXT_ARGUMENTS_REQUEST_H

#include "board/geometry.h"
#include "text/input/reader.h"
#include "text/input/tokens.h"
#include "text/problem/problem.h"
#include "text/row.h"

typedef struct {
    bwi_option option;
    const char *value; /* as given; NULL if it takes nothing */
} bwi_argument;

typedef enum { BWI_LAYOUT_FLAT, BWI_LAYOUT_ICPC, BWI_LAYOUT_HYDRO } bwi_data_layout;

/* What the caller holds, in place of files. */
typedef struct {
    const bwi_map *map; /* for --map */
    bw_graph *graph;    /* for --graph or --matrix */
    bwi_span text;      /* for standard input, unless it starts at NULL */
    bool is_unseen;     /* as in bwi_input_options */
} bwi_held;

/* Strings point into the arguments, which must outlive it. */
typedef struct {
    /* These two are set even if the rest fails to parse. Under --help or --version (or `help
     * COMMAND`) nothing else is judged, and only `given` is set beside them. */
    bwi_command command;
    bool given[BWI_OPTION_COUNT];

    const char *text[BWI_OPTION_COUNT]; /* the value as last given, or NULL: files, --claim */
    bwi_argument *arguments;            /* every option in order; see bwi_option_shapes_answer */
    size_t argument_count;
    const char **words; /* the operands after the command and PROBLEM; their number is checked */
    size_t word_count;
    const char *const *program; /* stress: the words after "--", then NULL */
    size_t program_count;
    bwi_input_options input; /* with no notes under --quiet */

    bwi_problem *file; /* of PROBLEM, unless that is walk, paths or term */
    bwi_held held;     /* only while the values are read */

    /* The counting command in question: the command itself, or PROBLEM's. For sequences it is walk,
     * or paths under --along. */
    bwi_command problem;
    bw_family family;
    bw_question *question; /* counting from 0, x before y */
    bw_form form;
    mpz_t parameter; /* of the form, in its range; 0 if it has none */
    bwi_fields fields;
    int64_t hidden_terms; /* that the question's sequence has before a(offset) */
    bool has_row; /* the arguments hold the query, or it needs no numbers; else read input */
    bwi_row row;
    bool shortest; /* K was `shortest`, and is 0 in the row */

    /* As bw_question_set_sides takes them; 0 where there is no board, or each query brings one. */
    bw_point sides;
    const char *dimension_cause; /* what gave fields.dimension; NULL for the default */
    bwi_vector *horses;          /* of --horse, counting from 0 */
    size_t horse_count;

    bwi_format format;  /* one that the command has; text by default */
    mpz_t offset;       /* 0 by default; may be negative */
    mpz_t every, first; /* at least 1 and 0, which are the defaults */
    bw_point along;     /* a displacement, so --one-based leaves it alone; not all 0 if given */
    uint64_t precision; /* at least 1; 30 by default */

    /* These have no default: see `given`. All fit an int64_t but the seed. */
    uint64_t tests, queries; /* at least 1 */
    uint64_t seed, max;
    double timeout; /* seconds, above 0 */
    bwi_data_layout layout;
} bwi_request;

/* Reads the arguments after the program's name; arguments[count] must be NULL. Reads any map, list
 * of blocks and @FILE (but not --claim's), and applies --algorithm, --cross-check, --threads,
 * --max-memory and --force to the context. Refuses options that contradict each other or do not
 * apply, and missing ones that the command needs. A file that cannot be read is BW_SYSTEM. Clear
 * the request whether or not this fails. */
bw_status bwi_request_parse(bwi_request *request, size_t count, const char *const *arguments,
                            bwi_notes notes, bw_context *context);
/* The same for a caller that holds the input. It bars no hint in the context. */
bw_status bwi_request_pose(bwi_request *request, size_t count, const char *const *arguments,
                           bwi_held held, bwi_notes notes, bw_context *context);
/* The bw_hint bits that this command line could not follow. */
uint32_t bwi_barred_hints(const bwi_request *request);
void bwi_request_clear(bwi_request *request);

/* Then each case of the input has a request of its own, and this one has no question. */
static inline bool bwi_request_has_own_question(const bwi_request *request)
{
    return request->file != NULL && !request->file->is_batch;
}

/* BW_INVALID if the queries are yet to be read, for a caller that reads none. */
static inline bw_status bwi_require_row(const bwi_request *request, bw_context *context)
{
    if (request->has_row)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID, "%s needs %s", BWI_COMMANDS[request->problem].name,
                    bwi_show_fields(&request->fields).text);
}

static inline bool bwi_request_has_graph(const bwi_request *request)
{
    return request->given[BWI_OPTION_GRAPH] || request->given[BWI_OPTION_MATRIX];
}

static inline bool bwi_request_has_sequence(const bwi_request *request)
{
    return request->given[BWI_OPTION_SIGNATURE] || request->given[BWI_OPTION_EQUATION] ||
           request->given[BWI_OPTION_GF];
}

/* Whether the question has a finite board of its own. */
static inline bool bwi_request_is_bounded(const bwi_request *request)
{
    for (size_t axis = 0; axis < request->fields.dimension; axis++)
        if (request->sides.at[axis] <= 0)
            return false;
    return true;
}

/* BW_INVALID, unless the question has two dimensions, or has that axis. */
bw_status bwi_require_plane(const bwi_request *request, const char *what, bw_context *context);
bw_status bwi_check_axis(const bwi_request *request, size_t axis, bw_context *context);
/* "the question has 3 dimensions, by --board". */
bwi_shown bwi_show_dimension(const bwi_request *request);

/* What an answer is of, in words. */
static inline const char *bwi_request_noun(const bwi_request *request)
{
    return bwi_request_has_sequence(request)   ? "term"
           : request->given[BWI_OPTION_RANDOM] ? "chance"
                                               : "count";
}

/* Adds a phrase about the form of answer, with that noun for each @ and the parameter for each #.
 */
void bwi_word_form(bwi_string *text, const char *phrase, const bwi_request *request,
                   const char *parameter);

/* `any`, `start` and `off` each stand alone. */
static inline bw_status bwi_check_alone(const bwi_request *request, bwi_option option,
                                        const char *name, bw_context *context)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_argument *other = &request->arguments[i];
        if (other->option == option && !bwi_span_is(bwi_span_of(other->value), name))
            return BWI_FAIL(context, BW_INVALID, "'%s' does not mix with '%s'", name,
                            bwi_show_word(other->value).text);
    }
    return BW_OK;
}

/* BW_INVALID: the name "is" what follows, and the option's nearest choice may have been meant. */
static inline bw_status bwi_refuse_name(const bwi_request *request, bwi_option option,
                                        const char *what, bwi_span name, bw_context *context)
{
    bwi_set_message(context, "'%s' is %s", bwi_show(name).text, what);
    return bwi_suggest_choice(context, option, request->problem, name);
}

/* An option's value, folded and trimmed. It is on one line, since a list may be $(cat FILE). */
static inline bwi_span bwi_fold_value(bwi_string *folded, const char *value)
{
    bwi_fold(folded, bwi_span_of(value));
    for (char *end = folded->text; (end = strpbrk(end, "\r\n")) != NULL;)
        *end = ' ';
    return bwi_span_trim(bwi_string_span(folded), BWI_SPACES);
}

/* Opens the file that @FILE names. The lines are fit to close even if this fails. */
static inline bw_status bwi_open_argument(bwi_lines *lines, const char *argument,
                                          const bwi_input_options *options, bw_context *context)
{
    *lines = (bwi_lines){0};
    if (bwi_is_standard_stream(argument + 1))
        return BWI_FAIL(context, BW_INVALID, "@ needs a file's name, and '-' is none");
    return bwi_lines_open(lines, argument + 1, options, context);
}

/* ---- The stages of bwi_request_parse that follow its check of the usage ---- */

/* Whether these are paths whose ends the question gives, in place of N and M. */
bool bwi_has_own_ends(const bwi_request *request);

/* The values of all options, and the query among the operands. */
bw_status bwi_read_values(bwi_request *request, bw_context *context);

/* Of those, --board and whatever else gives the dimension. Starts the fields and the question. */
bw_status bwi_read_dimension(bwi_request *request, bw_context *context);
/* How many coordinates the first point has, among tokens of which there is at least one. */
size_t bwi_first_point_length(const bwi_tokens *tokens);

/* The other options that state the question. */
bw_status bwi_read_question(bwi_request *request, bw_context *context);
/* Its part for one value of such an option that holds points, parted by spaces or semicolons. */
bw_status bwi_read_points(bwi_request *request, bwi_option option, bwi_span text,
                          bw_context *context);
bw_status bwi_read_within(bwi_request *request, const char *argument, bw_context *context);
/* BW_INVALID if the question has been given a step twice so far. */
bw_status bwi_refuse_repeated_step(const bwi_request *request, bw_context *context);
/* Its part for --graph or --matrix, with --from, --to and --block. */
bw_status bwi_read_graph_question(bwi_request *request, bw_context *context);
/* Its part for --signature, --equation or --gf, with --initial. It takes request->offset as read,
 * and an equation's clauses may change that. */
bw_status bwi_read_given_question(bwi_request *request, bw_context *context);

#endif
