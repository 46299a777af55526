/* Causes that lie in how a solution reads and writes, whatever it counts. */
#include "app/judge/stress/stress.h"
#include "os/text.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRIED_INPUTS = 8, MOST_DRAWS = 60, REPEATS = 10 };

/* ---- What one attempt shows ---- */

static bool is_digit_in(const char *at, bwi_span text)
{
    return at >= text.start && at < text.end && bwi_is_digit(*at);
}

/* Whether a digit, a decimal point or a minus makes the part of the text into another number. */
static bool is_in_longer_number(bwi_span part, bwi_span text)
{
    const int before = part.start > text.start ? part.start[-1] : ' ';
    const int after = part.end < text.end ? *part.end : ' ';
    return before == '-' || is_digit_in(part.start - 1 - (before == '.'), text) ||
           is_digit_in(part.end + (after == '.'), text);
}

/* Takes the output up to the end of the word, where that is no part of a longer number. */
static bool take_through(bwi_span *output, bwi_span word)
{
    for (const char *at = output->start;
         (at = bwi_os_find(at, (size_t)(output->end - at), word.start, bwi_span_length(word))) !=
         NULL;
         at++) {
        const char *end = at + bwi_span_length(word);
        if (!is_in_longer_number((bwi_span){at, end}, *output)) {
            output->start = end;
            return true;
        }
    }
    return false;
}

/* Sets what follows the right words, and the last of those. */
static bool has_right_words(bwi_span *rest, bwi_span *last, const judge_attempt *attempt)
{
    *rest = bwi_string_span(&attempt->outcome.output);
    bwi_span due = bwi_string_span(&attempt->expected);
    for (bwi_span word; !bwi_span_is_empty(word = bwi_span_take_word(&due)); *last = word)
        if (!take_through(rest, word))
            return false;
    return true;
}

static bool shows(const judge_attempt *attempt, judge_symptom symptom)
{
    const cli_process_end end = attempt->outcome.end;
    bwi_span rest, last = {0};
    if (!has_right_words(&rest, &last, attempt))
        return false;
    if (symptom == JUDGE_EXTRA_OUTPUT)
        return end == CLI_EXITED && attempt->outcome.code == 0;
    size_t repeats = 0;
    while (repeats < REPEATS && last.start != NULL && take_through(&rest, last))
        repeats++;
    return repeats == REPEATS && (end == CLI_OUTPUT_LIMIT || end == CLI_TIMED_OUT);
}

/* ---- Named files ---- */

/* The NAME before the first ".in" that ends a word, in the text. */
static void find_mentioned(bwi_string *name, bwi_span text)
{
    for (bwi_span rest = text;
         name->length == 0 && (rest.start = bwi_span_find(rest, ".in")) < rest.end;) {
        bwi_span found = {rest.start, rest.start};
        while (found.start > text.start &&
               (bwi_is_letter(found.start[-1]) || bwi_is_digit(found.start[-1]) ||
                bwi_is_one_of(found.start[-1], "_-")))
            found.start--;
        rest.start += strlen(".in");
        if (rest.start < rest.end && bwi_is_one_of(*rest.start, "\"': ") &&
            !bwi_span_is(found, "system"))
            bwi_string_append(name, found);
    }
}

static bool is_our_output(const struct stat *file)
{
    struct stat ours;
    return fstat(STDOUT_FILENO, &ours) == 0 && ours.st_dev == file->st_dev &&
           ours.st_ino == file->st_ino;
}

/* The NAME of a NAME.out in this folder that was written since then. */
static void find_written(bwi_string *name, time_t since)
{
    DIR *listing = opendir(".");
    for (const struct dirent *entry;
         listing != NULL && name->length == 0 && (entry = readdir(listing)) != NULL;) {
        const bwi_span file = bwi_span_of(entry->d_name);
        struct stat status;
        if (bwi_span_ends_with(file, ".out") && stat(entry->d_name, &status) == 0 &&
            (status.st_mode & S_IXUSR) == 0 && status.st_mtime >= since && !is_our_output(&status))
            bwi_string_append(name, (bwi_span){file.start, file.end - strlen(".out")});
    }
    if (listing != NULL)
        (void)closedir(listing);
}

/* It stands if the solution does write an output, once it is given the files. */
static void confirm_files(judge_stress_run *run, const bwi_string *name)
{
    bw_context ignored = *run->generator.asker.context;
    bool writes =
        name->length > 0 && judge_use_files(&run->solution, name->text, &ignored) == BW_OK;
    for (size_t i = 0; writes && i < JUDGE_SEVERAL && i < run->small.count; i++)
        writes = judge_try(run, &run->small.items[i].record, NULL) == BW_OK &&
                 run->latest.outcome.output.length > 0;
    judge_restore_files(&run->solution);
    if (writes) {
        judge_name_symptom(run, JUDGE_NAMED_FILES);
        bwi_string_add(&run->remark, "it gives an output under --files");
        cli_add_shell_word(&run->remark, name->text);
    }
}

