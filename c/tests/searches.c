// The best tile, the player, tables and cancelling: searches [ENDGAMES]. With a folder, the endgame tables are built too.

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>
#include <time.h>

#include "expect.h"

static const uint8_t BOARD[] = {1, 0, 1, 2, 0, 0, 0, 3, 4, 0, 0, 0, 5, 0, 2, 0};
static const uint8_t OVER[] = {1, 2, 2, 1};

static uint8_t crowded[400];

static void best_tiles(void) {
    SliderollPlay play;
    OK(slideroll_best_play(GRID(BOARD, 4, 4), 5, NO_LIMITS, 1, &play));
    EXPECT(play.tile == 64 && play.upper_bound == 64 && !play.stopped && play.length == 5);
    EXPECT(!memcmp(play.moves, (uint8_t[]){LEFT, LEFT, UP, UP, UP}, 5));
    OK(slideroll_best_tile(GRID(BOARD, 4, 4), 4, (SliderollLimits){INFINITY, 0, 1}, 2, &play));
    EXPECT(play.tile == 32 && play.length == 0);

    for (int by_time = 0; by_time < 2; by_time++) {
        OK(slideroll_best_tile(GRID(crowded, 20, 20), 25, (SliderollLimits){by_time * 1e-9, !by_time, 0}, 1, &play));
        EXPECT(play.stopped && play.tile < play.upper_bound);
    }

    REFUSED(slideroll_best_tile(GRID(BOARD, 4, 4), 256, NO_LIMITS, 1, &play), INVALID_ARGUMENT, "256");
    REFUSED(slideroll_best_tile(GRID(BOARD, 4, 4), 5, (SliderollLimits){NAN, 0, 0}, 1, &play), INVALID_ARGUMENT, "seconds");
    REFUSED(slideroll_best_tile(GRID(BOARD, 0, 4), 5, NO_LIMITS, 1, &play), INVALID_ARGUMENT, "0");
    REFUSED(slideroll_best_play((SliderollGrid){BOARD, 16, 4, 5}, 5, NO_LIMITS, 1, &play), WRONG_LENGTH, "20, not 16");
    REFUSED(slideroll_best_play((SliderollGrid){BOARD, SIZE_MAX, SIZE_MAX, 2}, 5, NO_LIMITS, 1, &play), WRONG_LENGTH, "cells");
    REFUSES_NULL(slideroll_best_play(GRID(NULL, 4, 4), 5, NO_LIMITS, 1, &play));
    REFUSES_NULL(slideroll_best_play(GRID(BOARD, 4, 4), 5, NO_LIMITS, 1, NULL));
    REFUSES_NULL(slideroll_best_tile(GRID(BOARD, 4, 4), 5, NO_LIMITS, 1, NULL));
}

static SliderollHint hint_for(SliderollGrid board, uint64_t effort, SliderollOdds odds, SliderollLimits limits) {
    SliderollPlayer *player;
    SliderollHint hint;
    OK(slideroll_player_new(effort, odds, limits, &player));
    OK(slideroll_player_hint(player, board, &hint));
    slideroll_player_free(player);
    return hint;
}

