/* The daemon's settings: defaults, then an INI file, then the command line. */
#pragma once

#include "http/server.h"

#include <stdio.h>

typedef struct {
    char listen[SETTING_TEXT_SIZE], data[SETTING_TEXT_SIZE];
    ServerConfig server;
    ServiceConfig service;
} Configuration;

void configuration_reset(Configuration *configuration);

/* Fails on a name that is no setting. */
Status configuration_set(Configuration *configuration, const char *name, const char *value,
                         Error *error);

/* Reads the text of the INI file at `path`, from whose folder relative paths count. Sections are
 * only headings. A failure names the line. */
Status configuration_read(Configuration *configuration, Bytes text, const char *path, Error *error);

/* Writes every setting as a line of an INI file. */
void configuration_print(const Configuration *configuration, FILE *out);

/* Writes every setting as an option, with its help and its default. */
void configuration_print_help(FILE *out);
