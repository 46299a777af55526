/* Causes that show as a size: the solution is right below it, and fails past it. */
#include "app/judge/stress/stress.h"

#include <signal.h>

/* Sets *exists, and if so the latest attempt. */
static bw_status try_recipe(bool *exists, judge_stress_run *run, judge_recipe recipe,
                            judge_inputs *tried)
{
    BWI_SCOPED(judge_input_clear) judge_input input = {0};
    BWI_TRY(judge_draw(&input, &run->generator, &recipe));
    *exists = judge_inputs_add(tried, &input);
    return *exists ? judge_try(run, &input.record, NULL) : BW_OK;
}

/* The variable, of those, that is furthest from 0 in the failure; BWI_NONE if all are 0. */
static size_t find_largest(int64_t *value, judge_stress_run *run, uint64_t variables)
{
    size_t largest = BWI_NONE;
    *value = 0;
    const bwi_record *record = NULL;
    for (size_t place = 0; place < BWI_MAX_LEVELS * BWI_MAX_LEVELS &&
                           (record = judge_record_at(&run->failure.record, place)) != NULL;
         place++)
        for (size_t i = 0; i < bwi_variable_count(record->problem); i++)
            if ((variables >> i & 1) != 0 && record->numbers[i] > *value) {
                *value = record->numbers[i];
                largest = i;
            }
    return largest;
}

/* ---- A number read into a narrow type ---- */

enum { PROBES = 5 };

/* A number of an input, whose value is changed. */
typedef struct {
    const bwi_record *input;
    size_t variable;
} probe;

/* Sets *exists, and if so the latest attempt. */
static bw_status try_value(bool *exists, judge_stress_run *run, probe number, int64_t value)
{
    BWI_SCOPED(bwi_record_clear) bwi_record input = bwi_record_copy(number.input);
    bwi_record *record = judge_record_at(&input, input.problem->variables[number.variable].level);
    *exists = record != NULL;
    if (!*exists)
        return BW_OK;
    const int64_t before = record->numbers[number.variable];
    if (value < before)
        judge_cut(record, number.variable, (uint64_t)value, (uint64_t)(before - value));
    record->numbers[number.variable] = value;
    *exists = judge_is_valid(&run->generator, &input);
    return *exists ? judge_try(run, &input, NULL) : BW_OK;
}

/* The model: for 2^bits + v it prints the right output for v. The outputs must differ. */
static bw_status wraps(bool *does, judge_stress_run *run, probe number, uint32_t bits)
{
    BWI_SCOPED(bwi_string_clear) bwi_string due = {0};
    const int64_t least = run->generator.problem->variables[number.variable].least;
    size_t shown = 0;
    *does = true;
    for (int64_t i = 0; *does && i < 4 * PROBES && shown < PROBES; i++) {
        const int64_t low = FLINT_MAX(least, 0) + 3 * i + 1;
        bool exists = false;
        BWI_TRY(try_value(&exists, run, number, low));
        if (!exists ||
            bwi_spans_match(bwi_string_span(&due), bwi_string_span(&run->latest.expected)))
            continue;
        BWI_SWAP(bwi_string, due, run->latest.expected);
        BWI_TRY(try_value(&exists, run, number, (INT64_C(1) << bits) + low));
        *does = !exists || bwi_have_same_words(bwi_string_span(&run->latest.outcome.output),
                                               bwi_string_span(&due));
        shown += exists && run->latest.result != JUDGE_PASSED;
    }
    *does = *does && shown >= JUDGE_SEVERAL;
    return BW_OK;
}

/* Right at the last value that a type holds, and mostly wrong from the next on. */
static bw_status breaks_at(bool *does, judge_stress_run *run, probe number, uint32_t bits)
{
    size_t passed = 0, failed = 0;
    for (int64_t i = -PROBES; i < 2 * PROBES && judge_has_time(run); i++) {
        bool exists = false;
        BWI_TRY(try_value(&exists, run, number, (INT64_C(1) << bits) + i));
        if (exists && i < 0 && run->latest.result != JUDGE_PASSED)
            break;
        passed += exists && i < 0;
        failed += exists && i >= 0 && run->latest.result != JUDGE_PASSED;
    }
    *does = passed >= JUDGE_SEVERAL && failed >= JUDGE_SEVERAL;
    return BW_OK;
}

