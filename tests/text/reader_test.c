#include "base/memory.h"
#include "tests/text/reading.h"
#include "text/value.h"

#define NBSP "\xc2\xa0"
#define ZWSP "\xe2\x80\x8b"
#define BOM "\xef\xbb\xbf"
#define ONE "7 7 10"
#define TWO "7 7 10|1 7 6"

/* A NULL note means that there must be none. */
static const struct {
    const char *command, *input, *rows, *note;
} READABLE[] = {
    /* Line ends, comments and fences. */
    {"knight", "7 7 10\r1 7 6\r", TWO, NULL},
    {"knight", "7 7 10\r\r\n\n \t\n,,\n\"\";\"\"\n1 7 6", TWO, NULL},
    {"knight", "7 7 10\x1a", ONE, NULL},
    {"knight", "7 7 10\r\n\x1a\x1a\r\n", ONE, NULL},
    {"knight", "7 7 123456789012345678\n7 7 12345678901234567890",
     "7 7 123456789012345678|7 7 12345678901234567890", NULL},
    {"knight", "# 1 2 3\n7 7 10#4\n// 5\n1 7 6 // 8\n", TWO, NULL},
    {"knight", "# output\n7 7 10\n# Input\n1 7 6\n", TWO, NULL},
    {"knight", "```text\n7 7 10\n```\n~~~\n1 7 6\n~~~\n", TWO, NULL},
    {"knight", "```7 7 10```\n-----\n`1 7 6`\n", TWO, NULL},
    /* Characters. */
    {"knight", BOM "7 7 10\n" BOM "1 7 6\n", TWO, NULL},
    {"knight", "（７，７）　１０\n【1、7、6】\n", TWO, NULL},
    {"knight", "７；７；１＊１０。\n“1” ‘7’ 「6」", TWO, NULL},
    {"knight", "−1 ０ 2×5", "-1 0 10", NULL},
    {"knight", "7" NBSP "7" NBSP "100\n7 7" NBSP "100", "7 7 100|7 7 100", NULL},
    {"knight", "7" ZWSP "7" ZWSP "10\n" ZWSP "1 " ZWSP "7 6" ZWSP, TWO, NULL},
    {"knight", "7 7 1" ZWSP "0", ONE, NULL},
    {"knight --encoding CP1252", "7\2407\24010", ONE, NULL},
    {"knight --encoding latin1", "R\xe9sum\xe9\n7 7 10", ONE, "title 'Résumé'"},
    {"knight --encoding GBK", BOM "７ ７ １０", ONE, NULL},
    {"walk --encoding CP1258", "0xab", "171", NULL},
    /* Separators and brackets. */
    {"knight", "7;7;10;\n,1,7,6\n", TWO, NULL},
    {"knight", "\"7\",\"7\",\"10\"\n'1' '7' '6'", TWO, NULL},
    {"knight", "[[7,7,10],\n {1, 7, 6}]", TWO, NULL},
    {"knight", "<7,7> 10\n((1,7),6)", TWO, NULL},
    {"knight", "(7,7,2*(2+3))\n((3-2)*1,7,(6))", TWO, NULL},
    {"pawn", "(6,6)(3,3)", "6 6 3 3", NULL},
    {"knight", "[[7,7,10],[1,7,6]] # (1,2,3) (4,5,6)", TWO, NULL},
    {"knight", "[{\"x\":7,\"y\":7,\"k\":10}, {\"k\":6,\"x\":1,\"y\":7}]", TWO, NULL},
    {"knight", "7 7 +10\n1 7 1e1-4", TWO, NULL},
    /* Spread queries and count lines. */
    {"knight", "7 7\n\n10", ONE, NULL},
    {"knight", "(7,\n7,\n10)", ONE, NULL},
    {"pawn", "6 6\n3 3", "6 6 3 3", NULL},
    {"knight --fields k,x,y", "10\n7 7", ONE, NULL},
    {"knight --fields k,x,y", "2\n10 7 7\n6 1 7", TWO, NULL},
    {"knight", "1\n7 7 10", ONE, NULL},
    {"knight", "2,,\n7,7,10\n1,7,6", TWO, NULL},
    {"knight", "2\nCase 1: 7 7 10\nCase #2: 1 7 6", TWO, NULL},
    {"knight", "2\n# test 1\n7 7 10\n# test 2\n1 7 6", TWO, NULL},
    {"paths", "3\n4", "3 4", NULL},
    {"walk", "2\n5\n6", "2|5|6", "count"},
    /* Titles and headers. */
    {"knight", "Knight moves data\n马的跳法 2024\n\n7 7 10", ONE, "line 2: skipped the title"},
    {"knight", "Exported: 2024-12-25\nsep=;\n2\n7;7;10\n1;7;6", TWO, "title"},
    {"knight", "Note: k = 10 is hard\n7\n7\n10", ONE, "title"},
    {"knight", "Walks of k moves to x, y\n7 7 10", ONE, "title"},
    {"knight", "Walks to x y in k steps\n7\n7\n10", ONE, "title"},
    {"knight", "Knight moves to x y\n7 7 10", ONE, "title"},
    {"knight", "x,y,n\n7,7,10", ONE, "title"},
    {"knight", "Queries for week 3,,\n7,7,10", ONE, "title"},
    {"knight", "Week 3 queries\n7 7 10", ONE, "title"},
    {"knight", "Time limit 1s, memory 128MB\n7 7 10", ONE, "title"},
    {"paths", "Paths to the corner\n3 4", "3 4", "title"},
    {"walk", "My lengths\nInput\nsteps\n5", "5", "title"},
    /* --strict. */
    {"knight --strict", "# Input\n7 7 10\n\n# Output\n,,\n1 7 6 // 4", TWO, NULL},
    {"knight --strict", "k,x,y,count\n10,7,7,515813", ONE, "header"},
    {"knight --strict --fields k,x,y", "steps x y\n10 7 7\nx=1 y=7 k=6", TWO, "header"},
    {"walk --strict", "2\n5\n6", "2|5|6", NULL},
    {"knight", "K;\"Y\";x\n6;7;1", "1 7 6", "header"},
    {"knight", "Steps (k),Target X,Target Y\n6,1,7", "1 7 6", "header"},
    {"knight", "步数 横坐标 纵坐标\n6 1 7", "1 7 6", "header"},
    {"knight --fields y,x,k", "k x y\n6 1 7", "1 7 6", "header"},
    {"knight", "2\nk x y\n10 7 7\n6 1 7", TWO, "header"},
    {"knight", "x,y,k\n7,7,10\nk,y,x\n6,7,1", TWO, "header"},
    {"knight", "name,k,x,y,count\n\"a, #1\",10,7,7,515813\n,6,1,7,\n,,,,", TWO, "columns"},
    {"knight", ",x,y,k\n0,7,7,10\n1,1,7,6", TWO, "header"},
    {"knight", "id x y k\nA 7 7 10\n2 1 7 6", TWO, "header"},
    {"knight", "| k | x | y |\n|---|--:|---|\n| 6 | 1 | 7 |", "1 7 6", "header"},
    {"pawn", "horse_y,horse_x,m,n\n4,0,6,8", "8 6 0 4", "header"},
    {"pawn", "x y n m\n0 4 8 6", "8 6 0 4", "header"},
    {"pawn", "hx hy x y\n0 4 8 6", "8 6 0 4", "header"},
    /* Named numbers. */
    {"knight", "K=10 x=7 Y=7\ny = 7, k = 6, x = 1", TWO, NULL},
    {"knight", "k：１０，x＝7，y＝7", ONE, NULL},
    {"knight", "k=10\nx=7\ny=7\n\nx=1\ny=7\nk=6", TWO, NULL},
    {"knight", "2\n(7, 7) k=10\nk=6 1 7", TWO, NULL},
    {"knight", "{\"x\":\"7\",\"y\":\"7\",\"k\":\"10\",\"count\":\"515813\"}", ONE, NULL},
    {"knight", "[\n {\n  \"k\": 10,\n  \"x\": 7,\n  \"y\": 7\n }\n]", ONE, NULL},
    {"knight --row-column", "7 7 10\n7 1 6\nx=1 y=7 k=6", TWO "|1 7 6", NULL},
    {"pawn", "n=8,m=6,x=0,y=4", "8 6 0 4", NULL},
    /* Pasted pages. */
    {"knight", "样例输入：7 7 10\n样例输出：515813", ONE, "line 2: skipped the pasted output"},
    {"knight", "输入：7 7 10 输出：515813\n输入：1 7 6 输出：317", TWO, "output"},
    {"knight", "示例1\n输入\n复制\n7,7,10\n返回值\n复制\n515813\n示例2\n输入\n1,7,6", TWO,
     "output"},
    {"knight", "输入输出样例\n输入 #1复制\n7 7 10\n输出 #1复制\n515813\n说明/提示\n1 2 3", ONE,
     "output"},
    {"knight", "### 输入 #1\n```\n7 7 10\n```\n### 输出 #1\n```\n515813\n```\n### 输入 #2\n1 7 6",
     TWO, "output"},
    {"knight", "Sample Input 1 Copy\n7\n7\n10\nSample Output 1\n515813\nSample Input 2\n1\n7\n6",
     TWO, "output"},
    {"knight", "【样例 1 输入】\n7 7\n10\n**Input:** 1 7 6", TWO, NULL},
    {"knight", "Input\n1\n7 7 10\nOutput\nCase 1: 515813\nInput\n1\n1 7 6", TWO, "output"},
    {"knight", "Sample Input 1 7 7 10\nInput 1 7 6", TWO, NULL},
    {"knight", "Sample Input 1\n7 7 10\nOutput for Sample Input 1\n515813", ONE, "output"},
    {"knight", "Input\nThree numbers.\nOutput\nOne number.\nExamples\nInput\n7 7 10", ONE, "title"},
    {"knight", "Example 1:\nInput: x = 7, y = 7, k = 10\nOutput: 515813\nExplanation: 1 2 3", ONE,
     "output"},
    {"knight", "7 7 10\nOutput: 515813\n1 7 6\nOutput: 317", TWO, "output"},
    {"knight", "SAMPLE INPUT (file a.in):\n7 7 10\n【输出样例】a.out\n515813", ONE, "output"},
    {"knight", "# sample\n7 7 10\n# expected\n1 7 6", TWO, "output"},
    {"knight", "Test data\n7 7 10", ONE, NULL},
    /* Spreadsheets and thousands. */
    {"knight", "7.0 7.00 1.00E+01", ONE, NULL},
    {"walk", "1.20E+18\n1.234e+5\n1.234E5\n1.23E+02\n1.230E+03\n0x123E+5",
     "1200000000000000000|123400|123400|123|1230|4675", NULL},
    {"knight", "x,y,k,count\n7,7,10,5.158E+05", ONE, "header"},
    {"knight", "7 7 1,000\n7, 7, 12,345.00\n7;7;1,234,567", "7 7 1000|7 7 12345|7 7 1234567", NULL},
    {"knight", "7,7,\"1,234\"\n(7,7) 1,000", "7 7 1234|7 7 1000", NULL},
    {"knight", "7 7 1'000\n7 7 1.000.000\n7 7 1" NBSP "000", "7 7 1000|7 7 1000000|7 7 1000", NULL},
    {"knight", "100,200,300\n(100,200) 300\n007,007,010", "100 200 300|100 200 300|" ONE, NULL},
    {"pawn", "100,100 3,3\n1,000 2,000 3 3", "100 100 3 3|1000 2000 3 3", NULL},
    {"knight", "7\n7\n1,000,000", "7 7 1000000", NULL},
    {"knight", "7\n7\n100,200,300", "7 7 100200300", NULL},
    /* Large numbers and ranges. */
    {"knight", "1e30 -1e30 2^64",
     "1000000000000000000000000000000 -1000000000000000000000000000000 18446744073709551616", NULL},
    {"knight --mod 7", "7 7 10^10^18-1\n7 7 4..9..2", "7 7 10^1000000000000000000-1|7 7 4+3", NULL},
};

