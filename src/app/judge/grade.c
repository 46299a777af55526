#include "app/judge/grade.h"

/* ---- Reading answers ---- */

enum { SPARE_LENGTH = 1 << 20, CTRL_Z = 0x1a };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bw_status open_answers(judge_answers *answers, const bwi_asker *asker)
{
    if (answers->path == NULL)
        return BW_OK;
    /* --encoding speaks of the setter's files, and not of a program's output. */
    const bwi_input_options options =
        answers->is_saved ? asker->request->input : (bwi_input_options){0};
    BWI_TRY(bwi_source_open(&answers->file, answers->path, &options, asker->context));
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

/* Reads the next word into `claimed`: well over `expected_length` characters of it, but not without
 * bound. False at the end. */
static bool read_word(judge_tally *tally, size_t expected_length)
{
    judge_answers *answers = &tally->answers;
    bwi_string *token = &tally->claimed;
    bwi_string_reset(token);
    uint64_t dropped = 0;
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
            /* What is kept must show that the word is no number. */
            if (!bwi_is_digit(character))
                token->text[token->length - 1] = character;
        }
        if (!answers->has_begun && token->length == strlen(BYTE_ORDER_MARK)) {
            answers->has_begun = true;
            if (strcmp(token->text, BYTE_ORDER_MARK) == 0)
                bwi_string_reset(token);
        }
    }
    answers->has_begun = true;
    tally->claimed_length = token->length + dropped;
    return token->length > 0;
}

/* ---- Whether an answer is right ---- */

/* -?D, -?D/D or -?D.D, for runs of digits D. */
static bool is_fraction(bwi_span token)
{
    bwi_span rest = token;
    (void)bwi_span_take(&rest, "-");
    const char *mark = bwi_span_skip_digits(rest);
    if (mark == rest.start || mark == rest.end)
        return bwi_is_plain_integer(token);
    rest.start = mark + 1;
    return (*mark == '/' || *mark == '.') && rest.start < rest.end &&
           bwi_span_skip_digits(rest) == rest.end;
}

static bool has_tolerance(const bwi_asker *asker)
{
    return asker->problem != NULL && !fmpq_is_zero(asker->problem->tolerance);
}

static bool takes_fractions(const bwi_asker *asker)
{
    const bw_form form = asker->solver.request->form;
    return form == BW_FORM_DECIMAL ||
           (form == BW_FORM_EXACT && asker->solver.counter->may_be_fraction);
}

/* A judge that has a tolerance reads a double, such as 1e-07. */
static bool is_well_formed(const bwi_asker *asker, bwi_span claim)
{
    if (has_tolerance(asker)) {
        (void)bwi_span_take(&claim, "-");
        return !bwi_span_is_empty(claim) && bwi_literal_end(claim) == claim.end &&
               !bwi_span_has_any(claim, "xX_");
    }
    return takes_fractions(asker) ? is_fraction(claim) : bwi_is_plain_integer(claim);
}

/* For a claim that is well formed. A fraction has many spellings, and each is right. */
static bw_status check_value(bool *is_right, const judge_tally *tally)
{
    const bwi_asker *asker = tally->asker;
    BWI_TEMPORARY(fmpq, claimed);
    BWI_TEMPORARY(fmpq, truth);
    *is_right = strcmp(tally->claimed.text, asker->answer.text) == 0;
    if (*is_right || !takes_fractions(asker) || tally->claimed_length > tally->claimed.length ||
        !bwi_try_fraction(claimed, bwi_string_span(&tally->claimed)))
        return BW_OK;
    *is_right =
        bwi_try_fraction(truth, bwi_string_span(&asker->answer)) && fmpq_equal(claimed, truth);
    if (*is_right || !has_tolerance(asker))
        return BW_OK;
    /* The tolerance is about the true value, and not the rounded one. */
    enum { MORE_PLACES = 30 };
    BWI_TEMPORARY(mpz, places);
    mpz_add_ui(places, asker->solver.request->parameter, MORE_PLACES);
    BWI_TRY(bwi_asker_recount(truth, asker, BW_FORM_DECIMAL, places));
    *is_right = bwi_is_within_tolerance(asker->problem, claimed, truth);
    return BW_OK;
}

/* ---- Findings ---- */

