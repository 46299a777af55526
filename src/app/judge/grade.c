#include "app/judge/grade.h"

#include "app/io/clock.h"
#include "app/io/json.h"
#include "text/input/reader.h"

/* ---- Reading answers ---- */

enum { SPARE_LENGTH = 1 << 20, CTRL_Z = 0x1a };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bw_status open_answers(judge_answers *answers, const bwi_solver *solver)
{
    if (answers->path == NULL)
        return BW_OK;
    /* --encoding speaks of the setter's files, and not of a program's output. */
    const bwi_input_options options =
        answers->is_saved ? solver->request->input : (bwi_input_options){0};
    BWI_TRY(bwi_source_open(&answers->file, answers->path, &options, solver->context));
    answers->is_open = true;
    return BW_OK;
}

static int next_byte(judge_answers *answers)
{
    bwi_span *unread = &answers->unread;
    if (unread->start == unread->end && answers->is_open && answers->status == BW_OK) {
        size_t length = 0;
        answers->status = bwi_source_read(&length, answers->text, &answers->file, &answers->fault);
        *unread = (bwi_span){answers->text, answers->text + length};
        /* No judge takes a program's output in UTF-16. */
        if (!answers->is_saved && length > 0 &&
            strcmp(answers->file.options.encoding, "UTF-8") != 0)
            answers->text[0] = BWI_BAD_BYTE;
    }
    if (unread->start == unread->end)
        return EOF;
    const bool is_last_ctrl_z = *unread->start == CTRL_Z && answers->is_saved &&
                                bwi_span_skip(*unread, "\r\n\x1a") == unread->end;
    const unsigned char byte = (unsigned char)*unread->start++;
    return is_last_ctrl_z ? ' ' : byte;
}

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_integer(const bwi_string *token)
{
    const size_t sign = token->text[0] == '-' ? 1 : 0;
    const size_t digits = strspn(token->text + sign, "0123456789");
    return digits > 0 && sign + digits == token->length &&
           (token->text[sign] != '0' || token->length == 1);
}

/* -?D, -?D/D or -?D.D, for runs of digits D. */
static bool is_fraction(const bwi_string *token)
{
    bwi_span rest = bwi_string_span(token);
    (void)bwi_span_take(&rest, "-");
    const char *mark = bwi_span_skip_digits(rest);
    if (mark == rest.start || mark == rest.end)
        return is_integer(token);
    rest.start = mark + 1;
    return (*mark == '/' || *mark == '.') && rest.start < rest.end &&
           bwi_span_skip_digits(rest) == rest.end;
}

static bool takes_fractions(const judge_tally *tally)
{
    const bw_form form = tally->solver->request->form;
    return form == BW_FORM_DECIMAL ||
           (form == BW_FORM_EXACT && tally->solver->counter->may_be_fraction);
}

/* For a claim that is well formed. A fraction has many spellings, and each is right. */
static bool is_right(const judge_tally *tally, const char *expected)
{
    if (strcmp(tally->claimed.text, expected) == 0)
        return true;
    if (!takes_fractions(tally) || tally->claimed_length > tally->claimed.length)
        return false;
    bw_context context = {.threads = 1};
    BWI_TEMPORARY(fmpq, claimed);
    BWI_TEMPORARY(fmpq, truth);
    return bwi_parse_fraction(claimed, bwi_string_span(&tally->claimed), &context) == BW_OK &&
           bwi_parse_fraction(truth, bwi_span_of(expected), &context) == BW_OK &&
           fmpq_equal(claimed, truth);
}

/* Reads the next token, and gives its fault unless it is the right answer. It keeps well over
 * `expected_length` characters, but not without bound. */
static judge_fault read_claim(judge_tally *tally, size_t expected_length)
{
    judge_answers *answers = &tally->answers;
    bwi_string *token = &tally->claimed;
    bwi_string_reset(token);
    uint64_t dropped = 0;
    bool ends_in_digits = true;
    for (int byte = next_byte(answers); byte != EOF; byte = next_byte(answers)) {
        const char character = (char)byte;
        if (is_space(byte) && token->length > 0)
            break;
        if (is_space(byte)) {
            answers->has_begun = true;
        } else if (token->length < expected_length + SPARE_LENGTH) {
            bwi_string_add_bytes(token, &character, 1);
        } else {
            dropped++;
            ends_in_digits = ends_in_digits && byte >= '0' && byte <= '9';
        }
        if (!answers->has_begun && token->length == strlen(BYTE_ORDER_MARK)) {
            answers->has_begun = true;
            if (strcmp(token->text, BYTE_ORDER_MARK) == 0)
                bwi_string_reset(token);
        }
    }
    answers->has_begun = true;
    tally->claimed_length = token->length + dropped;
    if (token->length == 0)
        return JUDGE_MISSING;
    return ends_in_digits && (takes_fractions(tally) ? is_fraction : is_integer)(token)
               ? JUDGE_WRONG_VALUE
               : JUDGE_MALFORMED;
}

