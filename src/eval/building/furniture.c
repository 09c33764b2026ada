#include "eval/building/furniture.h"

const Furniture armchair = {
    .loose = 0.12,
    .parts = {{{-0.3, 0.3}, {0.05, 0.8}, {0.1, 0.44}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.3, 0.3}, {0, 0.22}, {0.1, 0.86}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.45, -0.3}, {0, 0.82}, {0, 0.6}, PATTERN_FABRIC, OWN_COLOUR},
              {{0.3, 0.45}, {0, 0.82}, {0, 0.6}, PATTERN_FABRIC, OWN_COLOUR}},
};

const Furniture bin = {
    .loose = 0.2,
    .parts = {{{-0.15, 0.15}, {0.05, 0.35}, {0, 0.4}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.17, 0.17}, {0.03, 0.37}, {0.4, 0.44}, PATTERN_PLAIN, 0x303236}},
};

const Furniture blinds = {
    .parts = {{{-0.92, 0.92}, {0.07, 0.09}, {1.15, 2.3}, PATTERN_SLATS, OWN_COLOUR}},
};

const Furniture bookcase = {
    .parts = {{{-0.6, 0.6}, {0, 0.3}, {0, 1.98}, PATTERN_BOOKS, 0xffffff},
              {{-0.63, -0.6}, {0, 0.33}, {0, 2}, PATTERN_WOOD, OWN_COLOUR},
              {{0.6, 0.63}, {0, 0.33}, {0, 2}, PATTERN_WOOD, OWN_COLOUR},
              {{-0.63, 0.63}, {0, 0.33}, {1.98, 2.02}, PATTERN_WOOD, OWN_COLOUR}},
};

const Furniture cabinet = {
    .clutter = 2,
    .parts = {{{-0.24, 0.24}, {0, 0.5}, {1.12, 1.14}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.225, 0.225}, {0, 0.48}, {0, 1.12}, PATTERN_DRAWERS, OWN_COLOUR}},
};

const Furniture cartons = {
    .loose = 0.25,
    .parts = {{{-0.4, 0.1}, {0.03, 0.43}, {0, 0.36}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.34, 0.06}, {0.06, 0.4}, {0.36, 0.66}, PATTERN_WOOD, OWN_COLOUR},
              {{0.14, 0.46}, {0.05, 0.45}, {0, 0.28}, PATTERN_WOOD, OWN_COLOUR}},
};

const Furniture chair = {
    .loose = 0.22,
    .parts = {{{-0.22, 0.22}, {0, 0.44}, {0.42, 0.48}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.21, 0.21}, {0.41, 0.46}, {0.58, 0.92}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.21, -0.18}, {0.01, 0.04}, {0, 0.42}, PATTERN_PLAIN, 0x44464a},
              {{-0.21, -0.18}, {0.42, 0.45}, {0, 0.58}, PATTERN_PLAIN, 0x44464a},
              {{0.18, 0.21}, {0.01, 0.04}, {0, 0.42}, PATTERN_PLAIN, 0x44464a},
              {{0.18, 0.21}, {0.42, 0.45}, {0, 0.58}, PATTERN_PLAIN, 0x44464a}},
};

const Furniture coats = {
    .loose = 0.1,
    .parts = {{{-0.5, 0.5}, {0, 0.05}, {1.7, 1.78}, PATTERN_WOOD, 0xc9a472},
              {{-0.44, -0.06}, {0, 0.16}, {0.75, 1.7}, PATTERN_PLEATS, OWN_COLOUR},
              {{0.04, 0.4}, {0, 0.14}, {0.95, 1.7}, PATTERN_PLEATS, 0x474b55}},
};

const Furniture counter = {
    .clutter = 6,
    .parts = {{{-1.52, 1.52}, {0, 0.62}, {0.87, 0.91}, PATTERN_LINOLEUM, 0x5c5e62},
              {{-1.5, 1.5}, {0, 0.58}, {0.1, 0.87}, PATTERN_DOORS, OWN_COLOUR},
              {{-1.5, 1.5}, {0, 0.52}, {0, 0.1}, PATTERN_PLAIN, 0x3a3a3c},
              {{-1.5, 1.5}, {0, 0.01}, {0.91, 1.45}, PATTERN_TILES, 0xdfe6e6},
              {{-1.5, 1.5}, {0, 0.34}, {1.45, 2.2}, PATTERN_DOORS, OWN_COLOUR},
              {{0.8, 1.3}, {0.05, 0.4}, {0.91, 1.2}, PATTERN_PLAIN, 0xd8d8d8},
              {{0.83, 1.16}, {0.4, 0.41}, {0.95, 1.16}, PATTERN_PLAIN, 0x26282c}},
};

