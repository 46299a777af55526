#include "text/input/tokens.h"

#include "text/value.h"

typedef enum { ORDINARY, SEPARATOR, ANGLE, OPENING, CLOSING, NAMING } character_class;

// clang-format off
static const uint8_t CLASSES[256] = {
    [' '] = SEPARATOR, ['\t'] = SEPARATOR,
    [BWI_NO_BREAK_SPACE] = SEPARATOR, [BWI_ZERO_WIDTH_SPACE] = SEPARATOR,
    [','] = SEPARATOR, [';'] = SEPARATOR, ['|'] = SEPARATOR,
    ['"'] = SEPARATOR, ['\''] = SEPARATOR, ['`'] = SEPARATOR,
    ['['] = SEPARATOR, [']'] = SEPARATOR, ['{'] = SEPARATOR, ['}'] = SEPARATOR,
    ['<'] = ANGLE, ['>'] = ANGLE, ['('] = OPENING, [')'] = CLOSING, ['='] = NAMING, [':'] = NAMING};
// clang-format on

/* An angle is a bracket only at a number's edge: 1<<10 and 1<2 are left whole, to be refused. */
static character_class class_at(bwi_span line, const char *at)
{
    const character_class class = CLASSES[(unsigned char)*at];
    if (class != ANGLE)
        return class;
    const int before = at > line.start ? (unsigned char)at[-1] : ' ';
    const int after = at + 1 < line.end ? (unsigned char)at[1] : ' ';
    const bool is_at_edge = CLASSES[*at == '<' ? before : after] != ORDINARY;
    return is_at_edge && before != *at && after != *at ? SEPARATOR : ORDINARY;
}

/* The token at `start`. Leading brackets that do not close inside it are left out, and it stops at
 * one that closes without having opened inside it: the rest belong to its expression. */
static bwi_span scan_token(bwi_span line, const char *start)
{
    const char *at = start;
    while (at < line.end && *at == '(')
        at++;
    size_t depth = (size_t)(at - start), unclosed = depth;
    for (; at < line.end; at++) {
        const character_class class = class_at(line, at);
        if (class == ORDINARY)
            continue;
        if (class == SEPARATOR || class == NAMING || (class == CLOSING && depth == 0))
            break;
        depth = class == OPENING ? depth + 1 : depth - 1;
        unclosed = depth < unclosed ? depth : unclosed;
    }
    return (bwi_span){start + unclosed, at};
}

static void count_brackets(bwi_tokens *tokens, const char *at, int64_t change)
{
    if (tokens->open_brackets == 0 && !tokens->closes_first)
        tokens->bracket = at;
    tokens->open_brackets += change;
    tokens->closes_first = tokens->closes_first || tokens->open_brackets < 0;
}

static void add_token(bwi_tokens *tokens, bwi_span text)
{
    if (tokens->count == BWI_MAX_LINE_TOKENS) {
        tokens->is_cut_short = true;
        return;
    }
    bwi_token *token = &BWI_APPEND(tokens->items, tokens->count, tokens->capacity);
    *token = (bwi_token){.text = text};
    if (tokens->count > 1 && token[-1].text.end + 1 == text.start)
        token->joint = text.start[-1];
    tokens->has_joints = tokens->has_joints || (token->joint != 0 && token->joint != ' ');
}

void bwi_tokens_split(bwi_tokens *tokens, bwi_span line)
{
    *tokens = (bwi_tokens){.line = line, .items = tokens->items, .capacity = tokens->capacity};
    for (const char *at = line.start; at < line.end && !tokens->is_cut_short;) {
        const character_class class = class_at(line, at);
        if (class == ORDINARY || class == OPENING) {
            const bwi_span text = scan_token(line, at);
            if (text.start != at)
                count_brackets(tokens, at, text.start - at);
            if (text.start != text.end)
                add_token(tokens, text);
            at = text.end;
            continue;
        }
        if (class == CLOSING)
            count_brackets(tokens, at, -1);
        else if (class == NAMING && tokens->count > 0 && !tokens->items[tokens->count - 1].is_name)
            tokens->has_names = tokens->items[tokens->count - 1].is_name = true;
        else if (class == NAMING)
            add_token(tokens, (bwi_span){at, at + 1});
        at++;
    }
}

void bwi_tokens_clear(bwi_tokens *tokens)
{
    bwi_free(tokens->items);
}

bool bwi_starts_like_number(bwi_span text)
{
    if (text.start < text.end && bwi_is_digit(*text.start))
        return true;
    const char *at = bwi_span_skip(text, "(+-.");
    return at < text.end ? bwi_is_digit(*at) : bwi_span_is(text, "..");
}

/* ---- Thousands ---- */

/* A comma, an apostrophe or an odd space may part two numbers, or stand inside one. A line is read
 * with all that can join joined, or with none: never with some, since that would be a guess. */

static bool is_leading_group(bwi_span text)
{
    text.start += bwi_is_one_of(*text.start, "+-");
    return text.start < text.end && bwi_span_length(text) <= 3 && *text.start != '0' &&
           bwi_span_skip_digits(text) == text.end;
}

