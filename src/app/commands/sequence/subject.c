#include "app/commands/sequence/subject.h"

int64_t cli_sequence_offset(const bwi_request *request)
{
    if (mpz_fits_slong_p(request->offset))
        return mpz_get_si(request->offset);
    return mpz_sgn(request->offset) < 0 ? INT64_MIN : INT64_MAX;
}

bw_status cli_sequence_open(bw_sequence **sequence, const cli_run *run)
{
    const bwi_request *request = run->request;
    return bw_sequence_new(sequence, request->question, request->every, request->first,
                           cli_sequence_offset(request), run->context);
}

bw_status cli_recurrence_open(bw_recurrence **recurrence, const cli_run *run)
{
    bw_sequence *sequence = NULL;
    bw_status status = cli_sequence_open(&sequence, run);
    if (status == BW_OK)
        status = bw_recurrence_new(recurrence, sequence, run->context);
    bw_sequence_free(sequence);
    return status;
}