START_TEST(reads_rightly)
{
    const reading_rules rules = rules_of(READABLE[_i].command);
    reading result = read_queries(&rules, bwi_span_of(READABLE[_i].input));
    assert_ok(result.status);
    ck_assert_str_eq(text_of(&result.rows), READABLE[_i].rows);
    if (READABLE[_i].note == NULL)
        ck_assert_str_eq(text_of(&result.notes), "");
    else
        assert_contains(text_of(&result.notes), READABLE[_i].note);
    reading_clear(&result);
}
END_TEST

/* `rows` are those given before the failure. */
static const struct {
    const char *command, *input, *rows, *place, *cause;
} REFUSED[] = {
    {"knight", "", "", "line 1, column 1", "no query"},
    {"knight", "x,y,k\n# none\n", "", "line 2,", "no query"},
    {"knight", "7 7 ten", "", "line 1, column 5", "'ten' is not a number"},
    {"knight", "７　７　1.5", "", "line 1, column 5", "not an integer"},
    {"knight", "7 7 10\r\n\r\n7 7 -4", ONE, "line 3, column 5", "negative"},
    {"knight", "7 7 10\rten 7 10\r1 7 6", ONE, "line 2, column 1", "'ten'"},
    {"knight", "7 7 10\nNote: more\n1 7 6", ONE, "line 2, column 1", "'Note'"},
    {"knight", "7 7 10\n7 7\n10", ONE, "line 2, column 4", "has 2"},
    {"knight", "7 7 10 1 7 6", "", "line 1, column 8", "has 6"},
    {"knight", "7 7 @k.txt", "", "line 1, column 5", "only in arguments"},
    {"knight", "7 7 2*@k", "", "line 1, column 5", "unexpected '@'"},
    {"knight", "7 7 1\x1b[0m", "", "line 1, column 6", "'\\x1b'"},
    {"knight", "7 7 1\xff", "", "line 1, column 6", "--encoding"},
    {"knight", "7 7 10\n# caf\xe9\n1 7 6", ONE, "line 2, column 6", "not UTF-8"},
    {"knight", "7\2407\24010", "", "line 1, column 2", "--encoding"},
    {"knight --encoding GBK", "7 7 1\xa3", "", "line 1, column 6", "not GBK"},
    {"knight", "7 7 10²", "", "line 1, column 5", "'²'"},
    {"knight", "7 7 10\x1a\n1 7 6", ONE, "line 2,", "Ctrl-Z"},
    {"knight", "7 1<<10", "", "line 1,", "has 2"},
    {"knight", "7 7 10//3", "", "line 1, column 5", "'/'"},
    {"knight", "7 7 (2+3*2", "", "line 1, column 5", "bracket"},
    {"knight", "1) 7 7", "", "line 1, column 2", "bracket"},
    {"knight", "1. 7 7", "", "line 1, column 1", "'.'"},
    {"knight", "7:7:10", "", "line 1, column 1", "names no field"},
    {"knight", "0..8 7 10", "", "line 1, column 1", "not a range"},
    {"verify knight --dir .", "7 7 1..2", "", "line 1, column 5", "not a range"},
    {"paths", "0..2 0..3", "", "line 1,", "advance together"},
    {"pawn --one-based", "0 1 3 3", "", "line 1, column 1", "at least 1"},
    /* Spread queries and count lines. */
    {"knight", "2\n3 3", "", "line 2,", "--fields"},
    {"pawn", "1\n7 7 10", "", "line 2,", "--fields"},
    {"knight", "7 7\n7 7 10", "", "line 1,", "line 2 makes too many"},
    {"knight", "7\n7\n10\n1\n7\n6", "", "line 1,", "line 4 makes too many"},
    {"knight", "7\n7", "", "line 1,", "only 2"},
    {"knight", "7\n7\n-1", "", "line 3, column 1", "negative"},
    {"knight", "3\n7 7 10\n1 7 6", TWO, "line 1,", "only 2 follow"},
    {"knight", "1\n7 7 10\n1 7 6", ONE, "line 3,", "count of 1"},
    {"knight", "0\n7 7 10", "", "line 2,", "count of 0"},
    {"knight", "-1\n7 7 10", "", "line 1,", "neither"},
    {"knight", "7 7 10\n1\n1 7 6", ONE, "line 2,", "has 1"},
    /* What must not pass for a title. */
    {"knight", "2024 contest\n7 7 10", "", "line 1, column 6", "'contest'"},
    {"knight", "$7 7 10\n1 7 6", "", "line 1, column 1", "'$7'"},
    {"knight",
     "\xff"
     "7 7 10\n1 7 6",
     "", "line 1, column 1", "--encoding"},
    {"knight", "#N/A,7,10\n1,7,6", "", "line 1, column 1", "'#N/A'"},
    {"knight", "NaN 7 10\n1 7 6", "", "line 1, column 1", "'NaN'"},
    {"knight", "seven,7,10\n1,7,6", "", "line 1, column 1", "'seven'"},
    {"knight", "x y k\nseven 7 10\n1 7 6", "", "line 2, column 1", "'seven'"},
    {"paths", "n,m\n,1\n4,3", "", "line 2,", "has 1"},
    {"knight", "O 0 2\n1 2 1", "", "line 1, column 1", "'O'"},
    {"knight", "O O 2\n1 2 1", "", "line 1, column 1", "'O'"},
    {"knight", "7 7 10\nOutput\n515813\n0 O 2\n1 7 6", ONE, "line 4,", "pasted output"},
    {"knight", "O 1O 2\n1 2 1", "", "line 1, column 1", "'O'"},
    {"knight", "Week 3 of 2024\n1 2 1", "", "line 1, column 1", "put # before it"},
    {"pawn", "l 6 3 3\n6 6 3 3", "", "line 1, column 1", "'l'"},
    {"paths", "$1 $2\n1 2", "", "line 1, column 1", "'$1'"},
    {"paths", "#REF!,#REF!\n1,2", "", "line 1, column 1", "'#REF!'"},
    {"paths", "O,2\n1,2", "", "line 1, column 1", "'O'"},
    {"walk", "ten\n5", "", "line 1, column 1", "'ten'"},
    {"walk", "k=O\nk=5", "", "line 1, column 3", "'O'"},
    {"walk", "k 4\n5", "", "line 2,", "2 columns"},
    {"walk", "4\nk\n5", "4", "line 2, column 1", "'k'"},
    {"paths", "m q n\n4 | 3", "", "line 2,", "3 columns"},
    {"knight", "k\n5\n6\n7", "", "line 1, column 1", "'k'"},
    {"paths", "q n\n4 3", "", "line 1,", "header"},
    {"knight", "kqx,y\n10,7,7", "", "line 1,", "header"},
    {"knight", "q,x,y,note\n10,7,7,", "", "line 1,", "header"},
    {"knight", "7 7 10\nOutput\n515813\nImput\n1\n7\n6", ONE, "line 7,", "pasted output"},
    {"knight", "knight 7 7 10\n1 7 6", "", "line 1,", "title or a query"},
    {"knight", "first: x=7 y=7 k=10\n1 7 6", "", "line 1,", "title or a query"},
    {"knight", "Sample Input 1 7 7", "", "line 1,", "has 2"},
    {"knight", "7 7 10\nOutput\n515813\nMore\n1 7 6", ONE, "line 5,", "pasted output"},
    /* --strict. */
    {"knight --strict", "My queries\n7 7 10", "", "line 1, column 1", "'My'"},
    {"knight --strict", "Input\n7 7 10", "", "line 1, column 1", "'Input'"},
    {"knight --strict", "7 7 10\n---\n1 7 6", ONE, "line 2, column 1", "'---'"},
    {"knight --strict", "7 7 10 Output: 515813", "", "line 1, column 8", "'Output'"},
    {"knight --strict", "1\n7 7 10", "", "line 1, column 1", "no line is a count"},
    {"knight --strict", "Walks of k to x y\n7 7 10", "", "line 2,", "6 columns"},
    {"knight --strict --fields x,y,k", "k,x,y\n10,7,7", "", "line 1,", "--fields"},
    {"knight --strict --fields x,y,k", "id,y,x,k\n1,7,7,10", "", "line 1,", "--fields"},
    /* A spreadsheet's rounding. */
    {"knight", "7,7,1.23457E+18", "", "line 1, column 5", "rounded"},
    {"knight", "7\n7\n1.23000E+18", "", "line 3, column 1", "rounded"},
    {"knight", "id,x,y,k\n1,7,7,\"1.23E+03\"", "", "line 2, column 8", "rounded"},
    {"walk", "k=2*1.23457E+18+1", "", "line 1, column 3", "'1.23457E+18' looks rounded"},
    {"paths", "1,23457E+18", "", "line 1, column 3", "rounded"},
    /* Names. */
    {"knight", "n,x,y\n10,7,7", "", "line 1,", "header"},
    {"knight", "x x k\n7 7 10", "", "line 1,", "header"},
    {"knight", "order k x y\n10 7 7", "", "line 2,", "4 columns"},
    {"knight", "id,x,y,k\n7,7,10", "", "line 2,", "column of k"},
    {"knight", ",x,y,k\n0,7,7,", "", "line 2, column 7", "column of k"},
    {"knight", "id,x,y,k\n1,7,7,1,000", "", "line 2, column 9", "more columns"},
    {"knight", "x=7 y=7 x=1", "", "line 1, column 9", "twice"},
    {"knight", "x=7 y=7\nx=1 y=7 k=6", "", "line 1,", "no k"},
    {"knight", "x=7 y=7 k=10 mod=7", "", "line 1, column 14", "'mod' names no field"},
    {"knight", "x=7 y= k=10", "", "line 1, column 5", "no value"},
    /* Commas and points that could be read in two ways. */
    {"knight", "7 1,000", "", "line 1,", "thousands"},
    {"knight", "7 7,100", "", "line 1,", "thousands"},
    {"knight", "1,000,000", "", "line 1,", "thousands"},
    {"knight", "7,7,1,000", "", "line 1, column 7", "thousands"},
    {"knight", "3,3 100,200", "", "line 1, column 5", "thousands"},
    {"knight", "7,7\n100,200", "", "line 1,", "thousands"},
    {"knight", "100,200\n300,400\n500,600", "", "line 2,", "thousands"},
    {"knight", "100,200,300,400\n7,7,10", "", "line 1,", "thousands"},
    {"paths", "1\n100,200,300", "", "line 2,", "thousands"},
    {"pawn", "1,000 2,000 3", "", "line 1,", "thousands"},
    {"knight", "7 7 1 000", "", "line 1, column 7", "thousands"},
    {"knight", "3" NBSP "248,662" NBSP "5\n7", "", "line 1, column 1", "thousands"},
    {"paths", "528" NBSP "014\n3 4", "", "line 1, column 1", "thousands"},
    {"knight", "7 7 10,00", "", "line 1, column 8", "has 4"},
    {"knight", "7 7 1.000", "", "line 1, column 5", "decimals or thousands"},
};