static void hints(void) {
    const uint8_t cells[] = {1, 2, 3, 2, 3, 4, 0, 0, 1};
    SliderollHint hint = hint_for(GRID(cells, 3, 3), 999, USUAL_ODDS, NO_LIMITS);
    EXPECT(isnan(hint.values[UP]) && isnan(hint.values[RIGHT]) && !hint.from_table && !hint.stopped && hint.nodes);
    EXPECT(hint.direction == (hint.values[LEFT] >= hint.values[DOWN] ? LEFT : DOWN));
    EXPECT(hint.values[LEFT] == hint_for(GRID(cells, 3, 3), 999, (SliderollOdds){{0, 9, 1}}, NO_LIMITS).values[LEFT]);
    EXPECT(hint.values[LEFT] != hint_for(GRID(cells, 3, 3), 999, (SliderollOdds){{0, 1, 9}}, NO_LIMITS).values[LEFT]);
    EXPECT(hint_for(GRID(OVER, 2, 2), 0, USUAL_ODDS, NO_LIMITS).direction == -1);
    EXPECT(hint_for(GRID(BOARD, 4, 4), UINT64_MAX, USUAL_ODDS, (SliderollLimits){0, 100, 1 << 20}).stopped);

    SliderollPlayer *player;
    SliderollEndgames *endgames;
    REFUSED(slideroll_player_new(0, (SliderollOdds){{0, -1}}, NO_LIMITS, &player), INVALID_ARGUMENT, "odds");
    REFUSED(slideroll_player_new(0, USUAL_ODDS, (SliderollLimits){-1, 0, 0}, &player), INVALID_ARGUMENT, "seconds");
    REFUSES_NULL(slideroll_player_new(0, USUAL_ODDS, NO_LIMITS, NULL));
    REFUSES_NULL(slideroll_player_hint(player, GRID(OVER, 2, 2), &hint));
    slideroll_player_free(player);
    OK(slideroll_player_new(0, USUAL_ODDS, NO_LIMITS, &player));
    REFUSES_NULL(slideroll_player_hint(player, GRID(OVER, 2, 2), NULL));
    REFUSED(slideroll_player_hint(player, GRID(((uint8_t[]){64, 0}), 1, 2), &hint), INVALID_ARGUMENT, "64");
    REFUSED(slideroll_endgames_open("no-such-folder", false, 0, &endgames), FILE, "no-such-folder");
    REFUSED(slideroll_endgames_open("/dev/null/folder", true, 0, &endgames), FILE, "/dev/null");
    REFUSES_NULL(slideroll_endgames_open(NULL, false, 0, &endgames));
    REFUSES_NULL(slideroll_endgames_open(".", false, 0, NULL));
    REFUSES_NULL(slideroll_player_use_endgames(player, endgames));
    REFUSES_NULL(slideroll_player_use_endgames(NULL, endgames));
    slideroll_endgames_free(endgames);
    slideroll_player_free(player);
}

static void hints_from_endgames(const char *folder) {
    const uint8_t cells[] = {5, 3, 2, 0, 7, 6, 5, 2, 10, 8, 3, 1, 13, 9, 2, 1};
    SliderollPlayer *player;
    SliderollHint hint;
    OK(slideroll_player_new(0, USUAL_ODDS, NO_LIMITS, &player));
    for (int build = 1; build >= 0; build--) {
        SliderollEndgames *endgames;
        OK(slideroll_endgames_open(folder, build, 2, &endgames));
        OK(slideroll_player_use_endgames(player, endgames));
        slideroll_endgames_free(endgames);
        OK(slideroll_player_hint(player, GRID(cells, 4, 4), &hint));
        EXPECT(hint.from_table && hint.values[hint.direction] > 0.5 && hint.values[hint.direction] <= 1);
    }
    slideroll_player_free(player);
}

// Gives the table back if a merge into 32 wins, and the thread has a message of its own.
static void *probe(void *table) {
    SliderollProbe found;
    SliderollStatus status = slideroll_table_probe(table, GRID(((uint8_t[]){4, 4, 1, 2}), 2, 2), &found);
    return !status && !*slideroll_last_error() && found.winning_moves == 5 && found.allowed_moves == 5 &&
           found.direction == LEFT && found.values[LEFT] == 1 && isnan(found.values[UP]) ? table : NULL;
}

