// Raw boards and batches, against moves made cell by cell.

#include <stdlib.h>

#include "expect.h"

static uint64_t random_word(void) {
    static uint64_t state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

// The board after a move, and the reward.
static SliderollAfterstate plain_move(uint64_t board, int direction) {
    SliderollAfterstate after = {0, 0};
    for (int line = 0; line < 4; line++) {
        int shifts[4], filled = 0;
        uint64_t open = 0;
        for (int step = 0; step < 4; step++) {
            int place = direction == LEFT || direction == UP ? step : 3 - step;
            shifts[step] = direction == LEFT || direction == RIGHT ? 16 * line + 4 * place : 16 * place + 4 * line;
            uint64_t exponent = board >> shifts[step] & 15;
            if (exponent && exponent == open) {
                after.board += 1ULL << shifts[filled - 1], after.reward += 2ULL << exponent, open = 0;
            } else if (exponent) {
                after.board |= exponent << shifts[filled++], open = exponent;
            }
        }
    }
    return after;
}

static uint64_t raw_of(const uint8_t *cells) {
    uint64_t board = 0;
    for (int cell = 0; cell < 16; cell++) board |= (uint64_t)cells[cell] << 4 * cell;
    return board;
}

// Whether the second is the first with a 2 or a 4 in one empty cell.
static bool is_spawn(uint64_t before, uint64_t after) {
    for (int shift = 0; shift < 64; shift += 4)
        if (!(before >> shift & 15) && (after == (before | 1ULL << shift) || after == (before | 2ULL << shift))) return true;
    return false;
}

static void raw_boards(void) {
    SliderollAfterstate one;
    SliderollAfterstates all;
    for (int round = 0; round < 2000; round++) {
        uint64_t board = random_word() & (round % 2 ? 0x3333333333333333 : 0xeeeeeeeeeeeeeee0);
        uint32_t legal = 0;
        OK(slideroll_raw_moves(board, &all));
        for (int way = 0; way < 4; way++) {
            SliderollAfterstate right = plain_move(board, way);
            OK(slideroll_raw_move(board, way, &one));
            EXPECT(one.board == right.board && one.reward == right.reward);
            EXPECT(all.boards[way] == right.board && all.rewards[way] == right.reward);
            legal |= (uint32_t)(right.board != board) << way;
        }
        EXPECT(slideroll_raw_legal_moves(board) == legal);
        EXPECT(round % 2 || is_spawn(board, slideroll_raw_spawn(board, random_word())));
    }
    EXPECT(slideroll_raw_spawn(0x1212212112122121, 7) == 0x1212212112122121);
    EXPECT(slideroll_raw_canonical(0x1000200000000000) == 0x21);

    REFUSED(slideroll_raw_move(0xff, LEFT, &one), OVERFLOW, "32768");
    REFUSED(slideroll_raw_moves(0xff, &all), OVERFLOW, "32768");
    OK(slideroll_raw_move(0xff, DOWN, &one));
    REFUSED(slideroll_raw_move(1, 4, &one), INVALID_ARGUMENT, "not 4");
    EXPECT(one.board == 0xffULL << 48);
    REFUSES_NULL(slideroll_raw_move(1, LEFT, NULL));
    REFUSES_NULL(slideroll_raw_moves(1, NULL));
}

static uint64_t from_rand(void) { return (uint64_t)rand(); }
// The least that C allows of rand(), and what Windows gives.
static uint64_t low_15_bits(void) { return random_word() >> 49; }
static uint64_t high_15_bits(void) { return random_word() << 49; }

// Each cell of an empty board should get 1800 twos and 200 fours. The margins are five deviations of a fair draw.
static void spawns_are_fair(uint64_t (*generator)(void)) {
    int twos[16] = {0}, fours[16] = {0};
    for (int round = 0; round < 32000; round++) {
        uint64_t board = slideroll_raw_spawn(0, generator());
        for (int cell = 0; cell < 16; cell++) twos[cell] += board == 1ULL << 4 * cell, fours[cell] += board == 2ULL << 4 * cell;
    }
    for (int cell = 0; cell < 16; cell++) EXPECT(abs(twos[cell] - 1800) < 210 && abs(fours[cell] - 200) < 70);
}

// Valgrind fails this if the library leans on a field that is not set.
static void unset_fields(void) {
    const uint8_t corner[] = {1, 0, 0, 0};
    SliderollBatch *batch;
    SliderollGame game, found;
    game.generator = 5, game.score = 12, game.steps = 0, game.has_ended = game.is_truncated = false;
    OK(slideroll_batch_new(2, 2, (uint64_t[]){1}, 1, (SliderollRules){.step_limit = 0}, &batch));
    OK(slideroll_batch_replace(batch, 0, GRID(corner, 2, 2), game));
    OK(slideroll_batch_games(batch, &found, 1));
    EXPECT(found.score == 12 && found.reward == 0 && found.legal_moves == (1 << RIGHT | 1 << DOWN));
    slideroll_batch_free(batch);
}

static void idle_games_are_truncated(void) {
    const uint8_t corner[] = {1, 0, 0, 0};
    SliderollBatch *batch;
    SliderollGame game = {.score = 0};
    OK(slideroll_batch_new(2, 2, (uint64_t[]){1}, 1, (SliderollRules){.step_limit = 0}, &batch));
    OK(slideroll_batch_replace(batch, 0, GRID(corner, 2, 2), game));
    for (int step = 1; step <= 100; step++) {
        OK(slideroll_batch_step(batch, (uint8_t[]){LEFT}, 1));
        OK(slideroll_batch_games(batch, &game, 1));
        EXPECT(game.is_truncated == (step == 100) && !game.has_ended);
    }
    slideroll_batch_free(batch);
}

static void whole_games(void) {
    const uint64_t seeds[] = {5, 6, 7};
    SliderollRules rules = {.restart_when_ended = false};
    SliderollBatch *batch;
    uint8_t start[48], before[48], cells[48];
    SliderollGame games[3];
    uint64_t scores[3] = {0};
    OK(slideroll_batch_new(4, 4, seeds, 3, rules, &batch));
    OK(slideroll_batch_boards(batch, start, 48));
    for (int step = 0; step < 1500; step++) {
        // The third game is overwritten with the first, as if that had been stored.
        if (step == 20) OK(slideroll_batch_replace(batch, 2, GRID(cells, 4, 4), games[0]));
        if (step == 20) scores[2] = scores[0];
        uint8_t way = random_word() >> 62, ways[] = {way, random_word() >> 62, way};
        OK(slideroll_batch_boards(batch, before, 48));
        OK(slideroll_batch_step(batch, ways, 3));
        OK(slideroll_batch_boards(batch, cells, 48));
        OK(slideroll_batch_games(batch, games, 3));
        for (int game = 0; game < 3; game++) {
            uint64_t old = raw_of(before + 16 * game), now = raw_of(cells + 16 * game);
            SliderollAfterstate right = plain_move(old, ways[game]);
            EXPECT(right.board == old ? now == old : is_spawn(right.board, now));
            EXPECT(games[game].reward == right.reward && games[game].score == (scores[game] += right.reward));
            EXPECT(games[game].legal_moves == slideroll_raw_legal_moves(now));
            EXPECT(games[game].has_ended == !games[game].legal_moves);
        }
        EXPECT(step < 20 || !memcmp(cells, cells + 32, 16));
    }
    EXPECT(games[0].has_ended && games[1].has_ended);
    OK(slideroll_batch_restart(batch, 0, 6));
    OK(slideroll_batch_boards(batch, cells, 48));
    EXPECT(!memcmp(cells, start + 16, 16));
    slideroll_batch_free(batch);
}

static void rules_and_refusals(void) {
    const uint64_t seeds[] = {1, 2, 3};
    const uint8_t pair[] = {5, 5, 0, 0, 0, 0}, huge[] = {61, 0, 0, 0, 0, 0};
    SliderollRules rules = {{{[3] = 1}}, 64, 1, true, true};
    SliderollBatch *batch, *none;
    SliderollGame games[3];
    uint8_t cells[18];
    OK(slideroll_batch_new(2, 3, seeds, 3, rules, &batch));
    for (int round = 0; round < 2; round++) {
        int sum = 0;
        OK(slideroll_batch_boards(batch, cells, 18));
        for (int cell = 0; cell < 18; cell++) sum += cells[cell];
        EXPECT(sum == 3 * 2 * 3);

        for (int game = 0; game < 3; game++) OK(slideroll_batch_replace(batch, game, GRID(pair, 2, 3), (SliderollGame){.score = 100}));
        REFUSED(slideroll_batch_step(batch, (uint8_t[]){LEFT, 4, LEFT}, 3), INVALID_ARGUMENT, "not 4");
        // One wins, one is idle, and one only meets the limit.
        OK(slideroll_batch_step(batch, (uint8_t[]){LEFT, UP, DOWN}, 3));
        OK(slideroll_batch_games(batch, games, 3));
        EXPECT(games[0].has_ended && games[0].score == 164 && games[1].has_ended);
        EXPECT(!games[2].has_ended && games[2].is_truncated && games[2].steps == 1);
        OK(slideroll_batch_step(batch, (uint8_t[]){LEFT, LEFT, LEFT}, 3));
    }

    REFUSED(slideroll_batch_step(batch, cells, 2), WRONG_LENGTH, "length 3, not 2");
    REFUSED(slideroll_batch_boards(batch, cells, 19), WRONG_LENGTH, "length 18");
    REFUSED(slideroll_batch_games(batch, games, 4), WRONG_LENGTH, "length 3");
    REFUSED(slideroll_batch_restart(batch, 3, 1), INVALID_ARGUMENT, "no game 3");
    REFUSED(slideroll_batch_replace(batch, 3, GRID(pair, 2, 3), games[0]), INVALID_ARGUMENT, "no game 3");
    REFUSED(slideroll_batch_replace(batch, 0, GRID(pair, 3, 2), games[0]), INVALID_ARGUMENT, "2x3");
    REFUSED(slideroll_batch_replace(batch, 0, GRID(huge, 2, 3), games[0]), INVALID_ARGUMENT, "61");
    REFUSES_NULL(slideroll_batch_replace(batch, 0, GRID(NULL, 2, 3), games[0]));
    REFUSES_NULL(slideroll_batch_replace(NULL, 0, GRID(pair, 2, 3), games[0]));
    REFUSES_NULL(slideroll_batch_step(batch, NULL, 3));
    REFUSES_NULL(slideroll_batch_step(NULL, cells, 3));
    REFUSES_NULL(slideroll_batch_boards(batch, NULL, 18));
    REFUSES_NULL(slideroll_batch_boards(NULL, cells, 18));
    REFUSES_NULL(slideroll_batch_games(batch, NULL, 3));
    REFUSES_NULL(slideroll_batch_games(NULL, games, 3));
    REFUSES_NULL(slideroll_batch_restart(NULL, 0, 1));
    REFUSES_NULL(slideroll_batch_new(2, 3, seeds, 3, rules, NULL));
    REFUSES_NULL(slideroll_batch_new(2, 3, NULL, 3, rules, &none));
    REFUSED(slideroll_batch_new(2, 3, seeds, SIZE_MAX, rules, &none), WRONG_LENGTH, "seeds");
    REFUSED(slideroll_batch_new(2, 65, seeds, 3, rules, &none), INVALID_ARGUMENT, "1 to 64");
    rules.odds.weights[0] = 1;
    REFUSED(slideroll_batch_new(2, 3, seeds, 3, rules, &none), INVALID_ARGUMENT, "odds");
    EXPECT(none == NULL);
    slideroll_batch_free(none);
    slideroll_batch_free(batch);
}

int main(void) {
    EXPECT(!strcmp(slideroll_last_error(), ""));
    raw_boards();
    spawns_are_fair(from_rand);
    spawns_are_fair(low_15_bits);
    spawns_are_fair(high_15_bits);
    spawns_are_fair(random_word);
    unset_fields();
    idle_games_are_truncated();
    whole_games();
    rules_and_refusals();
    return failures > 0;
}
