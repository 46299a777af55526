#include "text/input/tokens.h"

#include "base/memory.h"
#include "text/bounds.h"
#include "text/input/fold.h"

typedef enum { ORDINARY, SEPARATOR, ANGLE, OPENING, CLOSING, NAMING } character_class;

static const uint8_t CLASSES[256] = {[' '] = SEPARATOR,
                                     ['\t'] = SEPARATOR,
                                     [BWI_NO_BREAK_SPACE] = SEPARATOR,
                                     [BWI_ZERO_WIDTH_SPACE] = SEPARATOR,
                                     [','] = SEPARATOR,
                                     [';'] = SEPARATOR,
                                     ['|'] = SEPARATOR,
                                     ['"'] = SEPARATOR,
                                     ['\''] = SEPARATOR,
                                     ['`'] = SEPARATOR,
                                     ['['] = SEPARATOR,
                                     [']'] = SEPARATOR,
                                     ['{'] = SEPARATOR,
                                     ['}'] = SEPARATOR,
                                     ['<'] = ANGLE,
                                     ['>'] = ANGLE,
                                     ['('] = OPENING,
                                     [')'] = CLOSING,
                                     ['='] = NAMING,
                                     [':'] = NAMING};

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