static void tables(void) {
    const char *path = "2x2.table";
    SliderollTable *built, *table;
    SliderollProbe found;
    SliderollTableInfo info;
    OK(slideroll_table_build("2x2", 32, 0, USUAL_ODDS, 1, 0, &built));
    OK(slideroll_table_save(built, path));
    OK(slideroll_table_open(path, &table));
    OK(slideroll_table_info(table, &info));
    EXPECT(info.rows == 2 && info.columns == 2 && info.goal == 32 && fabs(info.start_value - 0.0828873) < 1e-6);
    REFUSED(slideroll_table_probe(table, GRID(BOARD, 4, 4), &found), NOT_IN_TABLE, "another shape");
    pthread_t threads[3];
    void *result;
    for (int thread = 0; thread < 3; thread++) EXPECT(!pthread_create(&threads[thread], NULL, probe, thread ? table : built));
    for (int thread = 0; thread < 3; thread++) EXPECT(!pthread_join(threads[thread], &result) && result);

    REFUSED(slideroll_table_save(table, "no-such-folder/table"), FILE, "no-such-folder");
    REFUSES_NULL(slideroll_table_save(table, NULL));
    REFUSES_NULL(slideroll_table_info(table, NULL));
    REFUSES_NULL(slideroll_table_probe(table, GRID(OVER, 2, 2), NULL));
    slideroll_table_free(built);
    slideroll_table_free(table);

    // With only 2s, the sum is past 8 before a 16 can be made.
    OK(slideroll_table_build("2x2", 16, 8, (SliderollOdds){{0, 1}}, 1, 0, &table));
    OK(slideroll_table_info(table, &info));
    EXPECT(info.start_value == 0);
    // Down is legal, but leaves a sum of 10.
    OK(slideroll_table_probe(table, GRID(((uint8_t[]){3, 1, 0, 0}), 2, 2), &found));
    EXPECT(found.direction == -1 && !found.allowed_moves && found.values[DOWN] == 0 && isnan(found.values[UP]));
    slideroll_table_free(table);

    // The large tile may slide to the right, where the 8s then win.
    OK(slideroll_table_build("X../... + .X./... + ..X/...", 16, 0, USUAL_ODDS, 1, 0, &table));
    OK(slideroll_table_probe_text(table, "x . 2 / 8 8 .", &found));
    EXPECT(found.winning_moves == 5);
    REFUSED(slideroll_table_probe_text(table, "x . 3 / 8 8 .", &found), INVALID_ARGUMENT, "power of two");
    slideroll_table_free(table);

    FILE *file = fopen(path, "w");
    EXPECT(file && fputs("no table", file) >= 0 && !fclose(file));
    REFUSED(slideroll_table_open(path, &table), FILE, path);
    EXPECT(!remove(path));
    REFUSED(slideroll_table_open("\xff", &table), INVALID_ARGUMENT, "UTF-8");
    REFUSED(slideroll_table_build("5x5", 0, 0, USUAL_ODDS, 1, 0, &table), INVALID_ARGUMENT, "4");
    REFUSED(slideroll_table_build("2x2", 5, 0, USUAL_ODDS, 1, 0, &table), INVALID_ARGUMENT, "5");
    REFUSED(slideroll_table_build("2x3", 0, 0, USUAL_ODDS, 1, 1, &table), OUT_OF_MEMORY, "need");
    REFUSES_NULL(slideroll_table_build(NULL, 0, 0, USUAL_ODDS, 1, 0, &table));
    REFUSES_NULL(slideroll_table_build("2x2", 0, 0, USUAL_ODDS, 1, 0, NULL));
    REFUSES_NULL(slideroll_table_open(NULL, &table));
    REFUSES_NULL(slideroll_table_open(path, NULL));
    REFUSES_NULL(slideroll_table_save(table, path));
    REFUSES_NULL(slideroll_table_info(table, &info));
    REFUSES_NULL(slideroll_table_probe(table, GRID(OVER, 2, 2), &found));
    slideroll_table_free(table);
}

