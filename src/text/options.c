#include "text/options.h"

#include "text/message.h"

enum { MOST_CHOICES = 32 };

const bwi_command_info BWI_COMMANDS[BWI_COMMAND_COUNT] = {
    {"knight", "[X Y K]", "count walks of exactly K knight moves from 0,0 to X,Y", BWI_COUNTING},
    {"pawn", "[N M HX HY]", "count right/down paths to N,M that avoid a horse on HX,HY",
     BWI_COUNTING},
    {"walk", "K|shortest", "count walks of K moves, for any piece, board, starts and ends",
     BWI_COUNTING},
    {"paths", "[N M]", "count paths to N,M, for any moves that cannot form a cycle", BWI_COUNTING},
    {"recurrence", "", "prove the shortest recurrence of the counts of walks", BWI_SEQUENCES},
    {"growth", "", "give their growth constant and leading term", BWI_SEQUENCES},
    {"period", "--mod M", "give their period and pre-period modulo M", BWI_SEQUENCES},
    {"verify", "PROBLEM [NUMBERS...]", "check answers, and say why a wrong one is wrong",
     BWI_JUDGING},
    {"stress", "PROBLEM -- COMMAND...", "run a solution, and report its smallest failing input",
     BWI_JUDGING},
    {"cases", "PROBLEM --out DIR", "write test data", BWI_JUDGING},
    {"checker", "PROBLEM INPUT OUTPUT [ANSWER [REPORT]]", "act as a testlib checker", BWI_JUDGING},
    {"validator", "PROBLEM INPUT ANSWER FEEDBACK_DIR", "act as an ICPC output validator",
     BWI_JUDGING},
};

const char *const BWI_GROUP_TITLES[BWI_GROUP_COUNT] = {"The question", "Input",   "The answer",
                                                       "Sequences",    "Judging", "How it runs"};

/* Sets of commands. */
enum {
    KNIGHT = 1 << BWI_COMMAND_KNIGHT,
    PAWN = 1 << BWI_COMMAND_PAWN,
    WALK = 1 << BWI_COMMAND_WALK,
    PATHS = 1 << BWI_COMMAND_PATHS,
    RECURRENCE = 1 << BWI_COMMAND_RECURRENCE,
    GROWTH = 1 << BWI_COMMAND_GROWTH,
    PERIOD = 1 << BWI_COMMAND_PERIOD,
    VERIFY = 1 << BWI_COMMAND_VERIFY,
    STRESS = 1 << BWI_COMMAND_STRESS,
    CASES = 1 << BWI_COMMAND_CASES,
    ALL = (1 << BWI_COMMAND_COUNT) - 1,
    COUNTING = KNIGHT | PAWN | WALK | PATHS,
    SEQUENCES = RECURRENCE | GROWTH | PERIOD,
    JUDGING = ALL & ~(COUNTING | SEQUENCES),
    WITH_LENGTH = ALL & ~(PAWN | PATHS)
};

