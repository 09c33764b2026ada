#include "command.h"

#include "base/text.h"

#include <getopt.h>
#include <string.h>

#include "output.h"

enum {
    FIRST_OPTION_CODE = 256
};

static bool has_option(OptionSet set, size_t name) {
    return set >> name & 1;
}

static Status read_option(Invocation *invocation, size_t name, const char *text, Error *error) {
    const Option *option = &options[name];
    if (invocation->typed[name])
        return error_set(error, STATUS_INVALID, "--%s is given twice", option->name);
    if (text && !*text)
        return error_set(error, STATUS_INVALID, "--%s is empty", option->name);
    invocation->typed[name] = text ? text : "";
    if (!text)
        invocation->values[name] = json_true();
    else if (option->parse && option->parse(text, &invocation->values[name], error))
        return error_prefix(error, "--%s", option->name);
    return STATUS_OK;
}

static Status read_options(Invocation *invocation, int count, char **arguments, Error *error) {
    struct option known[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        known[i] = (struct option){options[i].name, options[i].argument != NULL, NULL,
                                   FIRST_OPTION_CODE + i};
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;) {
        if (code == ':')
            return error_set(error, STATUS_INVALID, "%s needs a value", arguments[optind - 1]);
        if (code == '?' && optopt && optopt < FIRST_OPTION_CODE)
            return error_set(error, STATUS_INVALID,
                             "-%c is not an option; put -- before names that start with a dash",
                             optopt);
        if (code == '?')
            return error_set(error, STATUS_INVALID, "%s is not an option", arguments[optind - 1]);
        TRY(read_option(invocation, code == 'h' ? OPTION_HELP : code - FIRST_OPTION_CODE,
                        code == 'h' ? NULL : optarg, error));
    }
    invocation->operands = (const char *const *)arguments + optind;
    invocation->operand_count = count > optind ? count - optind : 0;
    return STATUS_OK;
}

static Status check_operands(const Invocation *invocation, Error *error) {
    const Command *command = invocation->command;
    size_t index = 0;
    for (const char *word = command->operands; *word; word += strspn(word, " "), index++) {
        int length = (int)strcspn(word, " ");
        if (index >= invocation->operand_count && *word != '[')
            return error_set(error, STATUS_INVALID, "%s needs %.*s", command->name, length, word);
        word += length;
    }
    if (invocation->operand_count > index && !strstr(command->operands, "..."))
        return error_set(error, STATUS_INVALID, "\"%s\" is more than %s takes",
                         invocation->operands[index], command->name);
    /* An unset shell variable must not widen what a command does. */
    for (size_t i = 0; i < invocation->operand_count; i++)
        if (!*invocation->operands[i])
            return error_set(error, STATUS_INVALID, "argument %zu of %s is empty", i + 1,
                             command->name);
    return STATUS_OK;
}

static const char *take_operand(Invocation *invocation) {
    if (!invocation->operand_count)
        return NULL;
    invocation->operand_count--;
    return *invocation->operands++;
}

static Status read_command(Invocation *invocation, Error *error) {
    const char *name = take_operand(invocation);
    if (text_equal(name, "help")) {
        invocation->typed[OPTION_HELP] = "";
        name = take_operand(invocation);
    }
    const Command *command = commands;
    while (command->name && !text_equal(command->name, name))
        command++;
    if (name && !command->name)
        return error_set(error, STATUS_INVALID, "\"%s\" is not a command", name);
    invocation->command = name ? command : NULL;
    if (invocation->typed[OPTION_HELP] || (!name && invocation->typed[OPTION_VERSION]))
        return STATUS_OK;
    if (!name)
        return error_set(error, STATUS_INVALID, "name a command");
    OptionSet taken = (command->options | COMMON_OPTIONS) & ~WITH(VERSION);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (invocation->typed[i] && !has_option(taken, i))
            return error_set(error, STATUS_INVALID, "%s does not take --%s", name, options[i].name);
    return check_operands(invocation, error);
}

Status invocation_parse(Invocation *invocation, int count, char **arguments, Error *error) {
    invocation->misused =
        read_options(invocation, count, arguments, error) || read_command(invocation, error);
    return invocation->misused ? STATUS_INVALID : STATUS_OK;
}

void invocation_clear(Invocation *invocation) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        json_decref(invocation->values[i]);
    if (invocation->client)
        client_free(invocation->client);
}

Status invocation_misuse(Invocation *invocation, Error *error, const char *message) {
    invocation->misused = true;
    return error_set(error, STATUS_INVALID, "%s", message);
}

json_t *invocation_members(const Invocation *invocation, OptionSet set) {
    json_t *members = json_object();
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (has_option(set, i) && invocation->values[i]) {
            AUTO_FREE char *key = option_api_name(options[i].name);
            json_object_set(members, key, invocation->values[i]);
        }
    return members;
}

double invocation_number(const Invocation *invocation, OptionName name, double otherwise) {
    return invocation->values[name] ? json_number_value(invocation->values[name]) : otherwise;
}

Status invocation_operand(Invocation *invocation, size_t index, ValueParser *parse, json_t **out,
                          Error *error) {
    Status status = parse(invocation->operands[index], out, error);
    invocation->misused |= status != STATUS_OK;
    return status;
}

Call invocation_call(const Invocation *invocation, const char *method, const char *route) {
    return (Call){.method = method, .route = route, .segments = invocation->operands};
}

static void print_options(const char *heading, OptionSet set) {
    if (!set)
        return;
    printf("\n%s\n", heading);
    Sheet sheet = {.columns = 2};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (has_option(set, i)) {
            sheet_add(&sheet, "  --%s %s", options[i].name, options[i].argument ?: "");
            sheet_add(&sheet, "%s", options[i].help);
        }
    sheet_print(&sheet);
}

void command_print_help(const Command *command) {
    if (command) {
        printf("Usage: toposctl %s %s\n\n%s.\n", command->name, command->operands,
               command->summary);
        print_options("Options:", command->options);
    } else {
        puts("Usage: toposctl COMMAND ...\n\nTeaches, asks and corrects a Topos "
             "server.\n\nCommands:");
        Sheet sheet = {.columns = 2};
        for (const Command *row = commands; row->name; row++) {
            sheet_add(&sheet, "  %s %s", row->name, row->operands);
            sheet_add(&sheet, "%s", row->summary);
        }
        sheet_print(&sheet);
    }
    print_options("Options of every command:", COMMON_OPTIONS);
    if (!command || strstr(command->operands, "SOURCE"))
        puts(
            "\nA SOURCE is a folder with a folder for each place, a manifest (a CSV file with the\n"
            "columns file and place), a picture, or a video.");
    if (!command)
        puts(
            "A token is read from TOPOS_TOKEN. `toposctl help COMMAND` lists a command's options.");
}