static void networks(void) {
    // TDL2048's format, with one tuple of the corner, whose weight is its exponent.
    const uint8_t header[] = {0, 1, 0, 0, 0, 4, 0, 0, 0, 0, 1, 0, 0, 0, 4, 0, 16, 0, 0, 0, 0, 0, 0, 0};
    const uint8_t cells[16] = {3, 3};
    FILE *file = fopen("corner.w", "wb");
    EXPECT(file && fwrite(header, sizeof header, 1, file));
    for (float weight = 0; weight < 16; weight++) EXPECT(fwrite(&weight, sizeof weight, 1, file));
    EXPECT(fwrite("\0", 2, 1, file) && !fclose(file));

    SliderollNetwork *network;
    SliderollPlayer *player;
    SliderollHint hint;
    float value;
    REFUSED(slideroll_network_open("none.w", &network), FILE, "none.w");
    OK(slideroll_network_open("corner.w", &network));
    // Two of the eight forms have each corner first.
    OK(slideroll_network_value(network, GRID(cells, 4, 4), &value));
    EXPECT(value == 2 * 3);
    REFUSED(slideroll_network_value(network, GRID(cells, 2, 2), &value), INVALID_ARGUMENT, "4x4");
    OK(slideroll_player_new(0, USUAL_ODDS, NO_LIMITS, &player));
    OK(slideroll_player_use_network(player, network));
    slideroll_network_free(network);
    OK(slideroll_player_depth(player, 0));
    OK(slideroll_player_hint(player, GRID(cells, 4, 4), &hint));
    EXPECT(hint.values[LEFT] == 16 + 2 * 4 && hint.values[DOWN] == 2 * 3);
    slideroll_player_free(player);
}

static void hints_from_tables(void) {
    const uint8_t cells[] = {3, 2, 1, 0};
    SliderollPlayer *player;
    SliderollTable *table;
    SliderollProbe found;
    SliderollHint hint;
    SliderollMeaning meaning;
    for (uint64_t goal = 0; goal <= 32; goal += 32) {
        OK(slideroll_player_new(99, USUAL_ODDS, NO_LIMITS, &player));
        OK(slideroll_table_build("2x2", goal, 0, USUAL_ODDS, 1, 0, &table));
        OK(slideroll_table_probe(table, GRID(cells, 2, 2), &found));
        OK(slideroll_player_use_table(player, table));
        REFUSES_NULL(slideroll_player_use_table(NULL, table));
        REFUSES_NULL(slideroll_player_use_table(player, NULL));
        slideroll_table_free(table);
        OK(slideroll_player_hint_with_meaning(player, GRID(cells, 2, 2), &hint, &meaning));
        EXPECT(hint.from_table && hint.direction == found.direction && hint.values[RIGHT] == found.values[RIGHT]);
        EXPECT(meaning.values == (goal ? SLIDEROLL_VALUES_CHANCE : SLIDEROLL_VALUES_SCORE) && meaning.goal == goal);
        OK(slideroll_player_hint_with_meaning(player, GRID(BOARD, 4, 4), &hint, &meaning));
        EXPECT(!hint.from_table && meaning.values == SLIDEROLL_VALUES_SURVIVAL && meaning.goal == 0);
        REFUSES_NULL(slideroll_player_hint_with_meaning(player, GRID(cells, 2, 2), &hint, NULL));
        REFUSES_NULL(slideroll_player_hint_with_meaning(player, GRID(cells, 2, 2), NULL, &meaning));
        slideroll_player_free(player);
    }
}

static void thinking(void) {
    SliderollPlayer *player;
    SliderollHint hint;
    OK(slideroll_player_new(1, USUAL_ODDS, (SliderollLimits){0, 5000, 0}, &player));
    OK(slideroll_player_hint(player, GRID(BOARD, 4, 4), &hint));
    EXPECT(!hint.stopped && hint.nodes < 5000);
    // With an hour in place of that effort, the search goes on to the node limit.
    OK(slideroll_player_think(player, 3600));
    OK(slideroll_player_hint(player, GRID(BOARD, 4, 4), &hint));
    EXPECT(hint.stopped && hint.nodes >= 5000);
    OK(slideroll_player_think(player, 0));
    OK(slideroll_player_hint(player, GRID(BOARD, 4, 4), &hint));
    EXPECT(!hint.stopped && hint.direction >= 0);
    REFUSED(slideroll_player_think(player, -1), INVALID_ARGUMENT, "seconds");
    REFUSED(slideroll_player_think(player, NAN), INVALID_ARGUMENT, "seconds");
    REFUSES_NULL(slideroll_player_think(NULL, 1));
    slideroll_player_free(player);
}

