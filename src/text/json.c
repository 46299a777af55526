#include "text/json.h"

#include "text/message.h"

void bwi_json_key(bwi_string *json, const char *key)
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

void bwi_json_raw(bwi_string *json, const char *key, const char *text)
{
    bwi_json_key(json, key);
    bwi_string_add(json, text);
}

void bwi_json_string(bwi_string *json, const char *key, const char *text)
{
    bwi_json_key(json, key);
    bwi_escape(json, BWI_FOR_JSON, text, strlen(text), SIZE_MAX);
}

void bwi_json_excerpt(bwi_string *json, const char *key, const bwi_string *text, size_t most)
{
    bwi_json_key(json, key);
    bwi_escape(json, BWI_FOR_JSON, text->text, text->length, most);
}

void bwi_json_integer(bwi_string *json, const char *key, const mpz_t value)
{
    bwi_json_raw(json, key, "\"");
    bwi_string_add_mpz(json, value, 10);
    bwi_json_close(json, '"');
}

void bwi_json_number(bwi_string *json, const char *key, int64_t value)
{
    bwi_json_key(json, key);
    bwi_string_add_word(json, value);
}

void bwi_json_print(FILE *stream, bwi_string *json)
{
    bwi_string_add(json, "}\n");
    (void)fwrite(json->text, 1, json->length, stream);
    bwi_string_clear(json);
}
