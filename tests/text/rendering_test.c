/* Known queries and maps, written out in random ways, fed to the reader in random pieces, and
 * spoilt. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/text/reading.h"

typedef struct {
    bwi_fields fields;
    bool may_mislead; /* commas or spaces inside its numbers could be taken to part them */
    bool is_wide, groups_thousands;
    const char *separator, *line_end;
    size_t order[BWI_MAX_FIELDS];
    bwi_string text, rows;
} rendering;

static void put_digits(rendering *out, const char *digits)
{
    for (; *digits != '\0'; digits++) {
        const char wide[] = {'\xef', '\xbc', (char)(0x90 + *digits - '0'), '\0'};
        const char narrow[] = {*digits, '\0'};
        append_text(&out->text, out->is_wide && bwi_is_digit(*digits) ? wide : narrow);
    }
}

static void put_number(rendering *out, int64_t number)
{
    static const char *const formats[] = {"%" PRId64,         "%" PRId64,           "0%" PRId64,
                                          "%" PRId64 ".0",    "+%" PRId64,          "0x%" PRIx64,
                                          "%" PRId64 "0E-01", "(%" PRId64 "+1)*1-1"};
    char digits[64];
    if (out->groups_thousands && number >= 1000)
        snprintf(digits, sizeof digits, "%" PRId64 ",%03" PRId64, number / 1000, number % 1000);
    else
        snprintf(digits, sizeof digits, one_in(3) ? PICK(formats) : formats[0], number);
    put_digits(out, digits);
}

static void end_line(rendering *out)
{
    static const char *const fillers[] = {"", " ", "# 1 2 3", ",,", "```"};
    append_text(&out->text, one_in(8) ? " # 4" : "");
    append_text(&out->text, out->line_end);
    if (one_in(6)) {
        append_text(&out->text, PICK(fillers));
        append_text(&out->text, out->line_end);
    }
}

static void put_line(rendering *out, const char *text)
{
    append_text(&out->text, text);
    end_line(out);
}

static void put_query(rendering *out, bool is_named, bool is_spread)
{
    static const char *const brackets[][2] = {
        {"", ""}, {"", ""}, {"(", ")"}, {"[", "],"}, {"（", "）"}};
    static const int64_t largest[] = {9, 999, 999999};
    const char *const *around = PICK(brackets);
    bwi_row row;
    bwi_row_init(&row);
    out->may_mislead = out->may_mislead || (is_spread && out->groups_thousands);
    append_text(&out->text, around[0]);
    for (size_t i = 0; i < out->fields.count; i++) {
        const size_t field = out->order[i];
        bwi_value_set_word(&row.values[field], random_between(0, PICK(largest)));
        append_text(&out->text, i == 0 ? "" : is_spread ? out->line_end : out->separator);
        append_text(&out->text, is_named ? out->fields.names[field] : "");
        append_text(&out->text, !is_named ? "" : one_in(2) ? "=" : " ： ");
        put_number(out, row.values[field].word);
    }
    put_line(out, around[1]);
    append_row(&out->rows, &row, &out->fields);
    bwi_row_clear(&row);
}

static void shuffle_order(rendering *out)
{
    for (size_t i = 1; i < out->fields.count; i++) {
        const size_t other = (size_t)random_between(0, (int64_t)i), field = out->order[i];
        out->order[i] = out->order[other];
        out->order[other] = field;
    }
}

static int64_t put_sample(rendering *out, bool is_named, bool has_header)
{
    const int64_t queries = random_between(1, 3);
    const bool has_count = one_in(3) && out->fields.count > 1;
    if (has_count) {
        put_number(out, queries);
        end_line(out);
    }
    for (size_t i = 0; has_header && i < out->fields.count; i++) {
        append_text(&out->text, out->fields.names[out->order[i]]);
        append_text(&out->text, i + 1 < out->fields.count ? out->separator : out->line_end);
    }
    /* 123,456 on a line of its own is a whole query of two numbers. */
    const bool may_spread =
        queries == 1 && !has_count && !(out->groups_thousands && out->fields.count == 2);
    for (int64_t i = 0; i < queries; i++)
        put_query(out, is_named, may_spread && one_in(2));
    return queries;
}