START_TEST(refuses_with_place_and_cause)
{
    const reading_rules rules = rules_of(REFUSED[_i].command);
    reading result = read_queries(&rules, bwi_span_of(REFUSED[_i].input));
    assert_status(result.status, BW_INVALID);
    ck_assert_str_eq(text_of(&result.rows), REFUSED[_i].rows);
    assert_contains(bw_context_message(test_context), REFUSED[_i].place);
    assert_contains(bw_context_message(test_context), REFUSED[_i].cause);
    reading_clear(&result);
}
END_TEST

static const char *const ENCODINGS[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "GB18030"};

START_TEST(reads_a_declared_encoding)
{
    static const char *const inputs[] = {"7 7 10", BOM "7 7 10\r\n\x1a", "７　７　１０\n",
                                         "上一题的样例数据\n样例输入：\n７、７、１０\n输出：\n5\n"};
    const char *encoding = writable_encoding(ENCODINGS[_i]);
    reading_rules rules = rules_of("knight");
    for (size_t i = 0; i < BWI_LENGTH(inputs); i++) {
        const bool is_marked = i == 1 && strstr(encoding, "UTF") != NULL;
        bwi_string encoded = {0};
        append_encoded(&encoded, bwi_span_of(inputs[i]), encoding);
        rules.options.encoding = is_marked ? NULL : encoding;
        reading result = read_queries(&rules, bwi_string_span(&encoded));
        assert_ok(result.status);
        ck_assert_str_eq(text_of(&result.rows), ONE);
        reading_clear(&result);
        bwi_string_clear(&encoded);
    }
}
END_TEST