/* The last may go on, as in 1,000.00. */
static bool is_later_group(bwi_span text, bool is_last)
{
    const char *end = bwi_span_skip_digits(text);
    return end - text.start == 3 && (end == text.end || (is_last && *end == '.'));
}

/* Of a run of tokens, all tied by the same joint. */
static bool could_be_one_number(const bwi_token *first, const bwi_token *last)
{
    if (last->joint == BWI_ZERO_WIDTH_SPACE)
        return true;
    if (!bwi_is_one_of(last->joint, BWI_JOINTS) || !is_leading_group(first->text))
        return false;
    for (const bwi_token *token = first + 1; token <= last; token++)
        if (!is_later_group(token->text, token == last))
            return false;
    return true;
}

static bool is_enclosed(bwi_span text, bwi_span line, const char *before, const char *after)
{
    return text.start > line.start && text.end < line.end &&
           bwi_is_one_of(text.start[-1], before) && bwi_is_one_of(*text.end, after);
}

typedef struct {
    bwi_comma_use commas;
    bool must_join;     /* a group is padded with zeros, or quoted as one cell of several */
    bool has_loose_run; /* commas could be either, and no brackets say that they make a pair */
} evidence;

/* Marks a run that could be one number. */
static void mark_run(evidence *found, const bwi_tokens *tokens, bwi_token *first, bwi_token *last)
{
    const char joint = last->joint;
    const bwi_span text = {first->text.start, last->text.end};
    const bool is_whole_line = (size_t)(last - first) + 1 == tokens->count;
    const bool is_cell =
        joint == ',' && !is_whole_line && is_enclosed(text, tokens->line, "\"'", "\"'");
    bool is_padded = false;
    for (bwi_token *token = first + 1; token <= last; token++) {
        token->may_join = true;
        is_padded = is_padded || (*token->text.start == '0' && joint != BWI_ZERO_WIDTH_SPACE);
    }
    found->must_join = found->must_join || is_padded || is_cell || joint == '\'';
    if (joint != ',' || is_cell)
        return;
    if (found->commas.joined == NULL)
        found->commas.joined = text.start;
    found->commas.is_plain = found->commas.is_plain || is_padded;
    if (!is_whole_line && !is_enclosed(text, tokens->line, "([{<", ")]}>"))
        found->has_loose_run = true;
}

static void join_marked(bwi_tokens *tokens)
{
    size_t kept = 0;
    for (size_t i = 1; i < tokens->count; i++) {
        const bwi_token *token = &tokens->items[i];
        if (token->may_join) {
            tokens->items[kept].text.end = token->text.end;
            tokens->items[kept].is_name = token->is_name;
            tokens->items[kept].has_joints = true;
        } else {
            tokens->items[++kept] = *token;
        }
    }
    tokens->count = kept + 1;
}

bwi_comma_use bwi_tokens_join(bwi_tokens *tokens, size_t wanted)
{
    evidence found = {0};
    if (!tokens->has_joints)
        return found.commas;
    const bwi_token *end = tokens->items + tokens->count;
    for (bwi_token *first = tokens->items, *last = first + 1; last < end; first = last++) {
        while (last + 1 < end && last[1].joint == last->joint)
            last++;
        if (could_be_one_number(first, last))
            mark_run(&found, tokens, first, last);
        else if (last->joint == ',')
            found.commas.splits = true;
    }
    if (tokens->count != wanted || found.must_join || (found.has_loose_run && !found.commas.splits))
        join_marked(tokens);
    else
        found.commas.joined = NULL;
    return found.commas;
}

/* How many groups follow the first in 1.000.000; 0 for anything else. */
static size_t count_pointed_groups(bwi_span text)
{
    const char *point = bwi_span_length(text) < 5 ? NULL : memchr(text.start + 1, '.', 4);
    if (point == NULL || !is_leading_group((bwi_span){text.start, point}))
        return 0;
    size_t count = 0;
    for (; point < text.end; point += 4, count++)
        if (*point != '.' || bwi_span_skip_digits((bwi_span){point + 1, text.end}) - point != 4)
            return 0;
    return count;
}

bw_status bwi_token_number(bwi_span *number, bwi_string *scratch, const bwi_token *token,
                           bw_context *context)
{
    const size_t pointed = count_pointed_groups(token->text);
    if (pointed == 1)
        return BWI_FAIL(context, BW_INVALID,
                        "the point in '%s' may mark decimals or thousands; write the number "
                        "without it",
                        bwi_show(token->text).text);
    if (bwi_span_has(token->text, ',') && bwi_span_has(token->text, BWI_NO_BREAK_SPACE))
        return BWI_FAIL(context, BW_INVALID, "commas and spaces cannot both mark thousands");
    BWI_TRY(bwi_refuse_rounded(token->text, context));
    *number = token->text;
    if (pointed == 0 && !token->has_joints)
        return BW_OK;
    scratch->length = 0;
    bwi_string_append_without(scratch, token->text, pointed > 0 ? "." : BWI_JOINTS);
    *number = bwi_string_span(scratch);
    return BW_OK;
}