/* `value` is that of the number in the failure. */
static bw_status try_widths(judge_stress_run *run, probe number, int64_t value)
{
    /* A table may end at 2^16 too, so there only the wrap is proof. A double has 53 bits. */
    static const struct {
        bw_status (*test)(bool *, judge_stress_run *, probe, uint32_t);
        uint32_t bits, fitting_bits, type_bits;
    } widths[] = {{wraps, 16, 15, 16},
                  {wraps, 32, 31, 32},
                  {breaks_at, 31, 31, 32},
                  {breaks_at, 32, 32, 32},
                  {breaks_at, 53, 53, 53}};
    for (size_t i = 0; i < BWI_LENGTH(widths) && run->symptoms == 0 && judge_has_time(run); i++) {
        bool is_narrow = false;
        if (value >> widths[i].fitting_bits != 0)
            BWI_TRY(widths[i].test(&is_narrow, run, number, widths[i].bits));
        if (is_narrow) {
            judge_name_symptom(run, JUDGE_INPUT_OVERFLOW);
            bwi_string_printf(&run->remark, "%s is held in %" PRIu32 " bits",
                              bwi_show_variable(run->generator.problem, number.variable).text,
                              widths[i].type_bits);
        }
    }
    return BW_OK;
}

/* The rest of a shrunk input is often so bare that its answer does not depend on the number. */
bw_status judge_seek_narrow_input(judge_stress_run *run)
{
    judge_generator *generator = &run->generator;
    int64_t value = 0;
    const size_t variable = find_largest(&value, run, generator->sizes | generator->positions);
    if (value <= INT16_MAX)
        return BW_OK;
    BWI_TRY(try_widths(run, (probe){&run->failure.record, variable}, value));
    BWI_SCOPED(judge_input_clear) judge_input input = {0};
    const judge_recipe recipe = {
        .scale = PROBES, .pinned = bwi_variable_bit(variable), .pin = value, .avoids_zero = true};
    for (size_t i = 0; i < JUDGE_SEVERAL && run->symptoms == 0; i++) {
        BWI_TRY(judge_draw(&input, generator, &recipe));
        if (judge_input_exists(&input))
            BWI_TRY(try_widths(run, (probe){&input.record, variable}, value));
    }
    return BW_OK;
}

/* ---- A table that is too small ---- */

enum {
    LEAST_TABLE = 8,         /* a mistake of logic shows sooner */
    LARGEST_TABLE = 1 << 28, /* that a judge's memory holds */
    PAST_FACTORIALS = 200,   /* below it, a factorial may overflow where a sum of two sides does */
    DRAWS = 12
};

/* No type is so wide, so a solution that gets such a count right reduces it as it goes. */
static const double AMPLE_BITS = 130;

/* From the modulus on, factorials vanish and Lucas's theorem is needed: no table is at fault. */
static bool is_near_modulus(const judge_stress_run *run, int64_t size)
{
    const bwi_request *request = run->generator.asker.solver.request;
    const double modulus = mpz_get_d(request->parameter);
    return request->form == BW_FORM_RESIDUE && 2 * (double)size >= modulus &&
           (double)size <= 4 * modulus;
}

/* Whether the size, times a number of the failure, has only just outgrown an int. */
static bool is_near_product_overflow(judge_stress_run *run, size_t variable, int64_t size)
{
    static const double SLACK = 0.02;
    const bwi_problem *problem = run->generator.problem;
    const bwi_record *record =
        judge_record_at(&run->failure.record, problem->variables[variable].level);
    bool is_near = false;
    for (size_t i = 0; record != NULL && i < bwi_variable_count(problem); i++)
        is_near |= fabs((double)size * (double)record->numbers[i] / 0x1p31 - 1) < SLACK;
    return is_near;
}

typedef struct {
    size_t runs, failures;
    double most_bits_passed, least_bits_failed;
} tally_of_sizes;

