#include "app/judge/grade.h"

#include <inttypes.h>

#include "app/io/clock.h"
#include "app/io/json.h"
#include "text/input/reader.h"
#include "text/message.h"

/* ---- Diagnosis ---- */

typedef struct {
    const judge_oracle *oracle;
    const char *token;
    bool is_integer;
    mpz_t claimed;
} evidence;

static uint32_t bit(size_t mistake)
{
    return UINT32_C(1) << mistake;
}

/* Seconds that this thread has worked, so that a busy machine names the same causes. */
static double work_time(void)
{
    return cli_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static judge_diagnosis any_diagnosis(void)
{
    judge_diagnosis all;
    memset(&all, 0xff, sizeof all);
    return all;
}

static bool arithmetic_prints(const evidence *seen, const judge_count *count,
                              const judge_mistake *mistake)
{
    if (mistake->resembles != NULL && mistake->resembles(seen->token, count, seen->oracle))
        return true;
    mpz_t printed;
    mpz_init(printed);
    bool prints = false;
    for (uint32_t i = 0; seen->is_integer && !prints && i < mistake->variants; i++)
        prints = mistake->arithmetic(printed, count, seen->oracle, mistake->first + i) &&
                 mpz_cmp(printed, seen->claimed) == 0;
    mpz_clear(printed);
    return prints;
}

/* The mistakes of arithmetic, "none" among them, that turn the count into the claim. */
static uint32_t ways_to_print(const evidence *seen, const judge_count *count)
{
    mpz_t printed;
    mpz_init(printed);
    const bool needs_none = seen->is_integer && judge_print_rightly(printed, count, seen->oracle) &&
                            mpz_cmp(printed, seen->claimed) == 0;
    mpz_clear(printed);
    uint32_t ways = needs_none ? bit(JUDGE_NO_MISTAKE) : 0;
    /* A negative count is a marker, which no sum has touched. */
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if (JUDGE_MISTAKES[i].arithmetic != NULL &&
            (mpz_sgn(count->value) < 0 ? needs_none
                                       : arithmetic_prints(seen, count, &JUDGE_MISTAKES[i])))
            ways |= bit(i);
    return ways;
}

/* Of the `candidates`, keeps those that print the claim for this row. Starts no model of logic
 * after the deadline. */
static judge_diagnosis find_causes(judge_oracle *oracle, const bwi_row *row, const char *expected,
                                   const judge_claim *claim, const judge_diagnosis *candidates,
                                   double deadline)
{
    judge_diagnosis found = {0};
    const bwi_string *token = &claim->token;
    if (claim->kind == JUDGE_NO_TOKEN || token->length > JUDGE_MAX_DIAGNOSED_DIGITS ||
        strlen(token->text) != token->length || !judge_oracle_set(oracle, row))
        return found;
    evidence seen = {oracle, token->text, claim->kind == JUDGE_INTEGER, {{0}}};
    (void)mpz_init_set_str(seen.claimed, seen.is_integer ? token->text : "0", 10);
    judge_count count;
    mpz_init(count.value);
    judge_count_truth(&count, oracle, expected);
    found.pairs[JUDGE_NO_MISTAKE] = ways_to_print(&seen, &count);
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        if (mistake->logic == NULL || candidates->pairs[i] == 0)
            continue;
        for (uint32_t variant = 0; variant < mistake->variants; variant++)
            if (work_time() < deadline && mistake->logic(&count, oracle, mistake->first + variant))
                found.pairs[i] |= ways_to_print(&seen, &count);
    }
    mpz_clears(count.value, seen.claimed, NULL);
    judge_diagnosis_intersect(&found, candidates);
    return found;
}

void judge_diagnosis_intersect(judge_diagnosis *diagnosis, const judge_diagnosis *other)
{
    for (size_t i = 0; i <= JUDGE_MAX_MISTAKES; i++)
        diagnosis->pairs[i] &= other->pairs[i];
}