bw_status judge_seek_named_files(judge_stress_run *run)
{
    if (run->failure.outcome.output.length > 0 || run->solution.files != NULL || run->passed > 0)
        return BW_OK;
    BWI_SCOPED(bwi_string_clear) bwi_string mentioned = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string written = {0};
    find_mentioned(&mentioned, bwi_string_span(&run->failure.outcome.errors));
    find_mentioned(&mentioned, bwi_string_span(&run->solution.text));
    find_written(&written, run->start_time);
    confirm_files(run, &mentioned);
    if (run->symptoms == 0)
        confirm_files(run, &written);
    return BW_OK;
}

/* ---- Text around the right answer ---- */

/* A short answer may stand in any text by chance, so the answers grow. */
static bw_status seek_output_fault(judge_stress_run *run, judge_symptom symptom)
{
    if (!shows(&run->failure, symptom))
        return BW_OK;
    const size_t count = FLINT_MIN(run->growing.count, MOST_DRAWS);
    const size_t stride = count / TRIED_INPUTS + 1;
    size_t shown = 1;
    for (size_t i = 0; i < count && (judge_has_time(run) || shown < JUDGE_SEVERAL); i += stride) {
        BWI_TRY(judge_try(run, &run->growing.items[i].record, NULL));
        if (run->latest.result != JUDGE_PASSED && !shows(&run->latest, symptom))
            return BW_OK;
        shown += run->latest.result != JUDGE_PASSED;
    }
    if (shown >= JUDGE_SEVERAL)
        judge_name_symptom(run, symptom);
    return BW_OK;
}

bw_status judge_seek_endless_output(judge_stress_run *run)
{
    return seek_output_fault(run, JUDGE_NO_EOF_TEST);
}

bw_status judge_seek_extra_output(judge_stress_run *run)
{
    return seek_output_fault(run, JUDGE_EXTRA_OUTPUT);
}

/* ---- What one case leaves to the next ---- */

/* Whether each of the input's cases passes by itself. */
static bw_status passes_apart(bool *passes, judge_stress_run *run, const bwi_record *input)
{
    const bwi_expression *count = input->problem->levels[1].count;
    *passes = count != NULL && count->kind == BWI_IS_VARIABLE;
    for (size_t i = 0; *passes && i < input->case_count; i++) {
        BWI_SCOPED(bwi_record_clear) bwi_record alone = bwi_record_copy(input);
        judge_cut(&alone, count->variable, i + 1, input->case_count - 1 - i);
        judge_cut(&alone, count->variable, 0, i);
        *passes = judge_is_valid(&run->generator, &alone);
        BWI_TRY(*passes ? judge_try(run, &alone, NULL) : BW_OK);
        *passes = *passes && run->latest.result == JUDGE_PASSED;
    }
    return BW_OK;
}

/* A first case that is right, and a wrong value later. One that stops early, or numbers its cases
 * wrongly, has another fault. */
static bool goes_wrong_later(const judge_attempt *attempt)
{
    return attempt->result == JUDGE_WRONG_ANSWER && attempt->tally.findings[0].position > 1;
}

bw_status judge_seek_stale_state(judge_stress_run *run)
{
    judge_generator *generator = &run->generator;
    bool is_stale = run->failure.record.case_count > 1 && goes_wrong_later(&run->failure);
    BWI_TRY(is_stale ? passes_apart(&is_stale, run, &run->failure.record) : BW_OK);
    BWI_SCOPED(judge_input_clear) judge_input input = {0};
    size_t shown = 1;
    for (size_t i = 0; is_stale && shown < JUDGE_SEVERAL && i < MOST_DRAWS && judge_has_time(run);
         i++) {
        BWI_TRY(judge_draw(
            &input, generator,
            &(judge_recipe){.scale = 3 + i / 4, .has_many_cases = true, .avoids_zero = true}));
        if (!judge_input_exists(&input))
            continue;
        BWI_TRY(judge_fill_input(&input.record, generator, TRIED_INPUTS));
        BWI_TRY(judge_try(run, &input.record, NULL));
        if (run->latest.result == JUDGE_PASSED)
            continue;
        is_stale = goes_wrong_later(&run->latest);
        BWI_TRY(is_stale ? passes_apart(&is_stale, run, &input.record) : BW_OK);
        shown++;
    }
    if (is_stale && shown == JUDGE_SEVERAL)
        judge_name_symptom(run, JUDGE_NOT_CLEARED);
    return BW_OK;
}
