#include "text/input/label.h"

#include "base/memory.h"
#include "text/input/lines.h"

#define ORNAMENTS BWI_SPACES "#*_=-/[]()<>"

enum { MOST_WORDS = 16 };

typedef enum { FILLER, BUTTON, CASE, SAMPLE, INPUT, OUTPUT, REMARK, KIND_COUNT } word_kind;

/* A word comes before those that start it. */
static const char *const WORDS[KIND_COUNT][MOST_WORDS] = {
    [FILLER] = {"standard", "data", "for", "the", "数据", "一", "二", "三", "四", "五"},
    [BUTTON] = {"copy", "copied", "复制", "複製", "运行"},
    [CASE] = {"testcase", "test", "case", "query", "测试点", "测试", "用例"},
    [SAMPLE] = {"samples", "sample", "examples", "example", "样例", "示例", "范例", "例子", "樣例",
                "範例", "例"},
    [INPUT] = {"inputs", "input", "stdin", "输入", "輸入", "入力"},
    [OUTPUT] = {"outputs", "output", "stdout", "answers", "answer", "expected", "输出", "輸出",
                "出力", "答案", "返回值"},
    [REMARK] = {"explanation", "notes", "note", "hints", "hint", "constraints", "说明", "提示",
                "解释", "范围"},
};

/* KIND_COUNT if the text starts with no word of a label. */
static word_kind take_word(bwi_span *text)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t i = 0; i < MOST_WORDS && WORDS[kind][i] != NULL; i++) {
            if (bwi_span_starts_with(*text, WORDS[kind][i])) {
                text->start += strlen(WORDS[kind][i]);
                return (word_kind)kind;
            }
        }
    }
    return KIND_COUNT;
}

static bool has(uint32_t kinds, word_kind kind)
{
    return (kinds >> kind & 1) != 0;
}

/* Of "输入输出样例" and "Output for Sample Input", the earlier of the two words decides. */
static uint32_t add_word(uint32_t kinds, word_kind kind)
{
    return kind == OUTPUT && has(kinds, INPUT) ? kinds : kinds | 1U << kind;
}

static bwi_label_kind kind_of(uint32_t kinds)
{
    if (has(kinds, REMARK))
        return BWI_LABEL_REMARK;
    if (has(kinds, OUTPUT))
        return BWI_LABEL_OUTPUT;
    if (has(kinds, INPUT) || has(kinds, SAMPLE))
        return BWI_LABEL_INPUT;
    if (has(kinds, CASE))
        return BWI_LABEL_CASE;
    return has(kinds, BUTTON) ? BWI_LABEL_BUTTON : BWI_LABEL_NONE;
}

/* Passes the colon, the ornaments that close a label, and a button after it. */
static bwi_span after_colon(bwi_span rest)
{
    rest.start = bwi_span_skip(rest, BWI_SPACES ":*_]");
    bwi_span after = rest;
    return take_word(&after) == BUTTON ? after : rest;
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

/* The words and the number that a line starts with. */
typedef struct {
    uint32_t kinds;
    bool has_number;
    const char *bare_number; /* if it comes last, after nothing but spaces */
    const char *end;
} wording;

static wording take_wording(bwi_span line)
{
    wording found = {.end = line.start};
    for (;;) {
        bwi_span next = {bwi_span_skip((bwi_span){found.end, line.end}, ORNAMENTS), line.end};
        const char *start = next.start;
        const word_kind kind = take_word(&next);
        if (kind != KIND_COUNT) {
            found.kinds = add_word(found.kinds, kind);
            found.bare_number = NULL;
        } else if (found.kinds != 0 && !found.has_number && take_number(&next)) {
            found.has_number = true;
            if (bwi_span_skip((bwi_span){found.end, start}, BWI_SPACES) == start)
                found.bare_number = start;
        } else {
            return found;
        }
        found.end = next.start;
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
    const bwi_label none = {.kind = BWI_LABEL_NONE, .rest = line};
    const wording found = take_wording(line);
    if (kind_of(found.kinds) == BWI_LABEL_NONE)
        return none;
    const bwi_span after = {found.end, line.end};
    const bwi_span next = {bwi_span_skip(after, ORNAMENTS), line.end};
    bwi_label label = {.kind = kind_of(found.kinds),
                       .is_heading = *bwi_span_skip(line, BWI_SPACES) == '#',
                       .rest = {line.end, line.end}};
    if (next.start == line.end || (bwi_is_letter(*next.start) && is_file_name(next)))
        return label;
    if (*next.start == ':') {
        label.rest = after_colon(next);
        return label;
    }
    /* With no colon, only numbers or a comment may follow. */
    if (!bwi_is_digit(*next.start) && !bwi_span_has((bwi_span){after.start, next.start}, '#'))
        return none;
    label.rest.start = bwi_span_skip(after, ")]*_");
    if (!has(found.kinds, SAMPLE) && !has(found.kinds, CASE))
        label.number = found.bare_number;
    return label;
}

bool bwi_is_code_fence(bwi_span line)
{
    line = bwi_span_trim(line, BWI_SPACES);
    if (!bwi_span_starts_with(line, "```") && !bwi_span_starts_with(line, "~~~"))
        return false;
    line.start = bwi_span_skip(line, "`~ ");
    if (line.start < line.end && !bwi_is_letter(*line.start))
        return false;
    return !bwi_span_has(line, '`') && !bwi_span_has(line, '=');
}

bool bwi_is_rule(bwi_span line)
{
    return bwi_span_skip(line, BWI_SPACES "-=_|:+") == line.end &&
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