static bool explains(const judge_diagnosis *diagnosis, size_t logic, size_t arithmetic)
{
    return (diagnosis->pairs[logic] & bit(arithmetic)) != 0;
}

/* Whether the pair explains it, and neither of its halves does alone. */
static bool is_least_explanation(const judge_diagnosis *diagnosis, size_t logic, size_t arithmetic)
{
    if (logic == JUDGE_NO_MISTAKE || arithmetic == JUDGE_NO_MISTAKE)
        return logic != arithmetic && explains(diagnosis, logic, arithmetic);
    return explains(diagnosis, logic, arithmetic) &&
           !explains(diagnosis, logic, JUDGE_NO_MISTAKE) &&
           !explains(diagnosis, JUDGE_NO_MISTAKE, arithmetic);
}

uint32_t judge_causes(const judge_diagnosis *diagnosis)
{
    uint32_t causes = 0;
    for (size_t logic = 0; logic <= JUDGE_MAX_MISTAKES; logic++)
        for (size_t arithmetic = 0; arithmetic <= JUDGE_MAX_MISTAKES; arithmetic++)
            if (is_least_explanation(diagnosis, logic, arithmetic))
                causes |= bit(logic) | bit(arithmetic);
    return causes & ~bit(JUDGE_NO_MISTAKE);
}

/* ---- Grading ---- */

static const double DIAGNOSIS_SECONDS = 1;

void judge_tally_init(judge_tally *tally, judge_oracle *oracle, size_t shown)
{
    *tally = (judge_tally){.oracle = oracle,
                           .common = any_diagnosis(),
                           .shown = shown,
                           .seconds_left = DIAGNOSIS_SECONDS};
}

void judge_tally_clear(judge_tally *tally)
{
    for (size_t i = 0; i < tally->finding_count; i++) {
        bwi_string_clear(&tally->findings[i].file);
        bwi_string_clear(&tally->findings[i].query);
        bwi_string_clear(&tally->findings[i].expected);
        bwi_string_clear(&tally->findings[i].claimed);
    }
    bwi_string_clear(&tally->claim.token);
}

/* Counts the fault, and keeps it if there is room. `row` is NULL for an extra answer. */
static judge_finding *record(judge_tally *tally, judge_fault fault, const bwi_row *row,
                             const char *expected)
{
    tally->faults[fault]++;
    if (tally->finding_count == tally->shown)
        return NULL;
    judge_finding *finding = &tally->findings[tally->finding_count++];
    *finding = (judge_finding){.fault = fault, .position = tally->position};
    bwi_string_add(&finding->file, tally->file != NULL ? tally->file : "");
    bwi_string_add_bytes(&finding->claimed, tally->claim.token.text, tally->claim.token.length);
    finding->claimed_length = tally->claim.length;
    if (tally->claim.length > tally->claim.token.length)
        bwi_string_add(&finding->claimed, "...");
    if (row != NULL) {
        judge_add_row(&finding->query, row, &tally->oracle->request->fields);
        bwi_string_add(&finding->expected, expected);
    }
    return finding;
}

/* A finding that is shown gets every model. Past those, only what may explain them all is tried. */
static void diagnose(judge_tally *tally, const bwi_row *row, const char *expected,
                     judge_finding *finding)
{
    if (tally->seconds_left <= 0 ||
        (finding == NULL && (tally->shown == 1 || judge_causes(&tally->common) == 0)))
        return;
    const double start = work_time();
    const judge_diagnosis candidates = finding != NULL ? any_diagnosis() : tally->common;
    const judge_diagnosis found = find_causes(tally->oracle, row, expected, &tally->claim,
                                              &candidates, start + tally->seconds_left);
    if (finding != NULL)
        finding->diagnosis = found;
    judge_diagnosis_intersect(&tally->common, &found);
    tally->diagnosed++;
    tally->seconds_left -= work_time() - start;
}