START_TEST(guesses_no_encoding)
{
    const reading_rules rules = rules_of("knight");
    bwi_string encoded = {0};
    append_encoded(&encoded, bwi_span_of("7，7，10\n"), writable_encoding(ENCODINGS[_i]));
    reading result = read_queries(&rules, bwi_string_span(&encoded));
    assert_status(result.status, BW_INVALID);
    assert_contains(bw_context_message(test_context), "--encoding");
    reading_clear(&result);
    bwi_string_clear(&encoded);
}
END_TEST

START_TEST(refuses_broken_wide_text)
{
    /* Half a last digit, a lone surrogate, and a zero byte in narrow text. */
    const bwi_span inputs[] = {BYTES("\xff\xfe\x37\0 \0\x37\0 \0\x31\0\x30"),
                               BYTES("\xff\xfe\x37\0 \0\x37\0 \0\x31\0\0\xd8\x30\0"),
                               BYTES("7 7 1\0"
                                     "0\n")};
    const reading_rules rules = rules_of("knight");
    reading result = read_queries(&rules, inputs[_i]);
    assert_status(result.status, BW_INVALID);
    ck_assert_str_eq(text_of(&result.rows), "");
    assert_contains(bw_context_message(test_context), "line 1, column");
    reading_clear(&result);
}
END_TEST

