#include <inttypes.h>

#include "app/commands/sequence/commands.h"
#include "app/commands/sequence/subject.h"
#include "app/io/json.h"

typedef struct {
    mpz_t period;
    uint64_t preperiod;
    bool exact;
} repetition;

static void write_text(FILE *stream, const repetition *found, int64_t offset)
{
    (void)gmp_fprintf(stream, "period: %Zd%s\npre-period: %" PRIu64, found->period,
                      found->exact ? "" : " (a proved multiple of the least period)",
                      found->preperiod);
    if (offset != 0)
        (void)fprintf(stream, " (periodic for n >= %" PRId64 ")",
                      offset + (int64_t)found->preperiod);
    (void)fputc('\n', stream);
}

static void write_json(FILE *stream, const repetition *found, const mpz_t modulus)
{
    cli_json json = cli_json_begin(stream);
    cli_json_integer(&json, "period", found->period);
    cli_json_number(&json, "preperiod", (int64_t)found->preperiod);
    cli_json_bool(&json, "exact", found->exact);
    cli_json_integer(&json, "modulus", modulus);
    cli_json_end(&json);
}

int cli_period(const cli_run *run)
{
    const bwi_request *request = run->request;
    bw_sequence *sequence = NULL;
    repetition found = {.exact = false};
    mpz_init(found.period);
    bw_status status = cli_sequence_open(&sequence, run);
    if (status == BW_OK)
        status = bw_sequence_period(found.period, &found.preperiod, &found.exact, sequence,
                                    request->parameter, run->context);
    if (status == BW_OK && request->format == BWI_FORMAT_JSON)
        write_json(cli_output_stream(run->output), &found, request->parameter);
    else if (status == BW_OK)
        write_text(cli_output_stream(run->output), &found, cli_sequence_offset(request));
    mpz_clear(found.period);
    bw_sequence_free(sequence);
    return cli_check(status, run->context);
}
