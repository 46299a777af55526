#include "base/memory.h"
#include "board/question.h"
#include "tests/text/reading.h"

#define WANTED "..#|#.."

static const char *const READABLE[][2] = {
    {"..#\n#..\n", WANTED},
    {"\xef\xbb\xbf\r\n..*\r\nx..\r\n\r\n\x1a", WANTED},
    {"0,0,1\r\r\n1,0,0\r\r\n", WANTED},
    {"+---+\n|..#|\n|#..|\n+---+", WANTED},
    {"My big maze,,,\n,,,\n,0,0,1\n,1,0,0", WANTED},
    {"\t0\t0\t1\t\t\n\t1,\t0,\t0", WANTED},
    {"2 3\n\n..#\n#..", WANTED},
    {"[\n\t[0,\n\t\t0, 1],\n\n\t[1, 0, 0]\n]", WANTED},
    {"001\r100", WANTED},
    {"0.X\n1.0", WANTED},
    {". . #\n#\t.\t. ", WANTED},
    {",,\n0,0,1,\n1,0,0,\n,,", WANTED},
    {"\"0\";\"0\";\"1\"\n\"1\";\"0\";\"0\"", WANTED},
    {"0.0,0.0,1.0\n1.0,0.0,0.0", WANTED},
    {"．．＃\n＃．．", WANTED},
    {"2 3\n..#\n#..", WANTED},
    {"3,2\n0,0,1\n1,0,0", WANTED},
    {"Map 1\n0.00E+00;0E+00;1.00E+00\n1;0;0", WANTED},
    {"2x3\n..#\n#..", WANTED},
    {"2\n..#\n#..", WANTED},
    {"2\n3\n..#\n#..", WANTED},
    {"[[0,0,1],[1,0,0]]", WANTED},
    {"[\n [\n  0,\n  0,\n  1\n ],\n [\n  1,\n  0,\n  0\n ]\n]", WANTED},
    {"[[0 0 1]\n [1 0 0]]", WANTED},
    {"[\"..#\", \"#..\"]", WANTED},
    {"[\n\"001\",\n\"100\"\n]", WANTED},
    {"[[\".\",\".\",\"#\"],[\"#\",\".\",\".\"]]", WANTED},
    {"['.','.','#']\n['#','.','.']", WANTED},
    {"{\"map\": [[0,0,1],[1,0,0]]}", WANTED},
    {"{\n \"map\": [\n  \"..#\",\n  \"#..\"\n ]\n}", WANTED},
    {"输入：grid = [[0,0,1],[1,0,0]]\n输出：2", WANTED},
    {"My maze\n地图\n```\n..#\n#..\n```", WANTED},
    {"Sample Input 1\n2 3\n..#\n#..\nSample Output 1\n1", WANTED},
    {"###\n#.#", "###|#.#"},
    {"[\".\",\"#\"]", ".|#"},
    {"[0,1]", ".#"},
    {"Sample\n......", "......"},
    {"##\r\n##\r\n\x1a", "##|##"},
    {"\n[[1, 1], [1, 1]]\n\n", "##|##"},
    {"10\n\n", "#."},
    /* A first line of ones and zeros. */
    {"1 1\n0", "."},
    {"1 1\n0 0", "##|.."},
    {"10\n00", "#.|.."},
    {"1", "#"},
    {"1\n.", "."},
    {"1 10\n0 0 0 0 0 0 0 0 0 1", ".........#"},
    {"101\n000", "#.#|..."},
};

START_TEST(reads_rightly)
{
    const reading_rules rules = rules_of("paths");
    reading result = read_map(&rules, bwi_span_of(READABLE[_i][0]));
    assert_ok(result.status);
    ck_assert_str_eq(text_of(&result.rows), READABLE[_i][1]);
    reading_clear(&result);
}
END_TEST

