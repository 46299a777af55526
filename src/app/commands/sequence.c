/* The commands that study a sequence. */
#include "app/commands/command.h"
#include "text/study/study.h"

static bw_status print_study(const cli_run *run)
{
    BWI_TRY_LOCAL(bwi_study, study, run->request, run->context);
    BWI_TRY(bwi_study_complete(&study, run->context));
    bwi_write_study(run->output->stream, &study, run->request->format);
    return BW_OK;
}

int cli_study(const cli_run *run)
{
    return cli_check(print_study(run), run->context);
}
