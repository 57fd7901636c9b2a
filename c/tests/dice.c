// Scores, regions and orientations.

#include "expect.h"

static const uint8_t NUMBERS[] = {1, 2, 2, 5, 2, 6};

static void scores(void) {
    SliderollPose start = slideroll_dice_start();
    SliderollFinish first, rest, whole;
    EXPECT(start.row == 0 && start.column == 0 && start.heading == RIGHT && !memcmp(start.faces, "\1\2\3\5\4\6", 6));
    OK(slideroll_dice_score(GRID(NUMBERS, 2, 3), start, 2, &first));
    EXPECT(first.score_low == 12 && first.score_high == 0 && !strcmp(first.score_text, "12"));
    EXPECT(first.pose.row == 1 && first.pose.column == 1 && !memcmp(first.pose.faces, "\2\3\1\4\6\5", 6));
    OK(slideroll_dice_score(GRID(NUMBERS, 2, 3), first.pose, 998, &rest));
    OK(slideroll_dice_score(GRID(NUMBERS, 2, 3), start, 1000, &whole));
    EXPECT(whole.score_low == first.score_low + rest.score_low);

    // Each roll scores 4, so this is 2^66 - 4.
    OK(slideroll_dice_score(GRID(((uint8_t[]){1, 1, 1, 1}), 2, 2), start, UINT64_MAX, &whole));
    EXPECT(whole.score_high == 3 && whole.score_low == UINT64_MAX - 3 && !strcmp(whole.score_text, "73786976294838206460"));

    REFUSED(slideroll_dice_score(GRID(NUMBERS, 1, 6), start, 1, &whole), INVALID_ARGUMENT, "2 rows");
    REFUSED(slideroll_dice_score((SliderollGrid){NUMBERS, 6, 3, 3}, start, 1, &whole), WRONG_LENGTH, "9, not 6");
    REFUSES_NULL(slideroll_dice_score(GRID(NULL, 2, 3), start, 1, &whole));
    REFUSES_NULL(slideroll_dice_score(GRID(NUMBERS, 2, 3), start, 1, NULL));
    start.row = 2;
    REFUSED(slideroll_dice_score(GRID(NUMBERS, 2, 3), start, 1, &whole), INVALID_ARGUMENT, "off the grid");
    start.heading = 4;
    REFUSED(slideroll_dice_score(GRID(NUMBERS, 2, 3), start, 1, &whole), INVALID_ARGUMENT, "direction");
}

static void regions(void) {
    uint32_t labels[6], sizes[6];
    size_t count;
    OK(slideroll_dice_regions(GRID(NUMBERS, 2, 3), labels, sizes, 6, &count));
    EXPECT(count == 4 && !memcmp(labels, (uint32_t[]){0, 1, 1, 2, 1, 3}, sizeof labels));
    EXPECT(!memcmp(sizes, (uint32_t[]){1, 3, 3, 1, 3, 1}, sizeof sizes));

    REFUSED(slideroll_dice_regions(GRID(NUMBERS, 2, 3), labels, sizes, 5, &count), WRONG_LENGTH, "6, not 5");
    REFUSED(slideroll_dice_regions(GRID(NUMBERS, 0, 3), labels, sizes, 0, &count), INVALID_ARGUMENT, "0 rows");
    REFUSES_NULL(slideroll_dice_regions(GRID(NULL, 2, 3), labels, sizes, 6, &count));
    REFUSES_NULL(slideroll_dice_regions(GRID(NUMBERS, 2, 3), NULL, sizes, 6, &count));
    REFUSES_NULL(slideroll_dice_regions(GRID(NUMBERS, 2, 3), labels, NULL, 6, &count));
    REFUSES_NULL(slideroll_dice_regions(GRID(NUMBERS, 2, 3), labels, sizes, 6, NULL));
    // No refused call wrote anything.
    EXPECT(count == 4 && labels[5] == 3 && sizes[5] == 1);
}

static uint32_t face(uint32_t orientation, uint32_t side) {
    uint32_t found;
    OK(slideroll_orientation_face(orientation, side, &found));
    return found;
}

static void orientations(void) {
    // By direction: the side that the top goes to.
    const uint32_t ahead[] = {SLIDEROLL_FACE_WEST, SLIDEROLL_FACE_NORTH, SLIDEROLL_FACE_EAST, SLIDEROLL_FACE_SOUTH};
    uint32_t rolled;
    for (uint32_t side = 0; side < 6; side++) EXPECT(face(0, side) == side);
    for (uint32_t from = 0; from < 24; from++)
        for (uint32_t way = 0; way < 4; way++) {
            OK(slideroll_orientation_roll(from, way, &rolled));
            EXPECT(face(rolled, ahead[way]) == face(from, SLIDEROLL_FACE_TOP));
            EXPECT(face(rolled, SLIDEROLL_FACE_BOTTOM) == face(from, ahead[way]));
        }

    REFUSED(slideroll_orientation_roll(24, LEFT, &rolled), INVALID_ARGUMENT, "not 24");
    REFUSED(slideroll_orientation_roll(0, 4, &rolled), INVALID_ARGUMENT, "not 4");
    REFUSED(slideroll_orientation_face(24, 0, &rolled), INVALID_ARGUMENT, "not 24");
    REFUSED(slideroll_orientation_face(0, 6, &rolled), INVALID_ARGUMENT, "not 6");
    REFUSES_NULL(slideroll_orientation_roll(0, LEFT, NULL));
    REFUSES_NULL(slideroll_orientation_face(0, 0, NULL));
}

int main(void) {
    scores();
    regions();
    orientations();
    return failures > 0;
}
