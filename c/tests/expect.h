// Checks that say where they failed, and let the test go on.

#include <stdio.h>
#include <string.h>

#include <slideroll.h>

static int failures;

#define EXPECT(condition) \
    ((condition) ? 0 : (failures++, printf("%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, slideroll_last_error())))
#define OK(call) EXPECT((call) == SLIDEROLL_STATUS_OK)
// The call must give this status, with these words in its message.
#define REFUSED(call, status, words) EXPECT((call) == SLIDEROLL_STATUS_##status && strstr(slideroll_last_error(), words))
#define REFUSES_NULL(call) REFUSED(call, NULL_POINTER, "is null")

enum {
    LEFT = SLIDEROLL_DIRECTION_LEFT,
    UP = SLIDEROLL_DIRECTION_UP,
    RIGHT = SLIDEROLL_DIRECTION_RIGHT,
    DOWN = SLIDEROLL_DIRECTION_DOWN
};

#define GRID(cells, rows, columns) ((SliderollGrid){cells, (rows) * (columns), rows, columns})
#define USUAL_ODDS ((SliderollOdds){{0}})
#define NO_LIMITS ((SliderollLimits){0, 0, 0})
