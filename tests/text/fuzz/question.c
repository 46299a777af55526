/* Any text as the value of an option that holds sides, points, axes or inequalities is read, or
 * refused with a printable cause. The first byte picks the option, and the second the board. */
#include "tests/text/fuzz/fuzz.h"
#include "text/arguments/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const options[] = {"--board", "--within", "--moves", "--slides", "--to",
                                          "--block", "--wrap",   "--piece", "--fields"};
    static const char *const settings[] = {"--quiet",   "--one-based", "--row-column",
                                           "--board=Z", "--board=N^3", "--board=2x2x2x2x2x2"};
    if (size < 2)
        return 0;
    BWI_SCOPED(bwi_string_clear) bwi_string value = {0};
    bwi_string_printf(&value, "%s=", options[data[0] % BWI_LENGTH(options)]);
    bwi_string_add_bytes(&value, (const char *)data + 2, size - 2);
    const char *const words[] = {"paths", value.text, settings[data[1] % BWI_LENGTH(settings)],
                                 NULL};
    bw_context context;
    bwi_context_init(&context);
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    const bw_status status = bwi_request_parse(&request, BWI_LENGTH(words) - 1, words,
                                               (bwi_notes){.take = take_note}, &context);
    if (status != BW_OK)
        require_sound_failure(status, &context);
    else
        require(request.fields.dimension >= 1 && request.fields.dimension <= BW_MAX_DIMENSION);
    return 0;
}
