#include "text/input/tokens.h"

#include "text/expression.h"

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
    const char *outside =
        *at == '<' ? (at > line.start ? at - 1 : NULL) : (at + 1 < line.end ? at + 1 : NULL);
    const bool is_doubled =
        (at > line.start && at[-1] == *at) || (at + 1 < line.end && at[1] == *at);
    return !is_doubled && (outside == NULL || CLASSES[(unsigned char)*outside] != ORDINARY)
               ? SEPARATOR
               : ORDINARY;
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
    if (tokens->count == tokens->capacity)
        tokens->items =
            bwi_reserve(tokens->items, &tokens->capacity, tokens->count + 1, sizeof(bwi_token));
    bwi_token *token = &tokens->items[tokens->count++];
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
    *tokens = (bwi_tokens){0};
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

/* Tokens `first` to `last`, all tied by the same joint. */
typedef struct {
    size_t first, last;
    char joint;
} run;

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

static bool could_be_one_number(const bwi_tokens *tokens, run group)
{
    if (group.joint == BWI_ZERO_WIDTH_SPACE)
        return true;
    if (!bwi_is_one_of(group.joint, BWI_JOINTS) ||
        !is_leading_group(tokens->items[group.first].text))
        return false;
    for (size_t i = group.first + 1; i <= group.last; i++)
        if (!is_later_group(tokens->items[i].text, i == group.last))
            return false;
    return true;
}

static bool has_padded_group(const bwi_tokens *tokens, run group)
{
    for (size_t i = group.first + 1; i <= group.last; i++)
        if (*tokens->items[i].text.start == '0')
            return group.joint != BWI_ZERO_WIDTH_SPACE;
    return false;
}

static bool is_enclosed(const bwi_tokens *tokens, run group, const char *before, const char *after)
{
    const char *start = tokens->items[group.first].text.start;
    const char *end = tokens->items[group.last].text.end;
    return start > tokens->line.start && end < tokens->line.end &&
           bwi_is_one_of(start[-1], before) && bwi_is_one_of(*end, after);
}

typedef struct {
    bwi_comma_use commas;
    bool can_join;
    bool must_join;     /* a group is padded with zeros, or quoted as one cell of several */
    bool has_loose_run; /* commas could be either, and no brackets say that they make a pair */
} evidence;

static void classify_run(evidence *found, bwi_tokens *tokens, run group)
{
    const bool is_whole_line = group.first == 0 && group.last + 1 == tokens->count;
    if (!could_be_one_number(tokens, group)) {
        found->commas.splits = found->commas.splits || group.joint == ',';
        return;
    }
    for (size_t i = group.first + 1; i <= group.last; i++)
        tokens->items[i].may_join = true;
    const bool is_padded = has_padded_group(tokens, group);
    const bool is_cell =
        group.joint == ',' && !is_whole_line && is_enclosed(tokens, group, "\"'", "\"'");
    found->can_join = true;
    found->must_join = found->must_join || is_padded || is_cell || group.joint == '\'';
    if (group.joint != ',' || is_cell)
        return;
    if (found->commas.joined == NULL)
        found->commas.joined = tokens->items[group.first].text.start;
    found->commas.is_plain = found->commas.is_plain || is_padded;
    found->has_loose_run =
        found->has_loose_run || !(is_whole_line || is_enclosed(tokens, group, "([{<", ")]}>"));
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
    for (size_t i = 1; tokens->has_joints && i < tokens->count;) {
        run group = {i - 1, i, tokens->items[i].joint};
        while (++i < tokens->count && tokens->items[i].joint == group.joint)
            group.last = i;
        classify_run(&found, tokens, group);
    }
    const bool reads_apart = tokens->count == wanted && !found.must_join &&
                             (!found.has_loose_run || found.commas.splits);
    if (found.can_join && !reads_apart)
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
                        bwi_show_span(token->text).text);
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