static void render(rendering *out)
{
    static const bwi_command problems[] = {BWI_COMMAND_KNIGHT, BWI_COMMAND_PAWN, BWI_COMMAND_PATHS,
                                           BWI_COMMAND_WALK, BWI_COMMAND_NONE};
    static const char *const separators[] = {" ",  " ",  "\t", ",",        ", ", ";",
                                             "、", "，", "　", "\xc2\xa0", " | "};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const char *const inputs[] = {"样例输入：", "输入样例#1： 复制", "示例1",
                                         "Sample Input 2"};
    static const char *const outputs[] = {"样例输出：", "输出样例#1： 复制", "Sample Output 2"};
    bwi_fields_init(&out->fields, PICK(problems), 2);
    memcpy(out->order, out->fields.order, sizeof out->order);
    out->separator = PICK(separators);
    out->line_end = PICK(line_ends);
    out->is_wide = one_in(4);
    out->groups_thousands = one_in(4);
    out->may_mislead = strstr(",，\xc2\xa0", out->separator) != NULL;
    const bool is_named = one_in(4), has_header = !is_named && one_in(3), is_page = one_in(3);
    if (is_named || has_header)
        shuffle_order(out);
    append_text(&out->text, one_in(4) ? "\xef\xbb\xbf" : "");
    if (one_in(4))
        put_line(out, out->fields.count == 1 || one_in(2) ? "Test data, final round" : "过河卒");
    for (int64_t i = is_page ? random_between(1, 3) : 1; i > 0; i--) {
        put_line(out, is_page ? PICK(inputs) : "");
        int64_t answers = put_sample(out, is_named, has_header);
        put_line(out, is_page ? PICK(outputs) : "");
        while (answers-- > 0)
            put_line(out, is_page ? "515813" : "");
    }
    append_text(&out->text, one_in(6) ? "\x1a" : "");
}

/* Writes the next piece into the pipe whenever the reader is about to wait. */
typedef struct {
    int ends[2];
    bwi_span rest;
    size_t piece; /* 0 for random sizes */
} feeder;

static bool feed(void *data)
{
    feeder *in = data;
    const size_t left = bwi_span_length(in->rest);
    const size_t piece = in->piece > 0 ? in->piece : (size_t)random_between(1, 24);
    if (left == 0) {
        close(in->ends[1]);
        return true;
    }
    in->rest.start += write(in->ends[1], in->rest.start, piece < left ? piece : left);
    return true;
}

static bwi_reader *open_fed(feeder *in, const reading_rules *rules)
{
    bwi_reader *reader = NULL;
    if (pipe(in->ends) != 0 || dup2(in->ends[0], STDIN_FILENO) < 0 ||
        bwi_reader_open(&reader, NULL, &rules->fields, &rules->options, test_context) != BW_OK)
        ck_abort_msg("no pipe");
    bwi_reader_on_wait(reader, feed, in);
    return reader;
}

static void check_reading(const reading *result, const rendering *out, const char *encoding)
{
    const char *got = text_of(&result->rows), *wanted = text_of(&out->rows);
    const bool is_prefix = strncmp(got, wanted, result->rows.length) == 0 &&
                           (result->rows.length == 0 || strchr("|", wanted[result->rows.length]));
    if (result->status == BW_OK ? strcmp(got, wanted) != 0 : !(out->may_mislead && is_prefix))
        ck_abort_msg("in %s\n%s\nis %s, but was read as %s (%s)", encoding, text_of(&out->text),
                     wanted, got, result->status == BW_OK ? "" : bw_context_message(test_context));
}

START_TEST(a_rendering_reads_back_or_is_refused)
{
    static const char *const encodings[] = {"UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"};
    random_restart(_i);
    for (int round = 0; round < test_rounds(500); round++) {
        rendering out = {0};
        bwi_string bytes = {0};
        const char *encoding = writable_encoding(PICK(encodings));
        render(&out);
        append_encoded(&bytes, bwi_string_span(&out.text), encoding);
        const bool is_marked = bwi_span_starts_with(bwi_string_span(&out.text), "\xef\xbb\xbf") &&
                               strstr(encoding, "UTF") != NULL;
        const reading_rules rules = {out.fields, {.encoding = is_marked ? NULL : encoding}};
        reading whole = read_queries(&rules, bwi_string_span(&bytes)), fed = {0};
        check_reading(&whole, &out, encoding);
        if (whole.status == BW_OK) {
            feeder in = {.rest = bwi_string_span(&bytes)};
            out.may_mislead = false;
            read_all(&fed, open_fed(&in, &rules), &out.fields);
            close(in.ends[0]);
            check_reading(&fed, &out, encoding);
        }
        reading_clear(&whole);
        reading_clear(&fed);
        bwi_string_clear(&bytes);
        bwi_string_clear(&out.text);
        bwi_string_clear(&out.rows);
    }
}
END_TEST

static bool is_in_cell(char c)
{
    return (signed char)c > 0 && !bwi_is_one_of(c, " \t\r\n,;|()[]=\"");
}

/* Puts a letter that no number or map uses in place of one character, or of the whole cell around
 * it. Not in place of a line end, which would move a line of data into a comment. */
static void spoil(bwi_string *spoilt, bwi_span text, bool is_map)
{
    static const char *const letters[] = {"O", "l", "I", "S", "z", "q", "o", "é", "马"};
    bwi_span place = {NULL, NULL};
    while (place.start == NULL || bwi_is_one_of(*place.start, "\r\n") ||
           (*place.start & 0xc0) == 0x80)
        place.start = text.start + random_between(0, (int64_t)bwi_span_length(text) - 1);
    bwi_span rest = {place.start, text.end};
    bwi_span_take_character(&rest);
    const bool is_cell = !is_map && one_in(2) && is_in_cell(*place.start);
    while (is_cell && place.start > text.start && is_in_cell(place.start[-1]))
        place.start--;
    while (is_cell && rest.start < rest.end && is_in_cell(*rest.start))
        rest.start++;
    bwi_string_append(spoilt, (bwi_span){text.start, place.start});
    append_text(spoilt, PICK(letters));
    bwi_string_append(spoilt, rest);
}

