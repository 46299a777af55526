#include "app/io/json.h"

#include "text/message.h"

void cli_json_key(bwi_string *json, const char *key)
{
    const char last = json->length == 0 ? '\n' : json->text[json->length - 1];
    if (last != '{' && last != '[')
        bwi_string_add_bytes(json, last == '\n' ? "{" : ",", 1);
    if (key == NULL)
        return;
    bwi_string_add(json, "\"");
    bwi_string_add(json, key);
    bwi_string_add(json, "\":");
}

void cli_json_raw(bwi_string *json, const char *key, const char *text)
{
    cli_json_key(json, key);
    bwi_string_add(json, text);
}

void cli_json_string(bwi_string *json, const char *key, const char *text)
{
    cli_json_key(json, key);
    bwi_escape(json, BWI_FOR_JSON, text, strlen(text), SIZE_MAX);
}

void cli_json_excerpt(bwi_string *json, const char *key, const bwi_string *text, size_t most)
{
    cli_json_key(json, key);
    bwi_escape(json, BWI_FOR_JSON, text->text, text->length, most);
}

void cli_json_integer(bwi_string *json, const char *key, const mpz_t value)
{
    cli_json_raw(json, key, "\"");
    bwi_string_add_mpz(json, value, 10);
    cli_json_close(json, '"');
}

void cli_json_number(bwi_string *json, const char *key, int64_t value)
{
    cli_json_key(json, key);
    bwi_string_printf(json, "%" PRId64, value);
}

void cli_json_print(FILE *stream, bwi_string *json)
{
    bwi_string_add(json, "}\n");
    (void)fwrite(json->text, 1, json->length, stream);
    bwi_string_clear(json);
}
