#include "base/memory.h"
#include "tests/text/reading.h"

/* The counts are the two problems' samples, OEIS A001850, A005789 and A120399, and PARI/GP's. A
 * failure's text is part of its message. */
static const struct {
    const char *command;
    bw_status status;
    const char *text;
} COMMANDS[] = {
    {"knight 7 7 10", BW_OK, "515813"},
    {" boardwalk\tpawn 6 6 3 3\n", BW_OK, "6"},
    {"knight 7 7 10^10^18 --mod=1e9+7", BW_OK, "359984428"},
    {"paths 0..4 0..4 --moves \"1,0 0,1\" --moves='1,1'", BW_OK, "1\n3\n13\n63\n321"},
    {"walk shortest --board chess --to h8", BW_OK, "6 108"},
    {"paths 1..2 1..2 1..2 --within 'z <= y <= x'", BW_OK, "1\n5"},
    {"walk 4 --board Z --moves '1 -1' --to 0", BW_OK, "6"},
    {"paths --board N^3", BW_INVALID, "3 numbers (x y z)"},
    {"knight 7 7 11 --valuation 2", BW_OK, "inf"},
    {"term -1..2 --signature -1/2 --initial 2 --offset -1", BW_OK, "2\n-1\n1/2\n-1/4"},
    {"paths --to 1..2,1..2 --decimal 1", BW_OK, "14.0"},
    {"paths 1 1 --blocks /dev/null --strict --encoding GBK", BW_OK, "2"},
    {"paths --map /dev/zero", BW_INVALID, "--encoding"},
    {"knight 7 7 1e18", BW_LIMIT, "--mod"},
    {"knight 7 7 0..1e18 --mod 7", BW_LIMIT, "the answer's text"},
    {"", BW_INVALID, "a command is missing"},
    {"knight", BW_INVALID, "3 numbers"},
    {"knight 7 7 'ten", BW_INVALID, "quote"},
    {"knight 7 7 10 --output f", BW_INVALID, "--output needs the program"},
    {"knight 7 7 10 --format json", BW_INVALID, "--format needs the program"},
    {"knight --help", BW_INVALID, "--help needs the program"},
    {"paths --map -", BW_INVALID, "standard input"},
    {"stress pawn -- true", BW_INVALID, "stress needs the program"},
};

START_TEST(gives_the_answer_or_the_cause)
{
    char *text = NULL;
    assert_status(bw_evaluate(&text, COMMANDS[_i].command), COMMANDS[_i].status);
    if (COMMANDS[_i].status == BW_OK)
        ck_assert_str_eq(text, COMMANDS[_i].text);
    else
        assert_contains(text, COMMANDS[_i].text);
    bw_text_free(text);
}
END_TEST

TEST_SUITE(evaluate)
{
    tcase_add_loop_test(tests, gives_the_answer_or_the_cause, 0, BWI_LENGTH(COMMANDS));
}
