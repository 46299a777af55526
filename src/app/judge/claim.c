#include "app/judge/claim.h"

#include <stdio.h>

#include "base/context.h"
#include "base/memory.h"

enum { SPARE_LENGTH = 1 << 20, CTRL_Z = 0x1a };

struct judge_file {
    bwi_source source;
    bool is_saved;
    char text[BWI_SOURCE_CHUNK];
    bw_status status;
    bw_context fault;
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

judge_source judge_source_of_text(const char *text, size_t length)
{
    return length == 0 ? (judge_source){0} : (judge_source){.next = text, .end = text + length};
}

bw_status judge_source_open(judge_source *source, const char *path, bool is_saved,
                            const bwi_input_options *options, bw_context *context)
{
    bwi_source opened;
    BWI_TRY(bwi_source_open(&opened, path, options, context));
    *source = (judge_source){.file = bwi_new(1, sizeof *source->file)};
    source->file->source = opened;
    source->file->is_saved = is_saved;
    return BW_OK;
}

bw_status judge_source_close(judge_source *source, bw_status status, bw_context *context)
{
    struct judge_file *file = source->file;
    *source = (judge_source){0};
    if (file == NULL)
        return status;
    if (status == BW_OK && file->status != BW_OK)
        status = BWI_FAIL(context, file->status, "%s", file->fault.message);
    bwi_source_close(&file->source);
    bwi_free(file);
    return status;
}

static int next_byte(judge_source *source)
{
    struct judge_file *file = source->file;
    if (source->next == source->end && file != NULL && file->status == BW_OK) {
        size_t length = 0;
        file->status = bwi_source_read(&length, file->text, &file->source, &file->fault);
        source->next = file->text;
        source->end = file->text + length;
        /* No judge takes a program's output in UTF-16. */
        if (!file->is_saved && length > 0 && strcmp(file->source.options.encoding, "UTF-8") != 0)
            file->text[0] = BWI_BAD_BYTE;
    }
    if (source->next == source->end)
        return EOF;
    const bool is_last_ctrl_z =
        *source->next == CTRL_Z && file != NULL && file->is_saved &&
        bwi_span_skip((bwi_span){source->next, source->end}, "\r\n\x1a") == source->end;
    const unsigned char byte = (unsigned char)*source->next++;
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

void judge_read_claim(judge_claim *claim, judge_source *source, size_t expected_length)
{
    bwi_string *token = &claim->token;
    bwi_string_reset(token);
    uint64_t dropped = 0;
    bool ends_in_digits = true;
    for (int byte = next_byte(source); byte != EOF; byte = next_byte(source)) {
        const char character = (char)byte;
        if (is_space(byte) && token->length > 0)
            break;
        if (is_space(byte)) {
            source->has_begun = true;
        } else if (token->length < expected_length + SPARE_LENGTH) {
            bwi_string_add_bytes(token, &character, 1);
        } else {
            dropped++;
            ends_in_digits = ends_in_digits && byte >= '0' && byte <= '9';
        }
        if (!source->has_begun && token->length == strlen(BYTE_ORDER_MARK)) {
            source->has_begun = true;
            if (strcmp(token->text, BYTE_ORDER_MARK) == 0)
                bwi_string_reset(token);
        }
    }
    source->has_begun = true;
    claim->length = token->length + dropped;
    if (token->length == 0)
        claim->kind = JUDGE_NO_TOKEN;
    else
        claim->kind = ends_in_digits && is_integer(token) ? JUDGE_INTEGER : JUDGE_MALFORMED;
}