/* ---- Diagnosis ---- */

static const double DIAGNOSIS_SECONDS = 1;

static uint32_t bit(size_t mistake)
{
    return UINT32_C(1) << mistake;
}

/* Seconds that this thread has worked, so that a busy machine names the same causes. */
static double work_time(void)
{
    return cli_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The mistakes of arithmetic, "none" among them, that turn the count into the token. `claimed` is
 * its value, or NULL if it is no integer. */
static uint32_t ways_to_print(const char *token, mpz_srcptr claimed, const judge_count *count)
{
    BWI_TEMPORARY(mpz, printed);
    const bool needs_none =
        claimed != NULL && judge_print_rightly(printed, count) && mpz_cmp(printed, claimed) == 0;
    if (count->is_marker)
        return needs_none ? UINT32_MAX : 0;
    uint32_t ways = needs_none ? bit(JUDGE_NO_MISTAKE) : 0;
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        if (mistake->resembles != NULL && mistake->resembles(token, count))
            ways |= bit(i);
        for (uint32_t j = 0;
             claimed != NULL && mistake->arithmetic != NULL && j < mistake->variants; j++)
            if (mistake->arithmetic(printed, count, mistake->first + j) &&
                mpz_cmp(printed, claimed) == 0)
                ways |= bit(i);
    }
    return ways;
}

/* What prints the latest claim for this row. Starts no model of logic after the deadline, nor,
 * unless `tries_all`, one that fails to explain the earlier claims. */
static judge_diagnosis find_causes(judge_tally *tally, const bwi_row *row, const char *expected,
                                   bool tries_all, double deadline)
{
    judge_diagnosis found = {.answers = 1};
    const bwi_string *token = &tally->claimed;
    /* The models are of solutions that count in integers. */
    if (takes_fractions(tally) || token->length > JUDGE_MAX_DIAGNOSED_DIGITS ||
        strlen(token->text) != token->length || bwi_solver_set(tally->solver, row) != BW_OK)
        return found;
    BWI_TEMPORARY(mpz, value);
    mpz_srcptr claimed = is_integer(token) ? value : NULL;
    if (claimed != NULL)
        (void)mpz_set_str(value, token->text, 10);
    BWI_LOCAL(judge_trial, trial, tally->solver);
    judge_find_truth(&trial, expected);
    found.pairs[JUDGE_NO_MISTAKE] = ways_to_print(token->text, claimed, &trial.truth);
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        if (mistake->logic == NULL || (!tries_all && tally->common.pairs[i] == 0))
            continue;
        for (uint32_t j = 0; j < mistake->variants; j++)
            if (work_time() < deadline && mistake->logic(&trial, mistake->first + j))
                found.pairs[i] |= ways_to_print(token->text, claimed, &trial.mistaken);
    }
    return found;
}

void judge_diagnosis_merge(judge_diagnosis *diagnosis, const judge_diagnosis *other)
{
    for (size_t i = 0; other->answers > 0 && i <= JUDGE_MAX_MISTAKES; i++)
        diagnosis->pairs[i] =
            other->pairs[i] & (diagnosis->answers > 0 ? diagnosis->pairs[i] : UINT32_MAX);
    diagnosis->answers += other->answers;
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

void judge_tally_clear(judge_tally *tally)
{
    for (size_t i = 0; i < tally->finding_count; i++) {
        bwi_string_clear(&tally->findings[i].file);
        bwi_string_clear(&tally->findings[i].query);
        bwi_string_clear(&tally->findings[i].expected);
        bwi_string_clear(&tally->findings[i].claimed);
    }
    bwi_string_clear(&tally->expected);
    bwi_string_clear(&tally->claimed);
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
    finding->due_form =
        takes_fractions(tally) ? "an integer, a fraction P/Q or a decimal" : "a plain integer";
    bwi_string_add(&finding->file, tally->file != NULL ? tally->file : "");
    bwi_string_add_bytes(&finding->claimed, tally->claimed.text, tally->claimed.length);
    finding->claimed_length = tally->claimed_length;
    if (tally->claimed_length > tally->claimed.length)
        bwi_string_add(&finding->claimed, "...");
    if (row != NULL) {
        bwi_row_write(&finding->query, row, &tally->solver->request->fields);
        bwi_string_add(&finding->expected, expected);
    }
    return finding;
}

/* A finding that is shown gets every model. Past those, only what may explain them all is tried. */
static void diagnose(judge_tally *tally, const bwi_row *row, const char *expected,
                     judge_finding *finding)
{
    const bool tries_all = finding != NULL || tally->common.answers == 0;
    if (tally->seconds_spent >= DIAGNOSIS_SECONDS || (finding == NULL && tally->shown == 1) ||
        (!tries_all && judge_causes(&tally->common) == 0))
        return;
    const double start = work_time();
    const double deadline = start + DIAGNOSIS_SECONDS - tally->seconds_spent;
    const judge_diagnosis found = find_causes(tally, row, expected, tries_all, deadline);
    if (finding != NULL)
        finding->diagnosis = found;
    judge_diagnosis_merge(&tally->common, &found);
    tally->seconds_spent += work_time() - start;
}

void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected)
{
    const judge_fault fault = read_claim(tally, strlen(expected));
    tally->queries++;
    tally->position++;
    if (fault == JUDGE_WRONG_VALUE && is_right(tally, expected))
        return;
    judge_finding *finding = record(tally, fault, row, expected);
    if (fault != JUDGE_MISSING)
        diagnose(tally, row, expected, finding);
}

