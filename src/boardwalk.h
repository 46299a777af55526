/* boardwalk: exact counts of walks and paths on a board or a graph, and terms of recurrences.
 *
 * Build a bw_question, make a bw_counter from it, and ask the counter one bw_query after another.
 * bw_knight and bw_pawn do all of that in one call.
 *
 * Rules for the whole interface:
 * - Results come first among the arguments. A call that fails leaves them untouched, frees what it
 *   took, and puts the cause in its context.
 * - The library never prints or exits, short of GMP or FLINT running out of memory: both end the
 *   process. It predicts large allocations and returns BW_LIMIT before it comes to that.
 * - Any number of threads may call at once. They may share a counter and anything passed as const;
 *   each needs its own context, and its own copy of whatever it changes.
 * - Coordinates count from 0. Every _free function accepts NULL.
 * - A fraction is in lowest terms, as GMP wants it. A NULL weight is 1.
 */
#ifndef BOARDWALK_H
#define BOARDWALK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define BW_API __attribute__((visibility("default")))
#else
#define BW_API
#endif

typedef enum {
    BW_OK = 0,
    BW_INVALID = 1,   /* the question, query or an argument makes no sense */
    BW_LIMIT = 2,     /* valid, but past a limit of size, memory, time or what can be certified */
    BW_CANCELLED = 3, /* a callback asked to stop */
    BW_MISMATCH = 4,  /* two routes to one answer disagree, so none is given */
    BW_SYSTEM = 5     /* a file could not be read or written */
} bw_status;

/* ---- One call ---- */

/* Walks of exactly k knight moves from 0,0 to x,y on the 9x10 board. */
BW_API bw_status bw_knight(mpz_t count, int64_t x, int64_t y, const mpz_t k);

/* Right/down paths from 0,0 to n,m that avoid a horse and the squares it attacks. */
BW_API bw_status bw_pawn(mpz_t count, int64_t n, int64_t m, int64_t horse_x, int64_t horse_y);

/* Answers a counting command given as text, such as "knight 7 7 1e18 --mod 1e9+7". Sets *text to
 * the answer, or on failure to the cause; release it with bw_text_free in both cases. */
BW_API bw_status bw_evaluate(char **text, const char *command);
BW_API void bw_text_free(char *text);

/* ---- The library itself; all strings are static ---- */

BW_API const char *bw_status_text(bw_status status);
BW_API const char *bw_version(void);
BW_API const char *bw_gmp_version(void);
BW_API const char *bw_flint_version(void);
/* "avx512", "avx2", "neon" or "portable". BOARDWALK_SIMD=off in the environment forces the last,
 * and BOARDWALK_SIMD=avx2 rules out the first. */
BW_API const char *bw_kernel_name(void);
/* Frees FLINT's caches for the calling thread. Call it before a thread that counted ends. */
BW_API void bw_thread_cleanup(void);

/* ---- Context: how calls run, and what they have to say ---- */

typedef struct bw_context bw_context;

typedef enum {
    BW_ALGORITHM_AUTO = 0,
    BW_ALGORITHM_DP = 1,
    BW_ALGORITHM_MATRIX = 2,
    BW_ALGORITHM_RECURRENCE = 3,
    BW_ALGORITHM_FORMULA = 4
} bw_algorithm;

/* Conventions that decided an answer, as bits. */
typedef enum {
    BW_NOTE_START_BLOCKED = 1,
    BW_NOTE_END_BLOCKED = 2,
    BW_NOTE_END_OFF_BOARD = 4,
    BW_NOTE_BOARD_CUTS_MOVES = 8
} bw_note;

/* Changes that would each, alone, bring refused work within the limits, as bits. */
typedef enum {
    BW_HINT_RESIDUE = 1,        /* ask for the count modulo 10^9 + 7 */
    BW_HINT_DIGITS = 2,         /* ask for its number of digits */
    BW_HINT_ANY_ALGORITHM = 4,  /* leave the algorithm to BW_ALGORITHM_AUTO */
    BW_HINT_NO_CROSS_CHECK = 8, /* turn the cross-check off */
    BW_HINT_ONE_END = 16,       /* ask for the query's count, not for a table */
    BW_HINT_MORE_MEMORY = 32,   /* lift the context's limit: the system has enough */
    BW_HINT_MORE_TIME = 64,     /* lift the context's limit: a month is enough */
    BW_HINT_DECIMAL = 128,      /* ask for a fraction rounded to 12 places */
    BW_HINT_FEWER_MOVES = 256   /* ask for no more than bw_context_hinted_moves */
} bw_hint;