static void check_spoilt(reading (*read)(const reading_rules *, bwi_span), const rendering *out)
{
    const reading_rules rules = {.fields = out->fields};
    reading sound = read(&rules, bwi_string_span(&out->text));
    if (!out->may_mislead && strcmp(text_of(&sound.rows), text_of(&out->rows)) != 0)
        ck_abort_msg("\n%s\nis not read: %s", text_of(&out->text), test_context->message);
    for (int i = 0; sound.status == BW_OK && i < 20; i++) {
        bwi_string spoilt = {0};
        spoil(&spoilt, bwi_string_span(&out->text), read == read_map);
        reading result = read(&rules, bwi_string_span(&spoilt));
        if (result.status != BW_INVALID && strcmp(text_of(&result.rows), text_of(&out->rows)) != 0)
            ck_abort_msg("\n%s\nwas %s, and is now read as %s", text_of(&spoilt),
                         text_of(&out->rows), text_of(&result.rows));
        reading_clear(&result);
        bwi_string_clear(&spoilt);
    }
    reading_clear(&sound);
}

static void render_map(rendering *out)
{
    static const char *const cells[][2] = {{".", "#"}, {"0", "1"}, {".", "x"}, {"0", "*"}};
    static const char *const separators[] = {"", "", " ", ",", "\t", ";"};
    static const char *const openings[] = {"", "", "\n", "A maze that I drew for the class\n",
                                           "Sample Input 1\n"};
    const char *const *cell = PICK(cells);
    const char *separator = PICK(separators);
    const int64_t width = random_between(2, 7), height = random_between(2, 4);
    const bool is_array = *separator == ',' && one_in(2);
    char size[48];
    snprintf(size, sizeof size, "%" PRId64 " %" PRId64 "\n", height, width);
    append_text(&out->text, PICK(openings));
    append_text(&out->text, one_in(3) ? size : "");
    for (int64_t y = 0; y < height; y++) {
        append_text(&out->text, !is_array ? "" : y == 0 ? "[[" : " [");
        append_text(&out->rows, y > 0 ? "|" : "");
        for (int64_t x = 0; x < width; x++) {
            const bool is_blocked = x + y != 1 && one_in(3);
            append_text(&out->text, x > 0 ? separator : "");
            append_text(&out->text, cell[is_blocked]);
            append_text(&out->rows, is_blocked ? "#" : ".");
        }
        append_text(&out->text, !is_array ? "\n" : y + 1 < height ? "],\n" : "]]\n");
    }
}

START_TEST(a_spoilt_input_reads_the_same_or_is_refused)
{
    random_restart(_i);
    for (int round = 0; round < test_rounds(500); round++) {
        rendering out = {0};
        (_i == 0 ? render_map : render)(&out);
        check_spoilt(_i == 0 ? read_map : read_queries, &out);
        bwi_string_clear(&out.text);
        bwi_string_clear(&out.rows);
    }
}
END_TEST

START_TEST(a_query_comes_as_soon_as_its_line_ends)
{
    static const char *const inputs[] = {"7 7 10\n1 7 6\n", "7 7 10\r1 7 6\r",
                                         "2\n7 7 10\n1 7 6\n"};
    const reading_rules rules = rules_of("knight");
    feeder in = {.rest = bwi_span_of(inputs[_i]), .piece = 1};
    bwi_reader *reader = open_fed(&in, &rules);
    const bwi_row *row = NULL;
    assert_ok(bwi_reader_next(&row, reader, test_context));
    ck_assert_uint_eq(bwi_span_length(in.rest), strlen("1 7 6\n"));
    ck_assert_uint_eq(row->line, _i == 2 ? 2 : 1);
    bwi_reader_close(&reader);
    close(in.ends[0]);
    close(in.ends[1]);
}
END_TEST

static bool give_up(void *data)
{
    (void)data;
    return false;
}

START_TEST(waiting_can_be_cancelled)
{
    const reading_rules rules = rules_of("knight");
    feeder in = {0};
    reading result = {0};
    bwi_reader *reader = open_fed(&in, &rules);
    bwi_reader_on_wait(reader, give_up, NULL);
    read_all(&result, reader, &rules.fields);
    assert_status(result.status, BW_CANCELLED);
    close(in.ends[0]);
    close(in.ends[1]);
}
END_TEST

TEST_SUITE(rendering)
{
    tcase_add_loop_test(tests, a_rendering_reads_back_or_is_refused, 0, 4);
    tcase_add_loop_test(tests, a_spoilt_input_reads_the_same_or_is_refused, 0, 4);
    tcase_add_loop_test(tests, a_query_comes_as_soon_as_its_line_ends, 0, 3);
    tcase_add_test(tests, waiting_can_be_cancelled);
}