// clang-format off
#define ONCE(id, name, value, kind, group, commands, help) \
    [BWI_OPTION_##id] = {name, value, help, BWI_GROUP_##group, BWI_TAKES_##kind, commands, false}
#define MANY(id, name, value, kind, group, commands, help) \
    [BWI_OPTION_##id] = {name, value, help, BWI_GROUP_##group, BWI_TAKES_##kind, commands, true}
#define FLAG(id, name, group, commands, help) \
    [BWI_OPTION_##id] = {name, NULL, help, BWI_GROUP_##group, BWI_TAKES_NOTHING, commands, false}

const bwi_option_info BWI_OPTIONS[BWI_OPTION_COUNT] = {
    ONCE(BOARD, "--board", "WxH", TEXT, QUESTION, ALL,
         "x in 0..W-1 and y in 0..H-1, or xiangqi (9x10), chess, plane, half-plane, quadrant"),
    ONCE(MAP, "--map", "FILE", FILE, QUESTION, ALL,
         "a board drawn as text: . or 0 is free; #, *, x or 1 is blocked"),
    ONCE(WRAP, "--wrap", "x|y|xy", CHOICE, QUESTION, ALL,
         "join opposite edges into a cylinder or a torus"),
    MANY(PIECE, "--piece", "NAME", TEXT, QUESTION, ALL,
         "a named piece, a leaper A,B, or a union such as king+knight"),
    MANY(MOVES, "--moves", "\"DX,DY ...\"", TEXT, QUESTION, ALL,
         "exactly these steps, not mirrored"),
    MANY(SLIDES, "--slides", "\"DX,DY ...\"", TEXT, QUESTION, ALL,
         "any positive multiple of these steps, stopped by a blocked square"),
    MANY(BLOCK, "--block", "SQUARES", TEXT, QUESTION, ALL,
         "squares that may not be landed on: X,Y or a1 or X1..X2,Y1..Y2"),
    MANY(BLOCKS, "--blocks", "FILE", FILE, QUESTION, ALL,
         "blocked squares from a file, one X Y or one rectangle a line"),
    MANY(HORSE, "--horse", "X,Y", TEXT, QUESTION, ALL,
         "block X,Y and the 8 squares a knight's leap from it"),
    FLAG(BELOW_DIAGONAL, "--below-diagonal", QUESTION, ALL,
         "block every square with y > x"),
    MANY(FROM, "--from", "SQUARES|any", TEXT, QUESTION, ALL,
         "where to start (default 0,0)"),
    MANY(TO, "--to", "SQUARES|any|start|off", TEXT, QUESTION, ALL & ~KNIGHT,
         "where to end (default any); paths take only off"),
    FLAG(AT_MOST, "--at-most", QUESTION, WITH_LENGTH,
         "sum the walks of 0 to K moves"),
    FLAG(FIRST_ARRIVAL, "--first-arrival", QUESTION, WITH_LENGTH,
         "let no move but the last land on an end square"),
    FLAG(FREE_START, "--free-start", QUESTION, ALL,
         "let a blocked start be left, though never landed on"),
    FLAG(ONE_BASED, "--one-based", QUESTION, ALL,
         "count coordinates from 1"),
    FLAG(ROW_COLUMN, "--row-column", QUESTION, ALL,
         "read every pair (squares, sizes, moves) as y,x"),

    ONCE(INPUT, "--input", "FILE", FILE, INPUT, COUNTING | VERIFY,
         "read the queries from a file"),
    ONCE(FIELDS, "--fields", "LIST", TEXT, INPUT, COUNTING | JUDGING,
         "the order of a query's numbers, such as k,x,y"),
    FLAG(STRICT, "--strict", INPUT, ALL,
         "take no line of any input for a title, a count or a size"),
    ONCE(ENCODING, "--encoding", "NAME", TEXT, INPUT, ALL,
         "the encoding of files with no byte-order mark (default UTF-8)"),

    ONCE(MOD, "--mod", "M", NUMBER, ANSWER, COUNTING | PERIOD | JUDGING,
         "count modulo any M >= 1"),
    FLAG(DIGITS, "--digits", ANSWER, COUNTING,
         "print how many decimal digits the count has"),
    ONCE(LEADING, "--leading", "N", NUMBER, ANSWER, COUNTING,
         "print its first N digits"),
    ONCE(TRAILING, "--trailing", "N", NUMBER, ANSWER, COUNTING,
         "print its last N digits"),
    ONCE(VALUATION, "--valuation", "P", NUMBER, ANSWER, COUNTING,
         "print the exponent of the prime P in it"),
    FLAG(TABLE, "--table", ANSWER, COUNTING,
         "print the count for every end square"),
    ONCE(FORMAT, "--format", "F", CHOICE, ANSWER, COUNTING | SEQUENCES | VERIFY | STRESS,
         "how to write the result (default text)"),
    ONCE(OFFSET, "--offset", "N", NUMBER, ANSWER, COUNTING | SEQUENCES,
         "the index of the first term, in a b-file or a formula"),
    ONCE(OUTPUT, "--output", "FILE", FILE, ANSWER, COUNTING | SEQUENCES | VERIFY,
         "write to a file, which appears whole or not at all"),

    ONCE(EVERY, "--every", "S", NUMBER, SEQUENCE, SEQUENCES,
         "study the counts at k = R, R + S, ... (default 1)"),
    ONCE(FIRST, "--first", "R", NUMBER, SEQUENCE, SEQUENCES,
         "the first k studied (default 0)"),
    ONCE(PRECISION, "--precision", "N", NUMBER, SEQUENCE, GROWTH,
         "certified significant digits (default 30)"),

    ONCE(CLAIM, "--claim", "VALUE", TEXT, JUDGING, VERIFY,
         "the value to check, or @FILE"),
    ONCE(ANSWERS, "--answers", "FILE", FILE, JUDGING, VERIFY,
         "the answers to check against --input"),
    ONCE(DIR, "--dir", "DIR", FOLDER, JUDGING, VERIFY,
         "check a tree of .in files against their .out or .ans"),
    ONCE(TESTS, "--tests", "N", NUMBER, JUDGING, STRESS | CASES,
         "how many tests to make"),
    ONCE(SEED, "--seed", "S", NUMBER, JUDGING, STRESS | CASES,
         "the seed of the random tests"),
    ONCE(TIMEOUT, "--timeout", "SEC", NUMBER, JUDGING, STRESS,
         "the seconds that one run may take"),
    ONCE(MAX, "--max", "N", NUMBER, JUDGING, STRESS | CASES,
         "the largest K (default 12), or N, M and horse (default 20)"),
    ONCE(QUERIES, "--queries", "T", NUMBER, JUDGING, STRESS | CASES,
         "make inputs of a count line and T queries"),
    ONCE(OUT, "--out", "DIR", FOLDER, JUDGING, CASES,
         "where to write the test data"),
    ONCE(LAYOUT, "--layout", "flat|icpc", CHOICE, JUDGING, CASES,
         "how to name the files (default flat)"),
    ONCE(CHECKER, "--checker", "FILE", FILE, JUDGING, CASES,
         "also write a script that calls the checker with the same options"),
    FLAG(OVERWRITE, "--overwrite", JUDGING, CASES,
         "replace files that exist"),

    ONCE(ALGORITHM, "--algorithm", "NAME", CHOICE, RUNNING, COUNTING | JUDGING,
         "the method (default auto: the one predicted to be fastest)"),
    FLAG(CROSS_CHECK, "--cross-check", RUNNING, COUNTING | JUDGING,
         "confirm each answer by an independent route"),
    FLAG(EXPLAIN, "--explain", RUNNING, COUNTING,
         "show the question as read, the method and its predicted cost; count nothing"),
    ONCE(THREADS, "--threads", "N", NUMBER, RUNNING, ALL,
         "use at most N threads (default: every core, within a CPU quota)"),
    ONCE(MAX_MEMORY, "--max-memory", "SIZE", TEXT, RUNNING, ALL,
         "refuse work that needs more memory, such as 512M or 8G"),
    FLAG(FORCE, "--force", RUNNING, ALL,
         "start work that is predicted to take over a day"),
    FLAG(TIME, "--time", RUNNING, COUNTING | SEQUENCES | VERIFY | STRESS | CASES,
         "report the time taken on standard error"),
    FLAG(PROGRESS, "--progress", RUNNING, COUNTING | SEQUENCES | VERIFY | STRESS | CASES,
         "show progress even if standard error is no terminal"),
    FLAG(NO_PROGRESS, "--no-progress", RUNNING, ALL,
         "never show progress"),
    FLAG(QUIET, "--quiet", RUNNING, ALL,
         "print no notes"),
    FLAG(HELP, "--help", RUNNING, ALL,
         "show help and exit"),
    FLAG(VERSION, "--version", RUNNING, ALL,
         "show the versions in use and exit"),
};
// clang-format on

/* Each option's choices are in the order of its enum. */
static const struct {
    bwi_option option;
    uint32_t commands;
    const char *names[5];
} CHOICES[] = {
    {BWI_OPTION_BOARD, ALL, {"xiangqi", "chess", "plane", "half-plane", "quadrant"}},
    {BWI_OPTION_WRAP, ALL, {"x", "y", "xy"}},
    {BWI_OPTION_FROM, ALL, {"any"}},
    {BWI_OPTION_TO, WITH_LENGTH, {"any", "start"}},
    {BWI_OPTION_TO, ALL, {"off"}},
    {BWI_OPTION_FORMAT, ALL, {"text", "json"}},
    {BWI_OPTION_FORMAT, COUNTING, {"csv", "bfile", "hex", "svg"}},
    {BWI_OPTION_FORMAT, RECURRENCE, {"gp", "python", "latex", "oeis"}},
    {BWI_OPTION_LAYOUT, ALL, {"flat", "icpc"}},
    {BWI_OPTION_ALGORITHM, ALL, BWI_ALGORITHM_NAMES},
};

static bool includes(uint32_t commands, bwi_command command)
{
    return command == BWI_COMMAND_NONE || (commands >> command & 1) != 0;
}

bool bwi_command_takes(bwi_command command, bwi_option option)
{
    return includes(BWI_OPTIONS[option].commands, command);
}

const char *bwi_command_problem(bwi_command command, size_t index)
{
    if (command == BWI_COMMAND_NONE || BWI_COMMANDS[command].kind != BWI_JUDGING)
        return NULL;
    const size_t last = command == BWI_COMMAND_VERIFY ? BWI_COMMAND_PATHS : BWI_COMMAND_PAWN;
    return index <= last ? BWI_COMMANDS[index].name : NULL;
}

const char *bwi_option_choice(bwi_option option, bwi_command command, size_t index)
{
    if (option == BWI_OPTION_PIECE)
        return bw_piece_name(index);
    for (size_t i = 0; i < BWI_LENGTH(CHOICES); i++) {
        if (CHOICES[i].option != option || !includes(CHOICES[i].commands, command))
            continue;
        for (size_t j = 0; j < BWI_LENGTH(CHOICES[i].names); j++)
            if (CHOICES[i].names[j] != NULL && index-- == 0)
                return CHOICES[i].names[j];
    }
    return NULL;
}

size_t bwi_find_choice(bwi_option option, bwi_command command, bwi_span name)
{
    const char *choice = NULL;
    for (size_t i = 0; (choice = bwi_option_choice(option, command, i)) != NULL; i++)
        if (bwi_span_is(name, choice))
            return i;
    return SIZE_MAX;
}

bw_status bwi_suggest_choice(bw_context *context, bwi_option option, bwi_command command,
                             bwi_span name)
{
    const char *choices[MOST_CHOICES];
    size_t count = 0;
    while (count < MOST_CHOICES &&
           (choices[count] = bwi_option_choice(option, command, count)) != NULL)
        count++;
    return bwi_suggest(context, name, choices, count);
}

bool bwi_option_shapes_answer(bwi_option option)
{
    return BWI_OPTIONS[option].group == BWI_GROUP_QUESTION || option == BWI_OPTION_FIELDS ||
           option == BWI_OPTION_STRICT || option == BWI_OPTION_MOD;
}
