/* The input as a time, as a name, and as the value of each setting. What is read can be written,
 * and then reads the same. */
#include "fuzz.h"

#include "base/text.h"
#include "service/environment.h"

static void read_as_time(const char *text) {
    Time time, again;
    Error error;
    char written[TIME_TEXT_SIZE];
    if (!time_parse(text, &time, &error) &&
        (time_parse(time_format(time, written), &again, &error) || again != time))
        abort();
}

static void read_as_name(const char *text) {
    AUTO_FREE char *shown = text_trim(text);
    AUTO_FREE char *key = text_fold(text);
    AUTO_FREE char *key_of_shown = text_fold(shown);
    if (!text_equal(key, key_of_shown))
        abort();
}

static void read_as_settings(const char *text, const Setting *table, void *settings) {
    Error error;
    for (const Setting *row = table; row->name; row++) {
        if (setting_parse(row, settings, text, &error))
            continue;
        AUTO_FREE char *written = setting_format(row, settings);
        if (setting_parse(row, settings, written, &error))
            abort();
        AUTO_FREE char *again = setting_format(row, settings);
        if (!text_equal(written, again))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = text_format("%.*s", (int)size, (const char *)data);
    read_as_time(text);
    read_as_name(text);
    read_as_settings(text, learn_settings, &(LearnSettings){0});
    read_as_settings(text, option_settings, &(Options){0});
    return 0;
}