void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected)
{
    judge_claim *claim = &tally->claim;
    judge_read_claim(claim, &tally->answers, strlen(expected));
    tally->queries++;
    tally->position++;
    if (claim->kind == JUDGE_NO_TOKEN)
        (void)record(tally, JUDGE_MISSING, row, expected);
    else if (claim->kind == JUDGE_MALFORMED)
        diagnose(tally, row, expected, record(tally, JUDGE_NOT_AN_INTEGER, row, expected));
    else if (strcmp(claim->token.text, expected) != 0)
        diagnose(tally, row, expected, record(tally, JUDGE_WRONG_VALUE, row, expected));
}

void judge_grade_end(judge_tally *tally)
{
    judge_read_claim(&tally->claim, &tally->answers, 0);
    tally->position++;
    if (tally->claim.kind != JUDGE_NO_TOKEN)
        (void)record(tally, JUDGE_EXTRA, NULL, NULL);
    /* The rest are only counted, and a bare verdict needs no count. */
    while (tally->shown > 1 && tally->claim.kind != JUDGE_NO_TOKEN) {
        judge_read_claim(&tally->claim, &tally->answers, 0);
        tally->faults[JUDGE_EXTRA] += tally->claim.kind != JUDGE_NO_TOKEN ? 1 : 0;
    }
    tally->position = 0;
}

static bw_status grade_input(bwi_reader *input, const char *path, judge_tally *tallies,
                             size_t count)
{
    judge_oracle *oracle = tallies[0].oracle;
    for (;;) {
        const bwi_row *row = NULL;
        BWI_TRY(bwi_reader_next(&row, input, oracle->context));
        if (row == NULL)
            break;
        const bw_status status = judge_oracle_ask(oracle, row);
        if (status != BW_OK) {
            char place[BWI_MESSAGE_SIZE];
            (void)snprintf(place, sizeof place, "%s: line %" PRIu64,
                           bwi_is_standard_stream(path) ? "standard input"
                                                        : bwi_show_name(path).text,
                           row->line);
            return bwi_blame(status, place, oracle->context);
        }
        for (size_t i = 0; i < count; i++)
            judge_grade_answer(&tallies[i], row, oracle->expected.text);
    }
    for (size_t i = 0; i < count; i++)
        judge_grade_end(&tallies[i]);
    return BW_OK;
}

bw_status judge_grade_file(const char *path, judge_tally *tallies, size_t count)
{
    const judge_oracle *oracle = tallies[0].oracle;
    bwi_reader *input = NULL;
    BWI_TRY(bwi_reader_open(&input, path, &oracle->request->fields, &oracle->request->input,
                            oracle->context));
    const bw_status status = grade_input(input, path, tallies, count);
    bwi_reader_free(input);
    return status;
}

/* ---- Findings ---- */

enum { SHOWN_WHOLE = 48, DIGITS_AROUND = 10, JSON_EXCERPT = 200 };

const char *const JUDGE_FAULT_NAMES[JUDGE_FAULT_KINDS] = {"wrong", "malformed", "missing", "extra"};

static bwi_shown shown(const bwi_string *text)
{
    return bwi_show(text->text, text->length);
}

void judge_add_explanations(bwi_string *text, const judge_diagnosis *diagnosis)
{
    const char *separator = "";
    for (size_t logic = JUDGE_MAX_MISTAKES + 1; logic-- > 0;)
        for (size_t arithmetic = 0; arithmetic <= JUDGE_MAX_MISTAKES; arithmetic++) {
            if (!is_least_explanation(diagnosis, logic, arithmetic))
                continue;
            const size_t first = logic != JUDGE_NO_MISTAKE ? logic : arithmetic;
            bwi_string_printf(text, "%s%s", separator, JUDGE_MISTAKES[first].name);
            if (first == logic && arithmetic != JUDGE_NO_MISTAKE)
                bwi_string_printf(text, " with %s", JUDGE_MISTAKES[arithmetic].name);
            separator = ", or ";
        }
}