const Furniture cupboard = {
    .parts = {{{-0.6, 0.6}, {0, 0.42}, {0.06, 1.9}, PATTERN_DOORS, OWN_COLOUR},
              {{-0.58, 0.58}, {0, 0.38}, {0, 0.06}, PATTERN_PLAIN, 0x3a3a3c}},
};

const Furniture curtains = {
    .parts = {{{-1.15, -0.05}, {0.13, 0.16}, {0.45, 2.4}, PATTERN_PLEATS, OWN_COLOUR},
              {{0.15, 1.15}, {0.13, 0.16}, {0.45, 2.4}, PATTERN_PLEATS, OWN_COLOUR}},
};

const Furniture desk = {
    .clutter = 5,
    .parts = {{{-0.8, 0.8}, {0, 0.75}, {0.71, 0.75}, PATTERN_WOOD, OWN_COLOUR},
              {{0.32, 0.77}, {0.05, 0.7}, {0.04, 0.68}, PATTERN_DRAWERS, 0xc4c6c8},
              {{-0.78, -0.74}, {0.04, 0.08}, {0, 0.71}, PATTERN_PLAIN, 0x44464a},
              {{-0.78, -0.74}, {0.67, 0.71}, {0, 0.71}, PATTERN_PLAIN, 0x44464a}},
};

const Furniture door = {
    .parts = {{{-0.45, 0.45}, {0, 0.04}, {0, 2.03}, PATTERN_WOOD, OWN_COLOUR},
              {{-0.53, 0.53}, {0, 0.025}, {0, 2.11}, PATTERN_PLAIN, 0xf4f4f0},
              {{0.26, 0.4}, {0.04, 0.08}, {1, 1.03}, PATTERN_PLAIN, 0x55585c},
              {{0.62, 0.82}, {0, 0.015}, {1.45, 1.58}, PATTERN_PLAIN, 0x4b5f80}},
};

const Furniture fridge = {
    .parts = {{{-0.3, 0.3}, {0, 0.62}, {0.04, 0.68}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.3, 0.3}, {0, 0.62}, {0.7, 1.82}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.29, 0.29}, {0, 0.58}, {0, 1.8}, PATTERN_PLAIN, 0x303236},
              {{0.2, 0.23}, {0.62, 0.66}, {0.85, 1.3}, PATTERN_PLAIN, 0x77797c}},
};

const Furniture lamp = {
    .parts = {{{-0.55, 0.55}, {-0.13, 0.13}, {2.54, 2.6}, PATTERN_LAMP, OWN_COLOUR}},
};

const Furniture monitor = {
    .loose = 0.1,
    .parts = {{{-0.28, 0.28}, {0.16, 0.2}, {0.87, 1.23}, PATTERN_PLAIN, 0x2a2c30},
              {{-0.255, 0.255}, {0.2, 0.205}, {0.9, 1.205}, PATTERN_WRITING, OWN_COLOUR},
              {{-0.04, 0.04}, {0.12, 0.16}, {0.75, 0.95}, PATTERN_PLAIN, 0x2a2c30},
              {{-0.22, 0.22}, {0.42, 0.57}, {0.75, 0.77}, PATTERN_TILES, 0x55585c}},
};

const Furniture noticeboard = {
    .parts = {{{-0.66, 0.66}, {0, 0.03}, {1, 1.9}, PATTERN_NOTICES, 0xffffff},
              {{-0.69, 0.69}, {0, 0.02}, {0.97, 1.93}, PATTERN_PLAIN, OWN_COLOUR}},
};

const Furniture painting = {
    .parts = {{{-0.3, 0.3}, {0, 0.03}, {1.2, 1.9}, PATTERN_PAINTING, 0xffffff},
              {{-0.37, 0.37}, {0, 0.025}, {1.13, 1.97}, PATTERN_PLAIN, 0xf4f4f0},
              {{-0.4, 0.4}, {0, 0.02}, {1.1, 2}, PATTERN_PLAIN, OWN_COLOUR}},
};

const Furniture person = {
    .loose = 0.2,
    .parts = {{{-0.2, 0.2}, {0, 0.22}, {0.85, 1.48}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.18, -0.02}, {0.03, 0.19}, {0, 0.85}, PATTERN_FABRIC, 0x39445c},
              {{0.02, 0.18}, {0.03, 0.19}, {0, 0.85}, PATTERN_FABRIC, 0x39445c},
              {{-0.3, -0.21}, {0.05, 0.17}, {0.82, 1.45}, PATTERN_FABRIC, OWN_COLOUR},
              {{0.21, 0.3}, {0.05, 0.17}, {0.82, 1.45}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.08, 0.08}, {0.03, 0.21}, {1.5, 1.72}, PATTERN_PLAIN, 0xc4967a},
              {{-0.09, 0.09}, {0.01, 0.18}, {1.62, 1.76}, PATTERN_FABRIC, 0x43322a}},
};