/* Called often, on the thread that made the call, with the fraction (0 to 1) of the named phase
 * that is done. Return false to cancel. */
typedef bool (*bw_progress_fn)(void *data, const char *phase, double fraction);

BW_API bw_context *bw_context_new(void);
/* The same settings, with no message and no notes: for another thread. */
BW_API bw_context *bw_context_copy(const bw_context *context);
BW_API void bw_context_free(bw_context *context);

/* A method that cannot apply to a query makes that query BW_INVALID. */
BW_API void bw_context_set_algorithm(bw_context *context, bw_algorithm algorithm);
/* 0, the default, uses every core the process may run on, within its cgroup's CPU quota. */
BW_API void bw_context_set_threads(bw_context *context, uint32_t threads);
BW_API uint32_t bw_context_threads(const bw_context *context);
/* Lowers the memory allowed, which is otherwise the least of the address-space limit, the
 * cgroup's limit and the available RAM. 0 is the default. */
BW_API void bw_context_set_max_memory(bw_context *context, uint64_t bytes);
/* The bytes allowed now, by all of the above. */
BW_API uint64_t bw_context_memory_allowed(const bw_context *context);
/* Work predicted to take longer is BW_LIMIT. The default is a day; INFINITY lifts it. */
BW_API void bw_context_set_max_seconds(bw_context *context, double seconds);
/* Confirms each answer by a route that shares no shortcut with the first. */
BW_API void bw_context_set_cross_check(bw_context *context, bool cross_check);
BW_API void bw_context_set_progress(bw_context *context, bw_progress_fn progress, void *data);

/* Why the last failed call failed, in one line. Valid until the context's next use. It names
 * settings as the command line spells them. */
BW_API const char *bw_context_message(const bw_context *context);
/* The bw_hint bits that go with that message. Each has been planned, not guessed. */
BW_API uint32_t bw_context_hints(const bw_context *context);
BW_API uint64_t bw_context_hinted_moves(const bw_context *context);
/* The bw_note bits raised since they were last taken. */
BW_API uint32_t bw_context_take_notes(bw_context *context);
BW_API const char *bw_note_text(bw_note note);

/* ---- Problems: a judge's input and output, as a problem file describes them ---- */

/* The names of the bundled problems, from index 0 until NULL; and the file of one, or NULL. */
BW_API const char *bw_problem_name(size_t index);
BW_API const char *bw_problem_text(const char *name);

/* `problem` is such a name, or the path of a problem file. Sets *output to what the judge expects
 * for the input; release it with bw_text_free. */
BW_API bw_status bw_solve(char **output, const char *problem, const char *input,
                          bw_context *context);
/* BW_INVALID, with the line and the cause, unless the input keeps strictly to the layout and the
 * limits. */
BW_API bw_status bw_validate_input(const char *problem, const char *input, bw_context *context);

/* ---- Graph: vertices that count from 0, and directed edges with weights ---- */

typedef struct bw_graph bw_graph;

/* How bw_graph_read takes a file, as bits. Each is the option of that name. */
typedef enum {
    BW_READ_MATRIX = 1, /* and not an edge list */
    BW_READ_DIRECTED = 2,
    BW_READ_UNDIRECTED = 4,
    BW_READ_UNWEIGHTED = 8,
    BW_READ_ONE_BASED = 16,
    BW_READ_STRICT = 32
} bw_read_option;

/* With so many vertices and no edge. */
BW_API bw_graph *bw_graph_new(uint32_t vertices);
/* From a file, as --graph or --matrix reads it. BW_SYSTEM if that cannot be read. */
BW_API bw_status bw_graph_read(bw_graph **graph, const char *path, uint32_t options,
                               bw_context *context);
BW_API void bw_graph_free(bw_graph *graph);
/* Adds any vertices that it takes. Parallel edges add up. */
BW_API void bw_graph_add_edge(bw_graph *graph, uint32_t from, uint32_t to, const mpq_t weight);
BW_API uint64_t bw_graph_vertices(const bw_graph *graph);
/* For a graph that was read: a vertex's name, which lives as long as the graph; else NULL. */
BW_API const char *bw_graph_name(const bw_graph *graph, uint32_t vertex);
/* The vertex of that name, or -1. */
BW_API int64_t bw_graph_find(const bw_graph *graph, const char *name);