void judge_add_finding(bwi_string *text, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        bwi_string_printf(text, "extra output '%s' after the last answer",
                          shown(&finding->claimed).text);
        return;
    }
    bwi_string_printf(text, "answer %" PRIu64 " (for %s)", finding->position,
                      shown(&finding->query).text);
    if (finding->fault == JUDGE_MISSING)
        bwi_string_add(text, " is missing");
    else if (finding->fault == JUDGE_NOT_AN_INTEGER)
        bwi_string_printf(text, " is '%s', not a plain integer", shown(&finding->claimed).text);
    else
        bwi_string_printf(text, " should be %s, not %s", shown(&finding->expected).text,
                          shown(&finding->claimed).text);
    if (judge_causes(&finding->diagnosis) != 0) {
        bwi_string_add(text, "; likely cause: ");
        judge_add_explanations(text, &finding->diagnosis);
    }
}

static void write_value(bwi_string *out, const char *label, const bwi_string *value,
                        uint64_t length)
{
    bwi_string_printf(out, "  %-9s %s", label, shown(value).text);
    if (length > SHOWN_WHOLE)
        bwi_string_printf(out, " (%" PRIu64 " digits)", length - (value->text[0] == '-' ? 1 : 0));
    bwi_string_add(out, "\n");
}

static void write_first_difference(bwi_string *out, const char *expected, const char *claimed)
{
    size_t same = 0;
    while (expected[same] != '\0' && expected[same] == claimed[same])
        same++;
    bwi_string_printf(out, "  differs   from digit %zu: '%.*s' expected, '%.*s' claimed\n",
                      same + 1, DIGITS_AROUND, expected + same, DIGITS_AROUND, claimed + same);
}

void judge_write_finding(bwi_string *out, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        bwi_string_printf(out, "  extra     '%s', after the last answer\n",
                          shown(&finding->claimed).text);
        return;
    }
    write_value(out, "expected", &finding->expected, finding->expected.length);
    if (finding->fault == JUDGE_MISSING) {
        bwi_string_add(out, "  claimed   nothing: the answer is missing\n");
        return;
    }
    if (finding->fault == JUDGE_NOT_AN_INTEGER) {
        bwi_string_printf(out, "  claimed   '%s', which is malformed: not a plain integer\n",
                          shown(&finding->claimed).text);
    } else {
        write_value(out, "claimed", &finding->claimed, finding->claimed_length);
        if (finding->expected.length > SHOWN_WHOLE || finding->claimed.length > SHOWN_WHOLE)
            write_first_difference(out, finding->expected.text, finding->claimed.text);
    }
    bwi_string_add(out, judge_causes(&finding->diagnosis) != 0 ? "  cause     "
                                                               : "  cause     none known");
    judge_add_explanations(out, &finding->diagnosis);
    bwi_string_add(out, "\n");
}

void judge_write_advice(bwi_string *out, uint32_t causes)
{
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i) & 1)
            bwi_string_printf(out, "%s: %s\n", JUDGE_MISTAKES[i].name, JUDGE_MISTAKES[i].advice);
}

static void json_value(bwi_string *json, const char *key, const bwi_string *value)
{
    if (value->length == 0)
        cli_json_raw(json, key, "null");
    else if (strspn(value->text, "-0123456789") == value->length)
        cli_json_string(json, key, value->text);
    else
        cli_json_excerpt(json, key, value, JSON_EXCERPT);
}

void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint32_t causes)
{
    json_value(json, "expected", expected);
    json_value(json, "claimed", claimed);
    cli_json_raw(json, "causes", "[");
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i) & 1)
            cli_json_string(json, NULL, JUDGE_MISTAKES[i].name);
    cli_json_close(json, ']');
}