const Furniture plant = {
    .loose = 0.08,
    .parts = {{{-0.15, 0.15}, {0.12, 0.42}, {0, 0.34}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.02, 0.02}, {0.25, 0.29}, {0.34, 1.3}, PATTERN_WOOD, 0x6b5238},
              {{-0.27, 0.08}, {0.08, 0.4}, {0.6, 0.85}, PATTERN_LEAVES, 0x5c9a4a},
              {{-0.05, 0.3}, {0.18, 0.52}, {0.8, 1.08}, PATTERN_LEAVES, 0x6aa850},
              {{-0.22, 0.1}, {0.15, 0.45}, {1.04, 1.3}, PATTERN_LEAVES, 0x5c9a4a},
              {{-0.06, 0.16}, {0.16, 0.36}, {1.28, 1.48}, PATTERN_LEAVES, 0x78b45a}},
};

const Furniture printer = {
    .parts = {{{-0.34, 0.34}, {0.05, 0.65}, {0.04, 0.7}, PATTERN_DRAWERS, OWN_COLOUR},
              {{-0.3, 0.26}, {0.08, 0.58}, {0.7, 0.88}, PATTERN_PLAIN, 0x34363a},
              {{-0.35, 0.35}, {0.05, 0.66}, {0.88, 1.06}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.3, 0.3}, {0.08, 0.55}, {1.06, 1.13}, PATTERN_PLAIN, 0x6a6e76},
              {{0.05, 0.3}, {0.66, 0.72}, {0.94, 1.03}, PATTERN_PLAIN, 0x4f86b8},
              {{-0.62, -0.34}, {0.18, 0.52}, {0.68, 0.71}, PATTERN_PLAIN, 0xf4f4f0}},
};

const Furniture rug = {
    .loose = 0.05,
    .parts = {{{-1, 1}, {0, 1.5}, {0, 0.012}, PATTERN_FABRIC, OWN_COLOUR}},
};

const Furniture sofa = {
    .parts = {{{-0.8, 0.8}, {0.05, 0.8}, {0.1, 0.44}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.8, 0.8}, {0, 0.22}, {0.1, 0.86}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.95, -0.8}, {0, 0.82}, {0, 0.6}, PATTERN_FABRIC, OWN_COLOUR},
              {{0.8, 0.95}, {0, 0.82}, {0, 0.6}, PATTERN_FABRIC, OWN_COLOUR},
              {{-0.72, -0.34}, {0.22, 0.34}, {0.44, 0.76}, PATTERN_FABRIC, 0xe6d8b4}},
};

const Furniture table = {
    .loose = 0.06,
    .clutter = 4,
    .parts = {{{-0.7, 0.7}, {0, 0.75}, {0.7, 0.74}, PATTERN_WOOD, OWN_COLOUR},
              {{-0.66, -0.61}, {0.04, 0.09}, {0, 0.7}, PATTERN_WOOD, OWN_COLOUR},
              {{-0.66, -0.61}, {0.66, 0.71}, {0, 0.7}, PATTERN_WOOD, OWN_COLOUR},
              {{0.61, 0.66}, {0.04, 0.09}, {0, 0.7}, PATTERN_WOOD, OWN_COLOUR},
              {{0.61, 0.66}, {0.66, 0.71}, {0, 0.7}, PATTERN_WOOD, OWN_COLOUR}},
};

const Furniture whiteboard = {
    .parts = {{{-0.75, 0.75}, {0, 0.03}, {0.95, 2}, PATTERN_WRITING, 0xfafafa},
              {{-0.78, 0.78}, {0, 0.02}, {0.92, 2.03}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.78, 0.78}, {0, 0.08}, {0.9, 0.92}, PATTERN_PLAIN, OWN_COLOUR}},
};

const Furniture window = {
    .parts = {{{-0.9, 0.9}, {0, 0.02}, {0.9, 2.25}, PATTERN_VIEW, 0xffffff},
              {{-0.97, 0.97}, {0, 0.01}, {0.85, 2.32}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.33, -0.27}, {0, 0.05}, {0.9, 2.25}, PATTERN_PLAIN, OWN_COLOUR},
              {{0.27, 0.33}, {0, 0.05}, {0.9, 2.25}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.9, 0.9}, {0, 0.05}, {1.8, 1.85}, PATTERN_PLAIN, OWN_COLOUR},
              {{-1, 1}, {0, 0.12}, {0.84, 0.88}, PATTERN_PLAIN, OWN_COLOUR},
              {{-0.7, 0.7}, {0.03, 0.11}, {0.15, 0.7}, PATTERN_PLEATS, OWN_COLOUR}},
};