/* ---- Question: board, piece, blocked squares, starts and ends ---- */

typedef struct bw_question bw_question;

/* Squares x_min..x_max by y_min..y_max, bounds included. INT64_MIN and INT64_MAX leave one open. */
typedef struct {
    int64_t x_min, x_max, y_min, y_max;
} bw_rectangle;

typedef enum { BW_PLANE = 0, BW_HALF_PLANE = 1, BW_QUADRANT = 2 } bw_unbounded_board;

typedef enum {
    BW_END_ANY = 0,   /* wherever the walk stands, even on a blocked start that is free */
    BW_END_START = 1, /* back where the walk began */
    BW_END_OFF = 2    /* the last move, and no earlier one, leaves the board */
} bw_end_rule;

typedef enum {
    BW_WRAP_X = 1,
    BW_WRAP_Y = 2,
    BW_BELOW_DIAGONAL = 4, /* blocks every square with y > x */
    BW_FROM_ANY = 8,       /* every free square is a start */
    BW_AT_MOST = 16,       /* walks of 0 to k moves, summed */
    BW_FIRST_ARRIVAL = 32, /* no move but the last lands on an end */
    BW_FREE_START = 64,    /* a blocked start may be left, though never landed on */
    /* Chances in place of counts. Starts are equally likely, and moves in proportion to their
     * weights: */
    BW_RANDOM_ALL = 128,  /* all moves, of which one that is not legal ends the walk */
    BW_RANDOM_LEGAL = 256 /* those that are legal where the piece stands */
} bw_rule;

/* Until told otherwise, walks are a knight's from 0,0 to anywhere on the 9x10 board, and paths go
 * by 1,0 and 0,1 from 0,0 inside the rectangle that ends at the query's end. The calls that return
 * nothing accept anything: bw_counter_new judges the question as a whole. */
BW_API bw_question *bw_question_new(void);
BW_API bw_question *bw_question_copy(const bw_question *question);
BW_API void bw_question_free(bw_question *question);

/* Sides from 1 to 2^62. */
BW_API void bw_question_set_board(bw_question *question, int64_t width, int64_t height);
BW_API void bw_question_set_unbounded(bw_question *question, bw_unbounded_board board);
/* Turns on the given bw_rule bits. */
BW_API void bw_question_add_rules(bw_question *question, uint32_t rules);

/* Moves add up to a union, in which a displacement offered twice counts once. */
BW_API void bw_question_add_step(bw_question *question, int64_t dx, int64_t dy);
BW_API void bw_question_add_slide(bw_question *question, int64_t dx, int64_t dy);
/* A step, or a slide, for every displacement in a rectangle. A walk counts as the product of its
 * moves' weights. One displacement may not be offered with two weights. */
BW_API void bw_question_add_steps(bw_question *question, bw_rectangle displacements,
                                  const mpq_t weight);
BW_API void bw_question_add_slides(bw_question *question, bw_rectangle displacements,
                                   const mpq_t weight);
/* The step a,b in all its mirror images. */
BW_API void bw_question_add_leaper(bw_question *question, int64_t a, int64_t b);
/* BW_INVALID for a name that bw_piece_name does not list. */
BW_API bw_status bw_question_add_piece(bw_question *question, const char *name);
/* The names of the pieces, from index 0 until NULL. */
BW_API const char *bw_piece_name(size_t index);

BW_API void bw_question_block(bw_question *question, bw_rectangle squares);
/* Blocks x,y and the 8 squares a knight's leap from it. It may be off the board. */
BW_API void bw_question_add_horse(bw_question *question, int64_t x, int64_t y);
BW_API void bw_question_add_starts(bw_question *question, bw_rectangle squares);
BW_API void bw_question_add_ends(bw_question *question, bw_rectangle squares);
BW_API void bw_question_set_end_rule(bw_question *question, bw_end_rule rule);

/* Takes the place of the board and the moves. Vertex v is then the square v,0: in the starts, which
 * must be given, in the ends, among blocked squares, in a query and in a table. Paths go to the
 * ends, as walks do. The question shares the graph, which may be freed but no longer changed. */
BW_API void bw_question_set_graph(bw_question *question, bw_graph *graph);