static const double DIAGNOSIS_SECONDS = 1;

void judge_tally_clear(judge_tally *tally)
{
    for (size_t i = 0; i < tally->finding_count; i++) {
        bwi_string_clear(&tally->findings[i].file);
        bwi_string_clear(&tally->findings[i].query);
        bwi_string_clear(&tally->findings[i].expected);
        bwi_string_clear(&tally->findings[i].claimed);
    }
    bwi_string_clear(&tally->claimed);
}

/* Counts the fault, and keeps it if there is room. */
static judge_finding *record(judge_tally *tally, judge_fault fault, bwi_span expected)
{
    tally->faults[fault]++;
    if (tally->finding_count == tally->shown)
        return NULL;
    judge_finding *finding = &tally->findings[tally->finding_count++];
    *finding = (judge_finding){.fault = fault, .position = tally->position};
    bwi_string_add(&finding->file, tally->file != NULL ? tally->file : "");
    bwi_string_append(&finding->claimed, bwi_string_span(&tally->claimed));
    finding->claimed_length = tally->claimed_length;
    if (tally->claimed_length > tally->claimed.length)
        bwi_string_add(&finding->claimed, "...");
    if (fault != JUDGE_EXTRA) {
        bwi_asker_describe(&finding->query, tally->asker);
        bwi_string_append(&finding->expected, expected);
    }
    return finding;
}

static void weigh_claim(judge_diagnosis *diagnosis, const judge_tally *tally, double seconds)
{
    const bwi_asker *asker = tally->asker;
    const bool is_text = strlen(tally->claimed.text) == tally->claimed.length;
    judge_weigh(
        diagnosis,
        (judge_evidence){&asker->solver, asker->answer.text, is_text ? tally->claimed.text : "?"},
        judge_work_time() + seconds);
}

static bool may_have_common_cause(const judge_tally *tally)
{
    const judge_hypotheses common = judge_explanations(&tally->common, UINT64_MAX);
    return tally->common.wrong_answers == 0 || judge_causes(&common) != 0;
}

/* A finding that is shown gets every model. Past those, only what may explain them all is tried. */
static void diagnose(judge_tally *tally, judge_finding *finding)
{
    if (tally->seconds_spent >= DIAGNOSIS_SECONDS ||
        (finding == NULL && (tally->shown == 1 || !may_have_common_cause(tally))))
        return;
    const double start = judge_work_time();
    judge_diagnosis own = {0};
    weigh_claim(finding != NULL ? &own : &tally->common, tally,
                DIAGNOSIS_SECONDS - tally->seconds_spent);
    if (finding != NULL) {
        finding->explanations = judge_likely_explanations(&own);
        finding->is_weak = own.zeros > 0 && judge_causes(&finding->explanations) != 0;
        judge_diagnosis_merge(&tally->common, &own);
    }
    tally->seconds_spent += judge_work_time() - start;
}

/* ---- Grading ---- */

/* Takes off the claim what the output has in the same word, before the answer and after it. */
static bool strip_affixes(judge_tally *tally, bwi_span prefix, bwi_span suffix)
{
    bwi_string *claim = &tally->claimed;
    const size_t before = bwi_span_length(prefix), after = bwi_span_length(suffix);
    const char *end = claim->text + claim->length;
    if (claim->length <= before + after ||
        !bwi_spans_match(prefix, (bwi_span){claim->text, claim->text + before}) ||
        !bwi_spans_match(suffix, (bwi_span){end - after, end}))
        return false;
    claim->length -= before + after;
    tally->claimed_length -= before + after;
    memmove(claim->text, claim->text + before, claim->length);
    claim->text[claim->length] = '\0';
    return true;
}

/* Where other texts stand for 0 or 1, any word may be the start of one. */
static bool has_other_texts(const bwi_problem *problem)
{
    return problem != NULL && (problem->if_zero.fills != NULL || problem->if_one.fills != NULL);
}

static void record_wrong_word(judge_tally *tally, bwi_span due)
{
    const bwi_asker *asker = tally->asker;
    const bool is_value = has_other_texts(asker->problem);
    judge_finding *finding = record(tally, is_value ? JUDGE_WRONG_VALUE : JUDGE_MALFORMED, due);
    if (finding != NULL)
        snprintf(finding->due_form.text, sizeof finding->due_form.text, "the word '%.150s'",
                 bwi_show(due).text);
}

