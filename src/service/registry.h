/* The service's environments by name, and the files behind them. */
#pragma once

#include "service/internal.h"

/* Loads every environment in the data folder. */
Status registry_load(Service *service, Error *error);

/* Every environment, loaded or not, in order of name. */
typedef struct {
    Environment **items;
    size_t count;
} Roll;

#define AUTO_ROLL __attribute__((cleanup(roll_release))) Roll

Roll registry_roll(Service *service);
void roll_release(Roll *roll);

/* Tries again to load one that could not be. */
void registry_reload(Service *service, const Environment *environment);

typedef Status StoreFiller(void *context, Database *store, Error *error);

/* Has `fill` make a new store aside, and then puts it in place in one step. If the name is taken
 * that is a conflict, unless `replace` is set. Release `*out`. */
Status registry_install(Service *service, const char *name, bool replace, StoreFiller *fill,
                        void *context, Environment **out, Error *error);
