/* A tree of test data, in name order. Links to folders are not followed, so it has no loops. */
#include "app/judge/verify.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/io/report.h"
#include "base/context.h"
#include "base/memory.h"
#include "text/escape.h"
#include "text/input/source.h"

static const char INPUT_SUFFIX[] = ".in";
static const char *const ANSWER_SUFFIXES[] = {".out", ".ans"};

static bool ends_with(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    return length > strlen(suffix) && strcmp(path + length - strlen(suffix), suffix) == 0;
}

/* Sets `sibling` to the path with another suffix, and tells whether there is such a file. */
static bool find_sibling(bwi_string *sibling, const char *path, const char *suffix)
{
    bwi_string_reset(sibling);
    bwi_string_printf(sibling, "%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
    struct stat status;
    return lstat(sibling->text, &status) == 0;
}

static bw_status verify_input(judge_tally *tally, const char *input)
{
    bwi_string answers = {0};
    bw_status status = BW_OK;
    bool has_answers = false;
    for (size_t i = 0; status == BW_OK && i < BWI_LENGTH(ANSWER_SUFFIXES); i++)
        if (find_sibling(&answers, input, ANSWER_SUFFIXES[i])) {
            has_answers = true;
            status = judge_verify_files(tally, input, answers.text);
        }
    bwi_string_clear(&answers);
    if (has_answers)
        return status;
    judge_source nothing = {0};
    tally->file = input;
    status = judge_grade_file(input, &(judge_entry){tally, &nothing}, 1);
    tally->file = NULL;
    return status;
}

static void note_stray_answers(const char *path)
{
    bwi_string input = {0};
    for (size_t i = 0; i < BWI_LENGTH(ANSWER_SUFFIXES); i++)
        if (ends_with(path, ANSWER_SUFFIXES[i]) && !find_sibling(&input, path, INPUT_SUFFIX))
            cli_note("%s has no .in file, so it is not checked", bwi_show_name(path).text);
    bwi_string_clear(&input);
}

static bw_status verify_folder(judge_tally *tally, const char *folder);

static bw_status verify_entry(judge_tally *tally, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return verify_folder(tally, path);
    if (ends_with(path, INPUT_SUFFIX))
        return verify_input(tally, path);
    note_stray_answers(path);
    return BW_OK;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bw_status verify_folder(judge_tally *tally, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return bwi_fail_to_read(folder, tally->oracle->context);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bwi_string path = {0};
    bw_status status = BW_OK;
    for (int i = 0; i < count; i++) {
        bwi_string_reset(&path);
        bwi_string_printf(&path, "%s%s%s", folder, separator, entries[i]->d_name);
        if (status == BW_OK)
            status = verify_entry(tally, path.text);
        free(entries[i]);
    }
    free((void *)entries);
    bwi_string_clear(&path);
    return status;
}

bw_status judge_verify_tree(judge_tally *tally, const char *folder)
{
    BWI_TRY(verify_folder(tally, folder));
    if (tally->queries == 0)
        return BWI_FAIL(tally->oracle->context, BW_INVALID, "%s holds no .in file",
                        bwi_show_name(folder).text);
    return BW_OK;
}