static const char *const REFUSED[][2] = {
    {"", "line 1, column 1: the map has no rows"},
    {"...\n..\n...", "line 2, column 3: this row has 2 cells"},
    {"S..#\n....", "line 1, column 1: 'S'"},
    {"S0E0\n0000", "line 1, column 1:"},
    {"...\n.o.", "line 2, column 2: 'o'"},
    {"NaN,0,0\n0,0,0", "line 1, column 1: this line has as many cells"},
    {"start 0 0\n0 0 0", "line 1, column 1: this line has as many cells"},
    {"map: 0 0 0\n0 0 0", "line 1, column 1: this line has as many cells"},
    {"map = 000\n000", "line 1, column 1: this line has as many cells"},
    {"Start,,1\n0,0,0", "line 1, column 1: this line has as many cells"},
    {"Start,0,\n0,0,0", "line 1, column 1: this line has as many cells"},
    {"[\"...\",\"   \",\"...\"]", "line 1, column 8: an empty cell"},
    {"[\"#  \",\"#  \"]", "line 1, column 3: an empty cell"},
    {"[[\".\",\"\"],[\"\",\".\"]]", "line 1, column 7: an empty cell"},
    {"[[0,0],[],[0,0]]", "line 1, column 9: an empty cell or row"},
    {"S.A.B\n.....", "line 1, column 1: this line has as many cells"},
    {"Maze\nMy own\n....", "line 1, column 1: this line has as many cells"},
    {"...\n\n...", "line 2, column 1: a blank line or a rule"},
    {"....\n----\n....", "line 2, column 1: a blank line or a rule"},
    {"0,0\n,\n0,0", "line 2, column 1: a blank line or a rule"},
    {"10\n\n00", "line 2, column 1: a blank line or a rule"},
    {"0\t\t1\n1\t\t0", "line 1, column 4: an empty cell"},
    {"|0||1|\n|1||0|", "line 1, column 5: an empty cell"},
    {",,\n,x,\n,,", "the map has no free cell"},
    {"x;\nx;", "the map has no free cell"},
    {" #\n #", "the map has no free cell"},
    {"--\n##", "line 1, column 1: the map has no free cell"},
    {",1,", "the map has no free cell"},
    {"# my map\n...", "line 1, column 3: 'm'"},
    {"...\n... # free", "line 2, column 5:"},
    {"3 3\n...\n...", "line 1, column 1: this line does not fit the 2 rows of 3"},
    {"1 1\n..", "line 1, column 1: this line does not fit"},
    {"1\n0", "line 1, column 1: this line may be the map's size"},
    {"0 2\n0 0", "line 1, column 3: '2'"},
    {"0 10 0\n0 0 0 0", "line 1, column 3: part every cell"},
    {"0,,1\n1,,0", "line 1, column 4: an empty cell"},
    {"#,,\n,#,", "line 2, column 1: this row starts in another column"},
    {"[[0,0],[0,1]", "line 1, column 1: the map ends before"},
    {"[[0,0],[0]]", "line 1, column 10: this row has 1 cell"},
    {"..\n..\nOutput\n2\nInput\n..", "line 5, column 1: a second input"},
};

START_TEST(refuses_with_place_and_cause)
{
    const reading_rules rules = rules_of("paths");
    assert_status(read_map(&rules, bwi_span_of(REFUSED[_i][0])).status, BW_INVALID);
    assert_contains(bw_context_message(test_context), REFUSED[_i][1]);
}
END_TEST

START_TEST(under_strict_every_line_is_a_row)
{
    static const char *const others[] = {"My maze\n..", "1 2\n..",     "Input\n..",
                                         "---\n..",     "```text\n..", "..\nOutput\n1"};
    const reading_rules rules = rules_of("paths --strict");
    for (size_t i = 0; i < BWI_LENGTH(others); i++)
        assert_status(read_map(&rules, bwi_span_of(others[i])).status, BW_INVALID);
    reading result = read_map(&rules, bwi_span_of("\n1\n0\n\n"));
    ck_assert_str_eq(text_of(&result.rows), "#|.");
    reading_clear(&result);
}
END_TEST

static bw_question *question_of(bwi_span text)
{
    bwi_request request;
    put_on_standard_input(text);
    if (parse_line(&request, "walk 1 --map -", NULL) != BW_OK)
        ck_abort_msg("%s\n%s", text.start, bw_context_message(test_context));
    bw_question *question = request.question;
    request.question = NULL;
    bwi_request_clear(&request);
    return question;
}

START_TEST(equal_rows_share_their_runs)
{
    bw_question *question = question_of(bwi_span_of("###.#\n###.#\n###.#\n.....\n#####"));
    ck_assert_uint_eq(question->blocked.count, 3);
    bw_question_free(question);
}
END_TEST

START_TEST(a_random_map_blocks_its_own_squares)
{
    for (int round = 0; round < test_rounds(300); round++) {
        const int64_t width = random_between(2, 70), height = random_between(1, 6);
        const char *const *cells =
            (const char *const[][2]){{".", "#"}, {"0", "1"}, {"0 ", "1 "}}[round % 3];
        bool blocked[6][70] = {{false}}, has_free_cell = false;
        bwi_string text = {0};
        for (int64_t y = 0; y < height; y++) {
            const bool repeats = y > 0 && random_between(0, 1) == 1;
            for (int64_t x = 0; x < width; x++) {
                blocked[y][x] = repeats ? blocked[y - 1][x] : random_between(0, 2) == 0;
                append_text(&text, cells[blocked[y][x]]);
                has_free_cell = has_free_cell || !blocked[y][x];
            }
            /* Blanks at the edge of a map with no free cell are refused. */
            if (!has_free_cell && bwi_span_ends_with(bwi_string_span(&text), " "))
                text.length--;
            append_text(&text, "\n");
        }
        bw_question *question = question_of(bwi_string_span(&text));
        bool agrees = bwi_question_prepare(question, BW_WALKS, test_context) == BW_OK &&
                      question->board.x_max == width - 1 && question->board.y_max == height - 1;
        for (int64_t i = 0; agrees && i < width * height; i++)
            agrees = bwi_question_is_blocked(question, i % width, i / width) ==
                     blocked[i / width][i % width];
        if (!agrees)
            ck_abort_msg("misread:\n%s", text_of(&text));
        bw_question_free(question);
        bwi_string_clear(&text);
    }
}
END_TEST

TEST_SUITE(map)
{
    tcase_add_loop_test(tests, reads_rightly, 0, BWI_LENGTH(READABLE));
    tcase_add_loop_test(tests, refuses_with_place_and_cause, 0, BWI_LENGTH(REFUSED));
    tcase_add_test(tests, under_strict_every_line_is_a_row);
    tcase_add_test(tests, equal_rows_share_their_runs);
    tcase_add_test(tests, a_random_map_blocks_its_own_squares);
}