// Gives the flag back if it was set, and this thread, which watches none, can still build a table. The pause lets
// the other thread's search begin, though the results are the same if it has not.
static void *cancel_soon(void *cancel) {
    SliderollTable *table = NULL;
    nanosleep(&(struct timespec){0, 20000000}, NULL);
    bool failed = slideroll_cancel_set(cancel, true) || slideroll_table_build("2x2", 8, 0, USUAL_ODDS, 1, 0, &table);
    slideroll_table_free(table);
    return failed ? NULL : cancel;
}

static void cancelling(void) {
    // No game makes two 16s with nothing beside them, so a probe has to work this out.
    const uint8_t unreached[] = {4, 0, 0, 4};
    SliderollCancel *cancel;
    SliderollPlayer *player;
    SliderollTable *table, *refused;
    SliderollEndgames *endgames;
    SliderollPlay play;
    SliderollHint hint;
    SliderollProbe found;
    OK(slideroll_player_new(UINT64_MAX, USUAL_ODDS, NO_LIMITS, &player));
    OK(slideroll_cancel_new(&cancel));
    slideroll_cancel_watch(cancel);
    OK(slideroll_table_build("2x2", 64, 0, USUAL_ODDS, 1, 0, &table));

    // Only the flag can end these searches. With far more moves, a play would soon meet the upper bound.
    for (int search = 0; search < 3; search++) {
        pthread_t thread;
        void *result;
        OK(slideroll_cancel_set(cancel, false));
        OK(slideroll_table_probe(table, GRID(unreached, 2, 2), &found));
        EXPECT(!pthread_create(&thread, NULL, cancel_soon, cancel));
        if (search < 2) {
            OK((search ? slideroll_best_play : slideroll_best_tile)(GRID(crowded, 20, 20), 28, NO_LIMITS, 1 + search, &play));
            EXPECT(play.stopped && play.tile < play.upper_bound);
        } else {
            OK(slideroll_player_hint(player, GRID(BOARD, 4, 4), &hint));
            EXPECT(hint.stopped && hint.direction >= 0);
        }
        EXPECT(!pthread_join(thread, &result) && result);
    }

    // The thread keeps the flag, which is still set.
    slideroll_cancel_free(cancel);
    REFUSED(slideroll_table_build("2x3", 0, 0, USUAL_ODDS, 2, 0, &refused), CANCELLED, "cancelled");
    REFUSED(slideroll_table_probe(table, GRID(unreached, 2, 2), &found), CANCELLED, "cancelled");
    REFUSED(slideroll_endgames_open("cancelled", true, 1, &endgames), CANCELLED, "cancelled");
    EXPECT(!refused && !endgames && !remove("cancelled"));
    slideroll_cancel_watch(NULL);
    OK(slideroll_table_probe(table, GRID(unreached, 2, 2), &found));

    REFUSES_NULL(slideroll_cancel_new(NULL));
    REFUSES_NULL(slideroll_cancel_set(NULL, true));
    slideroll_cancel_free(NULL);
    slideroll_table_free(table);
    slideroll_player_free(player);
}

int main(int count, char **arguments) {
    for (unsigned cell = 0; cell < 400; cell++) crowded[cell] = 1 + (cell * cell * 2654435761u >> 16) % 10;
    best_tiles();
    hints();
    tables();
    networks();
    hints_from_tables();
    thinking();
    cancelling();
    if (count > 1) hints_from_endgames(arguments[1]);
    return failures > 0;
}