void judge_grade_end(judge_tally *tally)
{
    tally->position++;
    if (read_claim(tally, 0) != JUDGE_MISSING) {
        (void)record(tally, JUDGE_EXTRA, NULL, NULL);
        /* The rest are only counted, and a bare verdict needs no count. */
        while (tally->shown > 1 && read_claim(tally, 0) != JUDGE_MISSING)
            tally->faults[JUDGE_EXTRA]++;
    }
    tally->position = 0;
}

static bw_status grade_row(judge_tally *first, const bwi_row *row)
{
    BWI_TRY(bwi_solve_in_digits(&first->expected, first->solver, row));
    for (judge_tally *tally = first; tally != NULL; tally = tally->beside)
        judge_grade_answer(tally, row, first->expected.text);
    return BW_OK;
}

static bw_status grade_input(judge_tally *first, const char *input)
{
    const bwi_request *request = first->solver->request;
    for (judge_tally *tally = first; tally != NULL; tally = tally->beside)
        BWI_TRY(open_answers(&tally->answers, tally->solver));
    if (input == NULL)
        return grade_row(first, &request->row);
    bw_context *context = first->solver->context;
    const char *name = bwi_is_standard_stream(input) ? "standard input" : input;
    BWI_SCOPED(bwi_reader_close) bwi_reader *reader = NULL;
    BWI_TRY(bwi_reader_open(&reader, input, &request->fields, &request->input, context));
    for (const bwi_row *row = NULL;;) {
        BWI_TRY(bwi_reader_next(&row, reader, context));
        if (row == NULL)
            return BW_OK;
        BWI_TRY(bwi_blame_place(grade_row(first, row), (bwi_place){name, row->line, 0}, context));
    }
}

bw_status judge_grade(judge_tally *tally, const char *input)
{
    bw_status status = grade_input(tally, input);
    for (; tally != NULL; tally = tally->beside) {
        judge_answers *answers = &tally->answers;
        if (status == BW_OK)
            judge_grade_end(tally);
        if (status == BW_OK && answers->status != BW_OK)
            status =
                BWI_FAIL(tally->solver->context, answers->status, "%s", answers->fault.message);
        if (answers->is_open)
            bwi_source_close(&answers->file);
    }
    return status;
}

/* ---- Findings ---- */

enum { SHOWN_WHOLE = 48, DIGITS_AROUND = 10, JSON_EXCERPT = 200 };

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

static void write_value(bwi_string *out, const char *label, const bwi_string *value,
                        uint64_t length)
{
    bwi_string_printf(out, "  %-9s %s", label, judge_show(value).text);
    const uint64_t marks =
        (uint64_t)(value->text[0] == '-') + (is_fraction(value) && !is_integer(value));
    if (length > SHOWN_WHOLE)
        bwi_string_printf(out, " (%" PRIu64 " digits)", length - marks);
    bwi_string_add(out, "\n");
}

static void write_first_difference(bwi_string *out, const char *expected, const char *claimed)
{
    size_t same = 0;
    while (expected[same] != '\0' && expected[same] == claimed[same])
        same++;
    size_t digit = 1;
    for (size_t i = 0; i < same; i++)
        digit += bwi_is_digit(expected[i]);
    bwi_string_printf(out, "  differs   from digit %zu: '%.*s' expected, '%.*s' claimed\n", digit,
                      DIGITS_AROUND, expected + same, DIGITS_AROUND, claimed + same);
}

void judge_write_finding(bwi_string *out, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        bwi_string_printf(out, "  extra     '%s', after the last answer\n",
                          judge_show(&finding->claimed).text);
        return;
    }
    write_value(out, "expected", &finding->expected, finding->expected.length);
    if (finding->fault == JUDGE_MISSING) {
        bwi_string_add(out, "  claimed   nothing: the answer is missing\n");
        return;
    }
    if (finding->fault == JUDGE_MALFORMED) {
        bwi_string_printf(out, "  claimed   '%s', which is malformed: not %s\n",
                          judge_show(&finding->claimed).text, finding->due_form);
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
    else if (strspn(value->text, "-0123456789") == value->length || is_fraction(value))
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
