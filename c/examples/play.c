// Plays one game of 2048 by hints: play [EFFORT [ENDGAMES]].

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <slideroll.h>

// A static struct starts as zeros, which stand for the defaults.
static SliderollRules rules;
static SliderollLimits limits;

static void check(SliderollStatus status) {
    if (status != SLIDEROLL_STATUS_OK) {
        fprintf(stderr, "%s\n", slideroll_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int count, char **arguments) {
    SliderollPlayer *player;
    uint64_t effort = count > 1 ? strtoull(arguments[1], NULL, 10) : 0;
    check(slideroll_player_new(effort, rules.odds, limits, &player));
    if (count > 2) {
        SliderollEndgames *endgames;
        check(slideroll_endgames_open(arguments[2], true, 0, &endgames));
        check(slideroll_player_use_endgames(player, endgames));
        slideroll_endgames_free(endgames);
    }

    SliderollBatch *batch;
    uint64_t seed = 1;
    check(slideroll_batch_new(4, 4, &seed, 1, rules, &batch));
    uint8_t cells[16];
    SliderollGrid board = {cells, 16, 4, 4};
    for (;;) {
        SliderollHint hint;
        check(slideroll_batch_boards(batch, cells, 16));
        check(slideroll_player_hint(player, board, &hint));
        if (hint.direction < 0) break;
        uint8_t direction = (uint8_t)hint.direction;
        check(slideroll_batch_step(batch, &direction, 1));
    }

    SliderollGame game;
    check(slideroll_batch_games(batch, &game, 1));
    for (int cell = 0; cell < 16; cell++) printf("%7ld%s", 1L << cells[cell], cell % 4 == 3 ? "\n" : "");
    printf("score %" PRIu64 "\n", game.score);
    slideroll_batch_free(batch);
    slideroll_player_free(player);
    return 0;
}
