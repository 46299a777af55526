#include "base/memory.h"
#include "tests/text/reading.h"
#include "text/message.h"

static const struct {
    bwi_medium medium;
    const char *text, *escaped;
} ESCAPES[] = {
    {BWI_FOR_TERMINAL, "马 a\\b \"c\"", "马 a\\b \"c\""},
    {BWI_FOR_TERMINAL, "\x1b[2J\r\n\x7f\xc2\x9b", "\\x1b[2J\\r\\n\\x7f\\u009b"},
    {BWI_FOR_TERMINAL, "x\xe2\x80\xaey\xe2\x80\xacz", "x\\u202ey\\u202cz"},
    {BWI_FOR_TERMINAL, "\xc0\xaf\xed\xa0\x80\xe9", "\\xc0\\xaf\\xed\\xa0\\x80\\xe9"},
    {BWI_FOR_TERMINAL, "马马马马马abcdefghijklmnopqrstuvwxyz", "马马马马马abcd...stuvwxyz"},
    {BWI_FOR_JSON, "", "\"\""},
    {BWI_FOR_JSON, "\"\\\n\x01\xff", "\"\\\"\\\\\\n\\u0001\\\\xff\""},
    {BWI_FOR_JSON, "\xf3\xa0\x80\x81", "\"\\udb40\\udc01\""},
    {BWI_FOR_XML, "<a b=\"'\">&\x01", "&lt;a b=&quot;&apos;&quot;&gt;&amp;\\x01"},
};

START_TEST(stays_text)
{
    bwi_string out = {0};
    const char *text = ESCAPES[_i].text;
    bwi_escape(&out, ESCAPES[_i].medium, text, strlen(text), 20);
    ck_assert_str_eq(text_of(&out), ESCAPES[_i].escaped);
    bwi_string_clear(&out);
}
END_TEST

START_TEST(any_bytes_are_shown_as_printable_utf8)
{
    for (int round = 0; round < test_rounds(1000); round++) {
        char bytes[200];
        const size_t length = (size_t)random_between(1, sizeof bytes);
        for (size_t i = 0; i < length; i++)
            bytes[i] = (char)random_word();
        const bwi_shown shown = bwi_show((bwi_span){bytes, bytes + length});
        bwi_string wide = {0};
        append_encoded(&wide, bwi_span_of(shown.text), "UTF-32LE");
        for (size_t i = 0; i < wide.length; i += 4)
            if (memcmp(wide.text + i + 1, "\0\0", 3) == 0 && (wide.text[i] & 0x60) == 0)
                ck_abort_msg("a control character is shown in round %d", round);
        bwi_string_clear(&wide);
    }
}
END_TEST

TEST_SUITE(escape)
{
    tcase_add_loop_test(tests, stays_text, 0, BWI_LENGTH(ESCAPES));
    tcase_add_test(tests, any_bytes_are_shown_as_printable_utf8);
}