static bw_status grade_value(bool *is_right, judge_tally *tally)
{
    const bwi_asker *asker = tally->asker;
    const bool is_formed = is_well_formed(asker, bwi_string_span(&tally->claimed));
    *is_right = false;
    BWI_TRY(is_formed ? check_value(is_right, tally) : BW_OK);
    if (tally->weighed_in != NULL)
        weigh_claim(tally->weighed_in, tally, DIAGNOSIS_SECONDS);
    if (*is_right)
        return BW_OK;
    const bool may_be_word = has_other_texts(asker->problem);
    judge_finding *finding =
        record(tally, is_formed || may_be_word ? JUDGE_WRONG_VALUE : JUDGE_MALFORMED,
               bwi_string_span(&asker->answer));
    if (finding != NULL)
        finding->due_form =
            bwi_show_word(has_tolerance(asker)     ? "a decimal"
                          : takes_fractions(asker) ? "an integer, a fraction P/Q or a decimal"
                                                   : "a plain integer");
    if (!tally->defers_causes)
        diagnose(tally, finding);
    return BW_OK;
}

/* Reads as many words as the case's output has, and records the first that is wrong. */
static bw_status grade_output(judge_tally *tally)
{
    const bwi_asker *asker = tally->asker;
    const bool is_bare = tally->is_bare && asker->answer_at != BWI_NONE;
    bwi_span rest = bwi_string_span(is_bare ? &asker->answer : &asker->output);
    const char *answer = is_bare                        ? rest.start
                         : asker->answer_at == BWI_NONE ? rest.end
                                                        : rest.start + asker->answer_at;
    tally->queries++;
    tally->position++;
    bool is_right = true;
    for (bwi_span due; !bwi_span_is_empty(due = bwi_span_take_word(&rest));) {
        const bool has_word = read_word(tally, bwi_span_length(due));
        const bool holds_answer = due.start <= answer && answer < due.end;
        if (!is_right)
            continue;
        if (!has_word) {
            (void)record(tally, JUDGE_MISSING,
                         bwi_span_trim(bwi_string_span(&asker->output), "\n"));
            return BW_OK;
        }
        if (holds_answer && strip_affixes(tally, (bwi_span){due.start, answer},
                                          (bwi_span){answer + asker->answer.length, due.end}))
            BWI_TRY(grade_value(&is_right, tally));
        else if (!(is_right =
                       !holds_answer && bwi_spans_match(due, bwi_string_span(&tally->claimed))))
            record_wrong_word(tally, due);
    }
    return BW_OK;
}

bw_status judge_grade_case(void *tally, bwi_asker *asker)
{
    BWI_TRY(bwi_asker_answer(asker));
    for (judge_tally *each = tally; each != NULL; each = each->beside)
        BWI_TRY(grade_output(each));
    return BW_OK;
}

void judge_grade_end(judge_tally *tally)
{
    tally->position++;
    if (read_word(tally, 0)) {
        (void)record(tally, JUDGE_EXTRA, (bwi_span){0});
        /* The rest are only counted, and a bare verdict needs no count. */
        while (tally->shown > 1 && read_word(tally, 0))
            tally->faults[JUDGE_EXTRA]++;
    }
    tally->position = 0;
}

static bw_status grade_input(judge_tally *first, const char *input)
{
    bwi_asker *asker = first->asker;
    for (judge_tally *tally = first; tally != NULL; tally = tally->beside)
        BWI_TRY(open_answers(&tally->answers, asker));
    return input == NULL ? bwi_ask_operands(asker, judge_grade_case, first)
                         : bwi_ask_file(asker, input, judge_grade_case, first);
}

bw_status judge_grade(judge_tally *tally, const char *input)
{
    bw_status status = grade_input(tally, input);
    for (; tally != NULL; tally = tally->beside) {
        judge_answers *answers = &tally->answers;
        if (status == BW_OK)
            judge_grade_end(tally);
        if (status == BW_OK && answers->status != BW_OK)
            status = BWI_FAIL(tally->asker->context, answers->status, "%s", answers->fault.message);
        if (answers->is_open)
            bwi_source_close(&answers->file);
    }
    return status;
}