/* These take the place of all else: the number of walks of k moves is then term k of a sequence.
 * The first has a(n) = signature[0] a(n-1) + ... + signature[order-1] a(n-order), after `count`
 * initial terms, which are at least `order`. The others take the texts of --equation, with any
 * --initial list (or NULL), and of --gf. An equation's first term has the index *offset, which its
 * own clauses may change; that term is still the one for length 0. */
BW_API void bw_question_set_recurrence(bw_question *question, const mpq_srcptr *signature,
                                       size_t order, const mpq_srcptr *initial, size_t count);
BW_API bw_status bw_question_set_equation(bw_question *question, int64_t *offset,
                                          const char *equation, const char *initial,
                                          bw_context *context);
BW_API bw_status bw_question_set_generating_function(bw_question *question, const char *function,
                                                     bw_context *context);

/* ---- The same in one to six dimensions ---- */

enum { BW_MAX_DIMENSION = 6, BW_SIDE_Z = -1 /* unbounded */, BW_SIDE_N = -2 /* 0 and up */ };

/* Coordinates past a question's dimension are 0. A box is open as a rectangle is. */
typedef struct {
    int64_t at[BW_MAX_DIMENSION];
} bw_point;

typedef struct {
    bw_point low, high;
} bw_box;

typedef enum { BW_STEPS = 0, BW_SLIDES = 1, BW_BLOCKED = 2, BW_STARTS = 3, BW_ENDS = 4 } bw_part;

/* bw_question_new is this in two. In any other, walks need a board, and paths go by the unit steps.
 * Pieces, leapers and rules keep their calls; those that take x and y leave the other axes 0. */
BW_API bw_question *bw_question_new_in(uint32_t dimension);
/* Each is a length, BW_SIDE_Z or BW_SIDE_N. */
BW_API void bw_question_set_sides(bw_question *question, bw_point sides);
/* Axes count from 0. */
BW_API void bw_question_wrap(bw_question *question, uint32_t axis);
/* Adds a box of displacements or squares. Only moves have a weight. */
BW_API void bw_question_add_box(bw_question *question, bw_part part, bw_box box,
                                const mpq_t weight);
/* Blocks every square whose dot product with `normal` is above the bound. */
BW_API void bw_question_keep_within(bw_question *question, bw_point normal, int64_t bound);

/* ---- Query: what changes from one line of a batch to the next ---- */

typedef struct bw_query bw_query;

/* Length 0, no end and no horse. */
BW_API bw_query *bw_query_new(void);
BW_API void bw_query_free(bw_query *query);
/* Walks: the number of moves. */
BW_API void bw_query_set_length(bw_query *query, const mpz_t k);
/* Walks: base^exponent + addend moves, which may be too many to write out if the form is a
 * residue. */
BW_API void bw_query_set_length_power(bw_query *query, const mpz_t base, const mpz_t exponent,
                                      const mpz_t addend);
/* Walks: the one end, for a question that has no ends of its own. Paths: the corner n,m, which is
 * the end unless the rule is BW_END_OFF; a finite board's far corner if never set. */
BW_API void bw_query_set_end(bw_query *query, int64_t x, int64_t y);
BW_API void bw_query_set_end_point(bw_query *query, bw_point end);
/* Paths: one horse more than the question has. */
BW_API void bw_query_set_horse(bw_query *query, int64_t x, int64_t y);

/* ---- Answer: a number, held in whichever radix it was made in ---- */

typedef struct bw_answer bw_answer;

/* Takes the next piece of text. Return false if it could not be written. */
typedef bool (*bw_sink_fn)(void *data, const char *text, size_t length);

/* Zero. One answer can be filled again and again. */
BW_API bw_answer *bw_answer_new(void);
BW_API void bw_answer_free(bw_answer *answer);
/* True only for the valuation of a zero count, whose text is "inf" and whose value is -1. */
BW_API bool bw_answer_is_infinite(const bw_answer *answer);
/* The conversion is checked, and done again by another route if it was wrong. If that is wrong too,
 * which takes faulty hardware, the value is -2. It is for counts with no weights: of a fraction it
 * gives the numerator, and of a decimal its digits without the point. */
BW_API void bw_answer_get_mpz(mpz_t value, const bw_answer *answer);
/* The value of any answer. BW_INVALID if it is infinite, and BW_MISMATCH if the conversion fails
 * its check. */
BW_API bw_status bw_answer_get_mpq(mpq_t value, const bw_answer *answer, bw_context *context);
/* Writes it in decimal, as in -12, 1/16 or 0.06250, with no newline: for a large answer far faster
 * than printing the mpz_t. Trailing digits keep their leading zeros. BW_SYSTEM if the sink fails,
 * and BW_MISMATCH if the digits fail their check. */
