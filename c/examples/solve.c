// Solves both puzzles: the best tile in five moves, and the score of 2^64 - 1 rolls.

#include <inttypes.h>
#include <stdio.h>

#include <slideroll.h>

int main(void) {
    const uint8_t exponents[] = {1, 0, 1, 2, 0, 0, 0, 3, 4, 0, 0, 0, 5, 0, 2, 0};
    const uint8_t numbers[] = {1, 2, 2, 5, 2, 6};
    SliderollGrid board = {exponents, sizeof exponents, 4, 4}, grid = {numbers, sizeof numbers, 2, 3};
    SliderollLimits no_limits = {0, 0, 0};
    SliderollPlay play;
    SliderollFinish finish;
    if (slideroll_best_play(board, 5, no_limits, 1, &play) ||
        slideroll_dice_score(grid, slideroll_dice_start(), UINT64_MAX, &finish)) {
        fprintf(stderr, "%s\n", slideroll_last_error());
        return 1;
    }

    printf("tile %" PRIu64 " by ", play.tile);
    for (size_t move = 0; move < play.length; move++) putchar("LURD"[play.moves[move]]);
    printf("\nscore %s\n", finish.score_text);
    return 0;
}