static bw_status read_repeated(const char *head, const char *part, size_t times, size_t *length)
{
    const reading_rules rules = rules_of("knight");
    bwi_string input = {0};
    append_text(&input, head);
    for (size_t i = 0; i < times; i++)
        append_text(&input, part);
    reading result = read_queries(&rules, bwi_string_span(&input));
    *length = result.rows.length;
    bwi_string_clear(&input);
    reading_clear(&result);
    return result.status;
}

START_TEST(reads_a_long_number_and_stops_at_limits)
{
    char spaces[4097];
    size_t length = 0;
    memset(spaces, ' ', sizeof spaces - 1);
    spaces[sizeof spaces - 1] = '\0';
    assert_ok(read_repeated("7 7 ", "1234567890", 20000, &length));
    ck_assert_uint_eq(length, 200004);
    assert_status(read_repeated("7 7 10", spaces, BWI_MAX_LINE_BYTES / 4096, &length), BW_LIMIT);
    assert_status(read_repeated("", "1 ", BWI_MAX_LINE_TOKENS + 1, &length), BW_INVALID);
    assert_status(read_repeated("", "words\n", BWI_MAX_TITLE_LINES + 1, &length), BW_INVALID);
    assert_contains(bw_context_message(test_context), "are text");
}
END_TEST