BW_API bw_status bw_answer_write(const bw_answer *answer, bw_sink_fn sink, void *data,
                                 bw_context *context);

/* ---- Counter: a question made ready, with the set-up that its queries share ---- */

typedef struct bw_counter bw_counter;

typedef enum { BW_WALKS = 0, BW_PATHS = 1 } bw_family;

typedef enum {
    BW_FORM_EXACT = 0,     /* no parameter */
    BW_FORM_RESIDUE = 1,   /* the count modulo the parameter, which is at least 1 */
    BW_FORM_DIGITS = 2,    /* no parameter; how many decimal digits the count has */
    BW_FORM_LEADING = 3,   /* its first digits, as many as the parameter */
    BW_FORM_TRAILING = 4,  /* its last digits, as many as the parameter */
    BW_FORM_VALUATION = 5, /* the exponent in it of the parameter, a prime */
    BW_FORM_DECIMAL = 6    /* it, rounded to as many places as the parameter, with ties to even */
} bw_form;

typedef struct {
    bw_algorithm algorithm;
    const char *method; /* a static phrase */
    double digits;      /* of the exact count; an estimate, possibly INFINITY */
    double seconds;
    double bytes;
} bw_plan;

/* A method that was considered. Its strings are static. */
typedef struct {
    const char *name;     /* one word */
    const char *obstacle; /* why it does not apply; NULL if it does */
    bw_plan plan;         /* with an obstacle, only the algorithm and the method mean anything */
    bool by_exact_count;  /* it would give another form of answer by way of the exact count */
    bool is_chosen;
} bw_candidate;

/* Return false to cancel. */
typedef bool (*bw_candidate_fn)(void *data, const bw_candidate *candidate);

/* Takes the answer at a position of a range, from 0. The answer lives until the call returns.
 * Return false to cancel. */
typedef bool (*bw_term_fn)(void *data, uint64_t position, const bw_answer *answer);

/* The same for one square of a table. */
typedef bool (*bw_cell_fn)(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer);
typedef bool (*bw_point_fn)(void *data, bw_point square, bool blocked, const bw_answer *answer);

/* Copies the question and the parameter, which is NULL where the form has none. Where weights or
 * terms are fractions, the three forms of digits are BW_INVALID, and so is a modulus that shares a
 * factor with a denominator. Leading and trailing digits keep a count's sign. */
BW_API bw_status bw_counter_new(bw_counter **counter, bw_family family, const bw_question *question,
                                bw_form form, const mpz_t parameter, bw_context *context);
BW_API void bw_counter_free(bw_counter *counter);

/* A large exact answer is checked modulo a random prime before it is given. */
BW_API bw_status bw_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                          bw_context *context);

/* Streams `terms` answers in order. Each query is the one before plus `stride`: plus its length for
 * walks, plus its end for paths. */
BW_API bw_status bw_count_range(bw_term_fn take, void *data, bw_counter *counter,
                                const bw_query *first, const bw_query *stride, uint64_t terms,
                                bw_context *context);

/* The answer for every end square of a rectangle, row by row from the lowest y: the whole board, or
 * the part in reach if that is unbounded or too large to list. The ends asked for are ignored,
 * except where they stop a first arrival. */
BW_API bw_status bw_count_table(bw_cell_fn take, void *data, bw_counter *counter,
                                const bw_query *query, bw_context *context);
/* The same in any dimension, with the first axis fastest. Past two, it lists only the squares
 * whose count may be other than 0. */
BW_API bw_status bw_count_points(bw_point_fn take, void *data, bw_counter *counter,
                                 const bw_query *query, bw_context *context);

/* Walks: the fewest moves from a start to an end, and how many walks have that many; 0 and 0 if
 * there is none. The query's length is ignored. */
BW_API bw_status bw_count_shortest(mpz_t moves, bw_answer *answer, bw_counter *counter,
                                   const bw_query *query, bw_context *context);

/* What bw_count would do and need, whether or not that is allowed. Counts nothing. */
BW_API bw_status bw_explain(bw_plan *plan, bw_counter *counter, const bw_query *query,
                            bw_context *context);

/* Every method that it would choose from, priced in full. That takes longer than bw_explain. */
BW_API bw_status bw_explain_methods(bw_candidate_fn take, void *data, bw_counter *counter,
                                    const bw_query *query, bw_context *context);

