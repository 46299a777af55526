#include "text/input/label.h"

#include "core/memory.h"
#include "text/input/fold.h"

#define ORNAMENTS BWI_SPACES "#*_=-/[]()<>"

enum { MOST_WORDS = 16 };

typedef enum { FILLER, BUTTON, CASE, SAMPLE, INPUT, OUTPUT, REMARK, KIND_COUNT } word_kind;

/* A word comes before those that start it. */
static const char *const WORDS[KIND_COUNT][MOST_WORDS] = {
    [FILLER] = {"standard", "data", "for", "the", "数据", "一", "二", "三", "四", "五"},
    [BUTTON] = {"copy", "copied", "复制", "複製"},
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

bwi_label bwi_read_label(bwi_span line)
{
    const char *first = bwi_span_skip(line, BWI_SPACES);
    bwi_label label = {.is_heading = first < line.end && *first == '#', .rest = line};
    bwi_span rest = line;
    const char *number = NULL;
    uint32_t kinds = 0;
    for (bool has_number = false;;) {
        const char *gap = rest.start;
        bwi_span next = {bwi_span_skip(rest, ORNAMENTS), rest.end};
        const char *start = next.start;
        const word_kind kind = take_word(&next);
        const bwi_span ornaments = {gap, start};
        if (kind != KIND_COUNT) {
            kinds = add_word(kinds, kind);
            number = NULL;
        } else if (kinds != 0 && !has_number && take_number(&next)) {
            has_number = true;
            number = bwi_span_skip(ornaments, BWI_SPACES) == start ? start : NULL;
        } else if (start == line.end || *start == ':') {
            label.kind = kind_of(kinds);
            label.rest = label.kind == BWI_LABEL_NONE ? line : after_colon(next);
            return label;
        } else {
            /* With no colon, only numbers or a comment may follow. */
            if (kinds == 0 || !(bwi_is_digit(*start) || bwi_span_has(ornaments, '#')))
                return label;
            break;
        }
        rest = next;
    }
    label.kind = kind_of(kinds);
    if (label.kind != BWI_LABEL_NONE) {
        label.rest.start = bwi_span_skip(rest, ")]*_");
        label.number = has(kinds, SAMPLE) || has(kinds, CASE) ? NULL : number;
    }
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

/* Past ASCII, a letter is anything outside the blocks of symbols and punctuation. */
static bool is_any_letter(uint32_t code)
{
    if (code < 0x80)
        return bwi_is_letter((char)code);
    return (code >= 0xc0 && code < 0x2000) || (code >= 0x3040 && code < 0xd800);
}

bool bwi_could_be_title(bwi_span line)
{
    if (is_spreadsheet_error(bwi_span_trim(line, BWI_SPACES "\"")))
        return false;
    while (line.start < line.end && !bwi_is_digit(*line.start))
        if (is_any_letter(bwi_span_take_character(&line)))
            return true;
    return line.start == line.end;
}