static bw_status count_run(tally_of_sizes *seen, judge_stress_run *run,
                           const judge_attempt *attempt)
{
    double bits = 0;
    BWI_TRY(judge_find_bits(&bits, &run->generator.asker, &attempt->record));
    seen->runs++;
    seen->failures += attempt->result != JUDGE_PASSED;
    if (attempt->result == JUDGE_PASSED)
        seen->most_bits_passed = fmax(seen->most_bits_passed, bits);
    else
        seen->least_bits_failed = fmin(seen->least_bits_failed, bits);
    return BW_OK;
}

/* A factorial that has wrapped to 0 crashes too, but in a division. */
static bool is_bad_access(const judge_attempt *attempt)
{
    const bool has_divided =
        attempt->outcome.end == CLI_SIGNALLED && attempt->outcome.code == SIGFPE;
    return attempt->result == JUDGE_CRASH && !has_divided;
}

/* `size` is the variable's value in the failure. */
static bw_status try_table(judge_stress_run *run, size_t variable, int64_t size)
{
    judge_generator *generator = &run->generator;
    if (size < LEAST_TABLE || size > LARGEST_TABLE || run->failure.result == JUDGE_TIME_OUT)
        return BW_OK;
    BWI_SCOPED(judge_inputs_clear) judge_inputs tried = {0};
    (void)judge_inputs_add(&tried, &(judge_input){.record = run->failure.record});
    tally_of_sizes below = {.least_bits_failed = INFINITY}, past = below;
    BWI_TRY(count_run(&past, run, &run->failure));
    const int64_t cap = size < PAST_FACTORIALS ? size - 1 : size / 2 - 1;
    const int64_t room = FLINT_MIN(generator->problem->variables[variable].most - size, size);
    const uint64_t own = bwi_variable_bit(variable);
    for (int64_t i = 0; i < DRAWS && below.failures == 0 && judge_has_time(run); i++) {
        bool exists = false;
        judge_recipe smaller = {.scale = (uint64_t)cap, .cap = cap, .avoids_zero = true};
        /* A lone size is at the cap only once, since that is but one input. */
        if (i == 0 || generator->sizes != own)
            smaller.near_most = i % 2 == 0 ? generator->sizes | own : own;
        BWI_TRY(try_recipe(&exists, run, smaller, &tried));
        BWI_TRY(exists ? count_run(&below, run, &run->latest) : BW_OK);
        const judge_recipe larger = {.scale = (uint64_t)(i % 3 == 0 ? LEAST_TABLE : cap),
                                     .near_most = i % 3 == 0 ? 0 : generator->sizes,
                                     .pinned = own,
                                     .pin = size + (int64_t)((bwi_i128)room * i / (DRAWS - 1)),
                                     .avoids_zero = true};
        BWI_TRY(try_recipe(&exists, run, larger, &tried));
        BWI_TRY(exists ? count_run(&past, run, &run->latest) : BW_OK);
    }
    /* An overflow too is right up to some size, but then that follows the count. */
    const bool may_be_overflow =
        below.most_bits_passed < fmin(past.least_bits_failed, AMPLE_BITS) ||
        is_near_modulus(run, size) || is_near_product_overflow(run, variable, size);
    const bool is_right_below = below.runs >= JUDGE_SEVERAL && below.failures == 0;
    const bool is_wrong_past =
        past.failures >= FLINT_MIN(past.runs, JUDGE_SEVERAL) && 2 * past.failures >= past.runs;
    if (is_right_below && is_wrong_past && (is_bad_access(&run->failure) || !may_be_overflow)) {
        judge_name_symptom(run, JUDGE_TABLE_TOO_SMALL);
        bwi_string_printf(&run->remark,
                          "right on %zu inputs up to size %" PRId64
                          ", and wrong on %zu of %zu with %s >= %" PRId64,
                          below.runs, cap, past.failures, past.runs,
                          bwi_show_variable(generator->problem, variable).text, size);
    }
    return BW_OK;
}