/* ASCII is copied and the rest is converted, so a character may straddle a word or a read. */
START_TEST(a_wide_digit_is_read_wherever_it_falls)
{
    const reading_rules rules = rules_of("knight");
    bwi_string input = {0};
    for (int i = 0; i < BWI_SOURCE_CHUNK - 20 + _i; i++)
        append_text(&input, " ");
    append_text(&input, "7 7 1０\n1 2 3\n4 5 6\xff\n");
    reading result = read_queries(&rules, bwi_string_span(&input));
    ck_assert_str_eq(text_of(&result.rows), "7 7 10|1 2 3");
    assert_status(result.status, BW_INVALID);
    assert_contains(bw_context_message(test_context), "line 3, column 6: these bytes are not");
    bwi_string_clear(&input);
    reading_clear(&result);
}
END_TEST

TEST_SUITE(reader)
{
    tcase_add_loop_test(tests, reads_rightly, 0, BWI_LENGTH(READABLE));
    tcase_add_loop_test(tests, refuses_with_place_and_cause, 0, BWI_LENGTH(REFUSED));
    tcase_add_loop_test(tests, reads_a_declared_encoding, 0, BWI_LENGTH(ENCODINGS));
    tcase_add_loop_test(tests, guesses_no_encoding, 0, BWI_LENGTH(ENCODINGS));
    tcase_add_loop_test(tests, refuses_broken_wide_text, 0, 3);
    tcase_add_loop_test(tests, a_wide_digit_is_read_wherever_it_falls, 0, 24);
    tcase_add_test(tests, reads_a_long_number_and_stops_at_limits);
}