/* ---- Sequence: the walks of a question, for every length at once ---- */

typedef struct bw_sequence bw_sequence;

/* a(offset + i) is the number of walks of first + i * every moves. NULL stands for an `every` of 1
 * and a `first` of 0. The offset lies within 10^9 of 0. On an unbounded board, BW_LIMIT unless
 * its graph folds to a finite one. */
BW_API bw_status bw_sequence_new(bw_sequence **sequence, const bw_question *question,
                                 const mpz_t every, const mpz_t first, int64_t offset,
                                 bw_context *context);
/* The same on any board. Given a direction, it counts the paths to first + i * every times that, in
 * place of walks. */
BW_API bw_status bw_sequence_of_counts(bw_sequence **sequence, const bw_question *question,
                                       const bw_point *direction, const mpz_t every,
                                       const mpz_t first, int64_t offset, bw_context *context);
/* a(offset + i) is terms[first + i * every]. No more is known, so a recurrence is a guess. */
BW_API bw_status bw_sequence_of_terms(bw_sequence **sequence, const mpq_srcptr *terms, size_t count,
                                      const mpz_t every, const mpz_t first, int64_t offset,
                                      bw_context *context);
BW_API void bw_sequence_free(bw_sequence *sequence);

/* The least period of the terms modulo a number that is at least 1, and how many terms come before
 * it starts. Factoring is bounded: if *exact is false, `period` is only a proved multiple.
 * BW_LIMIT unless the sequence has a finite graph, or is given with constant coefficients. */
BW_API bw_status bw_sequence_period(mpz_t period, uint64_t *preperiod, bool *exact,
                                    const bw_sequence *sequence, const mpz_t modulus,
                                    bw_context *context);

/* ---- Integers: a list of terms, or a polynomial with its constant term first ---- */

typedef struct bw_integers bw_integers;

/* Only for a list that a call has made for the caller, not one that it lends as const. */
BW_API void bw_integers_free(bw_integers *list);
/* 0 for the zero polynomial. */
BW_API size_t bw_integers_length(const bw_integers *list);
/* For an index below the length. It lives as long as the list. */
BW_API mpz_srcptr bw_integers_at(const bw_integers *list, size_t index);
/* What that item is to be divided by: 1, unless the question's weights or terms are fractions. */
BW_API mpz_srcptr bw_integers_denominator(const bw_integers *list, size_t index);

/* ---- Recurrence: the shortest that a sequence obeys ---- */

typedef struct bw_recurrence bw_recurrence;

typedef enum { BW_CONSTANT = 0, BW_POLYNOMIAL = 1 } bw_recurrence_kind; /* of its coefficients */

typedef struct {
    bw_recurrence_kind kind;
    size_t order, degree;
    bool is_proved;
    /* Of a guess: how many terms it was checked on, and how many were left over to confirm it. */
    size_t known_terms, spare_terms;
} bw_recurrence_facts;

/* One with constant coefficients, proved; or else BW_LIMIT. The result does not depend on the
 * sequence living on. Lists that it lends live as long as it. */
BW_API bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                                   bw_context *context);
/* One of either kind. With polynomial coefficients, the order is the least that can be found, and
 * the degree is the least for that order. Where no proof is known it is BW_LIMIT, unless a guess is
 * allowed and fits with terms to spare. */
BW_API bw_status bw_recurrence_find(bw_recurrence **recurrence, const bw_sequence *sequence,
                                    bool may_guess, bw_context *context);
BW_API void bw_recurrence_free(bw_recurrence *recurrence);

BW_API bw_recurrence_facts bw_recurrence_describe(const bw_recurrence *recurrence);
/* The integer polynomial pj, for j up to the order d, in p0(n) a(n) + ... + pd(n) a(n-d) = 0. They
 * have no common factor, and p0 has a positive leading coefficient. NULL for the constant kind. */
BW_API const bw_integers *bw_recurrence_coefficient(const bw_recurrence *recurrence, size_t j);
/* c1 to cd, with a(n) = c1 a(n-1) + ... + cd a(n-d). The order d is 0 if the sequence ends. NULL
 * for the polynomial kind, as are the numerator and the denominator. */
BW_API const bw_integers *bw_recurrence_signature(const bw_recurrence *recurrence);
/* The least n, at least offset + d, from which it holds and p0 has no root; and the terms before
 * that. */
