#include "text/input/tokens.h"

#define ORNAMENTS BWI_SPACES "#*_=-/[]()<>"

typedef struct {
    bwi_label_kind kind;
    bool owns_number;      /* "Sample" or "Case": a number after it is surely the label's */
    const char *words[12]; /* a word comes before those that start it */
} synonyms;

// clang-format off
static const synonyms WORDS[] = {
    {BWI_LABEL_NONE, false, {"standard", "data", "for", "the", "数据", "一", "二", "三", "四", "五"}},
    {BWI_LABEL_BUTTON, false, {"copy", "copied", "复制", "複製", "运行"}},
    {BWI_LABEL_CASE, true, {"testcase", "test", "case", "query", "测试点", "测试", "用例"}},
    {BWI_LABEL_INPUT, true, {"samples", "sample", "examples", "example", "样例", "示例", "范例",
                             "例子", "樣例", "範例", "例"}},
    {BWI_LABEL_INPUT, false, {"inputs", "input", "stdin", "输入", "輸入", "入力"}},
    {BWI_LABEL_OUTPUT, false, {"outputs", "output", "stdout", "answers", "answer", "expected",
                               "输出", "輸出", "出力", "答案", "返回值"}},
    {BWI_LABEL_REMARK, false, {"explanation", "notes", "note", "hints", "hint", "constraints",
                               "说明", "提示", "解释", "范围"}},
};
// clang-format on

/* NULL if the text starts with no word of a label. */
static const synonyms *take_word(bwi_span *text)
{
    for (size_t i = 0; i < BWI_LENGTH(WORDS); i++)
        for (const char *const *word = WORDS[i].words; *word != NULL; word++)
            if (bwi_span_take(text, *word))
                return &WORDS[i];
    return NULL;
}

/* Passes the colon, the ornaments that close a label, and a button after it. */
static bwi_span after_colon(bwi_span rest)
{
    rest.start = bwi_span_skip(rest, BWI_SPACES ":*_]");
    bwi_span after = rest;
    const synonyms *word = take_word(&after);
    return word != NULL && word->kind == BWI_LABEL_BUTTON ? after : rest;
}

/* Takes the label's own number, if it ends where a number should. */
static bool take_number(bwi_span *rest)
{
    const char *end = bwi_span_skip_digits(*rest);
    if (end == rest->start || (end < rest->end && bwi_is_one_of(*end, ",;^+")))
        return false;
    end += end < rest->end && *end == '.';
    if (end < rest->end && bwi_is_digit(*end))
        return false;
    rest->start = end;
    return true;
}

/* The words and the number that a line starts with, whatever follows them. */
static bwi_label take_wording(bwi_span line)
{
    bwi_label label = {.rest = line};
    bool has_input = false; /* the word itself, and not "Sample" */
    bool has_number = false, owns_number = false;
    for (;;) {
        bwi_span next = {bwi_span_skip(label.rest, ORNAMENTS), line.end};
        const bwi_span gap = {label.rest.start, next.start};
        const synonyms *word = take_word(&next);
        if (word != NULL) {
            /* Of "输入输出样例" and "Output for Sample Input", the earlier of the two decides. */
            if (word->kind > label.kind && !(word->kind == BWI_LABEL_OUTPUT && has_input))
                label.kind = word->kind;
            has_input = has_input || (word->kind == BWI_LABEL_INPUT && !word->owns_number);
            owns_number = owns_number || word->owns_number;
            label.number = NULL;
        } else if (label.rest.start > line.start && !has_number && take_number(&next)) {
            has_number = true;
            label.number = !owns_number && bwi_span_has_only(gap, BWI_SPACES) ? gap.end : NULL;
        } else {
            return label;
        }
        label.rest = next;
    }
}

/* As in "SAMPLE INPUT (file horse.in):". */
static bool is_file_name(bwi_span text)
{
    text = bwi_span_trim(text, ORNAMENTS ":");
    return bwi_span_ends_with(text, ".in") || bwi_span_ends_with(text, ".out") ||
           bwi_span_ends_with(text, ".ans") || bwi_span_ends_with(text, ".txt");
}

bwi_label bwi_read_label(bwi_span line)
{
    const bwi_label none = {.kind = BWI_LABEL_NONE, .rest = line}, found = take_wording(line);
    if (found.kind == BWI_LABEL_NONE)
        return none;
    const bool is_heading = *bwi_span_skip(line, BWI_SPACES) == '#';
    const bwi_span next = {bwi_span_skip(found.rest, ORNAMENTS), line.end};
    if (next.start == line.end || (bwi_is_letter(*next.start) && is_file_name(next)))
        return (bwi_label){found.kind, is_heading, {line.end, line.end}, NULL};
    if (*next.start == ':')
        return (bwi_label){found.kind, is_heading, after_colon(next), NULL};
    /* With no colon, only numbers or a comment may follow. */
    if (!bwi_is_digit(*next.start) && !bwi_span_has((bwi_span){found.rest.start, next.start}, '#'))
        return none;
    const bwi_span rest = {bwi_span_skip(found.rest, ")]*_"), line.end};
    return (bwi_label){found.kind, is_heading, rest, found.number};
}

bool bwi_is_code_fence(bwi_span line)
{
    line = bwi_span_trim(line, BWI_SPACES);
    if (!bwi_span_starts_with(line, "```") && !bwi_span_starts_with(line, "~~~"))
        return false;
    line.start = bwi_span_skip(line, "`~ ");
    return (line.start == line.end || bwi_is_letter(*line.start)) && !bwi_span_has_any(line, "`=");
}

bool bwi_is_rule(bwi_span line)
{
    return bwi_span_has_only(line, BWI_SPACES "-=_|:+") &&
           (bwi_span_find(line, "--") != line.end || bwi_span_find(line, "==") != line.end ||
            bwi_span_find(line, "__") != line.end || bwi_span_find(line, "|-") != line.end);
}

static bool is_spreadsheet_error(bwi_span text)
{
    static const char *const errors[] = {"#n/a", "#ref!", "#value!", "#div/0!", "#num!", "#name?"};
    for (size_t i = 0; i < BWI_LENGTH(errors); i++)
        if (bwi_span_starts_with(text, errors[i]))
            return true;
    return false;
}

bwi_span bwi_without_comment(bwi_span line)
{
    for (const char *at = line.start; at < line.end; at++) {
        if (*at == '#' && !is_spreadsheet_error((bwi_span){at, line.end}))
            return (bwi_span){line.start, at};
        /* In 10//3 it is a division, which is refused. */
        if (*at == '/' && at + 1 < line.end && at[1] == '/' &&
            (at == line.start || bwi_is_one_of(at[-1], BWI_SPACES)))
            return (bwi_span){line.start, at};
    }
    if (line.start < line.end && line.end[-1] == "。"[2] && bwi_span_ends_with(line, "。"))
        line.end -= strlen("。");
    return line;
}