/* A large failure may not shrink far enough to tell its vertices from its edges. */
bw_status judge_seek_small_table(judge_stress_run *run)
{
    const judge_generator *generator = &run->generator;
    const uint64_t sizes = generator->sizes | generator->lengths | generator->case_counts;
    int64_t size = 0, length = 0;
    const size_t largest = find_largest(&size, run, sizes);
    const size_t longest = find_largest(&length, run, generator->lengths);
    BWI_TRY(try_table(run, largest, size));
    if (run->symptoms != 0 || longest == largest || length < size / 2)
        return BW_OK;
    judge_start_stage(run, false);
    return try_table(run, longest, length);
}

/* ---- A time-out ---- */

enum {
    STEPPED_BY_ONE = 64,
    TIMED_DRAWS = 3,
    SPARE_FACTOR = 6,      /* since other inputs of a size may take longer than those tried */
    LEAST_SEARCH_BITS = 8, /* of a count that a search runs out of time on */
    MOST_SEARCH_BITS = 40
};

/* Sets the most time that inputs of that size take: INFINITY if one fails. The latest attempt is
 * the one that was too slow, if any. */
static bw_status time_size(double *seconds, judge_stress_run *run, int64_t size,
                           judge_inputs *tried)
{
    const judge_generator *generator = &run->generator;
    *seconds = 0;
    for (size_t i = 0; i < TIMED_DRAWS && *seconds < run->solution.seconds / SPARE_FACTOR; i++) {
        bool exists = false;
        const judge_recipe recipe = {.scale = (uint64_t)size,
                                     .cap = size,
                                     .at_most = i == 2 ? generator->case_counts : 0,
                                     .at_least = i == 0 ? generator->lengths : 0,
                                     .near_most = generator->sizes | generator->lengths,
                                     .style = i == 0 ? JUDGE_LEAST_ITEMS : JUDGE_ANY_ITEMS,
                                     .avoids_zero = true};
        BWI_TRY(try_recipe(&exists, run, recipe, tried));
        if (exists)
            *seconds =
                fmax(*seconds, run->latest.result == JUDGE_PASSED ? run->latest.outcome.cpu_seconds
                                                                  : INFINITY);
    }
    return BW_OK;
}

bw_status judge_seek_passing_size(judge_stress_run *run)
{
    static const double NOISE = 0.003;
    const judge_generator *generator = &run->generator;
    if (run->failure.result != JUDGE_TIME_OUT)
        return BW_OK;
    BWI_SCOPED(judge_inputs_clear) judge_inputs tried = {0};
    int64_t passing = 0, failing = 0;
    (void)find_largest(&failing, run, generator->sizes | generator->lengths | generator->positions);
    double seconds = 0, least = INFINITY, latest = 0;
    for (int64_t size = 1; size < FLINT_MIN(failing, INT64_MAX / 4);
         size += size < STEPPED_BY_ONE ? 1 : size) {
        BWI_TRY(time_size(&seconds, run, size, &tried));
        /* What the solution takes to start is no part of the growth. */
        if (seconds - (least < INFINITY ? least : 0) >= run->solution.seconds / SPARE_FACTOR ||
            !judge_has_time(run))
            break;
        if (seconds > 0) {
            passing = size;
            least = fmin(least, seconds);
            latest = seconds;
        }
    }
    if (passing == 0)
        return BW_OK;
    bwi_string_printf(&run->remark, "it is in time with --max %" PRId64, passing);
    /* Either count may be small by chance, where the search has many dead ends. */
    double bits = 0, failed_bits = 0;
    BWI_TRY(judge_find_bits(&bits, &run->generator.asker, &run->latest.record));
    BWI_TRY(judge_find_bits(&failed_bits, &run->generator.asker, &run->failure.record));
    bits = fmax(bits, failed_bits);
    const bool has_grown = fmax(latest, seconds < INFINITY ? seconds : 0) >= 1.25 * least + NOISE;
    if (has_grown && passing < STEPPED_BY_ONE && bits >= LEAST_SEARCH_BITS &&
        bits <= MOST_SEARCH_BITS)
        judge_name_symptom(run, JUDGE_EXHAUSTIVE_SEARCH);
    return BW_OK;
}