BW_API int64_t bw_recurrence_valid_from(const bw_recurrence *recurrence);
BW_API const bw_integers *bw_recurrence_initial(const bw_recurrence *recurrence);
/* The sum of a(n) x^n is x^offset times this fraction, which is in lowest terms. The denominator
 * has degree d and constant term 1. */
BW_API const bw_integers *bw_recurrence_numerator(const bw_recurrence *recurrence);
BW_API const bw_integers *bw_recurrence_denominator(const bw_recurrence *recurrence);
/* Why it is proved, or that it is a guess, in one line. */
BW_API const char *bw_recurrence_proof(const bw_recurrence *recurrence);

/* Makes a list of the first `count` terms. For very many, bw_count_range streams and can be
 * cancelled. A guess gives none past its known terms: that is BW_LIMIT. */
BW_API bw_status bw_recurrence_terms(bw_integers **terms, const bw_recurrence *recurrence,
                                     size_t count, bw_context *context);

/* ---- Factors: those of a recurrence's denominator, irreducible over the integers ---- */

typedef struct bw_factors bw_factors;

/* Each has constant term 1, and they come in order of degree. Cancelling takes effect only between
 * the calls to FLINT, which last minutes at an order in the thousands. BW_INVALID for the
 * polynomial kind. */
BW_API bw_status bw_factors_new(bw_factors **factors, const bw_recurrence *recurrence,
                                bw_context *context);
BW_API void bw_factors_free(bw_factors *factors);
BW_API size_t bw_factors_count(const bw_factors *factors);
BW_API const bw_integers *bw_factors_polynomial(const bw_factors *factors, size_t index);
BW_API size_t bw_factors_multiplicity(const bw_factors *factors, size_t index);

/* ---- Growth: how the terms behave as n grows ---- */

typedef struct bw_growth bw_growth;

/* A number cut, not rounded, to the significant digits asked for, all of them certified: "6.4717",
 * "14.000", "-0.015625", "1.2635e81", or "0". The text lives as long as its bw_growth. */
typedef struct {
    const char *text;
    bool is_exact; /* nothing was cut off */
} bw_decimal;

/* `digits` is at least 1. The result does not depend on the recurrence living on. */
BW_API bw_status bw_growth_new(bw_growth **growth, const bw_recurrence *recurrence, uint64_t digits,
                               bw_context *context);
BW_API void bw_growth_free(bw_growth *growth);

/* The upper limit of the n-th root of |a(n)|: 0 for a sequence that ends. */
BW_API bw_decimal bw_growth_constant(const bw_growth *growth);
/* Makes that constant's primitive minimal polynomial, at about the cost of bw_factors_new. */
BW_API bw_status bw_growth_minimal_polynomial(bw_integers **polynomial, bw_growth *growth,
                                              bw_context *context);

/* For large n of one residue, from 0 to the modulus less 1, a(n) is asymptotic to
 * coefficient * n^power * base^n, or is 0 if the base is. The modulus is the least that the digits
 * given call for. It is 0 if there is no such form, since complex roots keep the terms turning. */
BW_API size_t bw_growth_modulus(const bw_growth *growth);
BW_API bw_decimal bw_growth_coefficient(const bw_growth *growth, size_t residue);
BW_API size_t bw_growth_power(const bw_growth *growth, size_t residue);
BW_API bw_decimal bw_growth_base(const bw_growth *growth, size_t residue);

/* With polynomial coefficients the form is coefficient * base^n * n^exponent, times
 * n!^factorial_power * log(n)^log_power, and bw_growth_power is 0. bw_growth_new is BW_LIMIT if it
 * finds none. The growth constant is then the base of the fastest class, whatever its n! does.
 * Only these facts say which digits are certified. The coefficient and the exponent may have fewer
 * than were asked for, and one that cannot be told from a round number is given as that. */
typedef struct {
    const char *exponent; /* "-3/2", or a decimal if it is irrational; NULL for the constant kind */
    const char *factorial_power; /* "0", "1", "-1/2" */
    size_t log_power;
    bool is_certified; /* all but the coefficient; what is not certified is estimated */
    bool is_coefficient_certified;
} bw_growth_facts;

BW_API bw_growth_facts bw_growth_describe(const bw_growth *growth, size_t residue);
/* A residue whose base is the growth constant. */
BW_API size_t bw_growth_fastest(const bw_growth *growth);

#ifdef __cplusplus
}
#endif

#endif
