// slideroll: exact engines for 2048 and for a die rolling over a scored grid.
// Generated from c/src by cbindgen. The manual is docs/c.md. MIT OR Apache-2.0.
//
// - A call that can fail returns a status, and slideroll_last_error() then says why. It writes no
//   result, except that a new handle is set to NULL.
// - You own every buffer, and no pointer is kept after a call. A pointer must be valid for the length
//   that comes with it, and must not overlap one that is written. Text is UTF-8 and ends in a NUL.
// - NULL is refused, except by the functions that free a handle, and by slideroll_cancel_watch().
// - Any number of threads may share a handle that a function takes as const. One at a time may use
//   any other.

#ifndef SLIDEROLL_H
#define SLIDEROLL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. Later versions may add statuses.
typedef enum SliderollStatus {
  SLIDEROLL_STATUS_OK = 0,
  SLIDEROLL_STATUS_NULL_POINTER = 1,
  // An array is not as long as the shape or the batch needs.
  SLIDEROLL_STATUS_WRONG_LENGTH = 2,
  SLIDEROLL_STATUS_INVALID_ARGUMENT = 3,
  // Two tiles of 32768 would merge on a raw board.
  SLIDEROLL_STATUS_OVERFLOW = 4,
  // The board does not fit the table's formation.
  SLIDEROLL_STATUS_NOT_IN_TABLE = 5,
  // A file cannot be read or written, or is no whole table or network.
  SLIDEROLL_STATUS_FILE = 6,
  // The system or your cap refused the memory.
  SLIDEROLL_STATUS_OUT_OF_MEMORY = 7,
  // A bug in the library. Free the handles that the call had.
  SLIDEROLL_STATUS_INTERNAL = 8,
  // The flag that this thread watches was set.
  SLIDEROLL_STATUS_CANCELLED = 9,
} SliderollStatus;

// What the values of a hint are. Later versions may add kinds, whose values are an order too.
typedef enum SliderollValues {
  // They compare only with each other.
  SLIDEROLL_VALUES_ORDER = 0,
  // The chance of making the goal, by the rules of a table's formation.
  SLIDEROLL_VALUES_CHANCE = 1,
  // The score to come, with the move's own reward.
  SLIDEROLL_VALUES_SCORE = 2,
  // The chance of making the goal and leaving the board safe, by an endgame table.
  SLIDEROLL_VALUES_SAFE_CHANCE = 3,
  // The estimated chance of surviving until the tiles of 512 or more have grown by 512.
  SLIDEROLL_VALUES_SURVIVAL = 4,
} SliderollValues;

// The numbers of the moves. For the die, north is up.
typedef enum SliderollDirection {
  SLIDEROLL_DIRECTION_LEFT = 0,
  SLIDEROLL_DIRECTION_UP = 1,
  SLIDEROLL_DIRECTION_RIGHT = 2,
  SLIDEROLL_DIRECTION_DOWN = 3,
} SliderollDirection;

// The numbers of a die's sides.
typedef enum SliderollFace {
  SLIDEROLL_FACE_TOP = 0,
  SLIDEROLL_FACE_NORTH = 1,
  SLIDEROLL_FACE_EAST = 2,
  SLIDEROLL_FACE_SOUTH = 3,
  SLIDEROLL_FACE_WEST = 4,
  SLIDEROLL_FACE_BOTTOM = 5,
} SliderollFace;

// Games of one shape. Each depends only on its seed and its moves, in this and every later version.
typedef struct SliderollBatch SliderollBatch;

// A flag that any thread may set, to stop the work of the threads that watch it. A search or a hint
// then gives its best so far as `stopped`. A build, or a probe that has to work its board out, fails
// with SLIDEROLL_STATUS_CANCELLED.
typedef struct SliderollCancel SliderollCancel;

// The tables that make play on 4x4 with the real game's odds far stronger.
typedef struct SliderollEndgames SliderollEndgames;

// An n-tuple network, which estimates the score to come from an afterstate.
typedef struct SliderollNetwork SliderollNetwork;

// Gives hints for boards of any shape. Keep it from move to move, since it owns a cache.
typedef struct SliderollPlayer SliderollPlayer;

// The exact value of every move on a small board, or in an endgame formation.
typedef struct SliderollTable SliderollTable;

// The weight with which each exponent spawns, for up to eight of them. All zeros stand for the real
// game's, where weights[1] is 9 and weights[2] is 1.
typedef struct SliderollOdds {
  double weights[16];
} SliderollOdds;

// The rules of a batch. With all zeros they are the real game's.
typedef struct SliderollRules {
  struct SliderollOdds odds;
  // A move that leaves this face value or a larger one ends the game.
  uint64_t winning_tile;
  // A game is truncated after this many steps, idle ones too.
  uint32_t step_limit;
  // Whether a move that changes nothing ends the game. If not, it is passed over, and 100 in a row
  // truncate the game.
  bool end_on_idle;
  // Whether a finished game starts again at the next step, in place of its move. If not, it stays.
  bool restart_when_ended;
} SliderollRules;

// All of one game but its board.
typedef struct SliderollGame {
  // The whole state of its random numbers.
  uint64_t generator;
  uint64_t score;
  // That of the last step.
  uint64_t reward;
  // Bit 0 for left, up to bit 3 for down.
  uint32_t legal_moves;
  // They are counted only under a step limit.
  uint32_t steps;
  bool has_ended;
  bool is_truncated;
} SliderollGame;

// Cells in reading order. A board holds exponents: 0 if empty, 1 for a 2. Its sides are 1 to 64.
typedef struct SliderollGrid {
  const uint8_t *cells;
  // It must be rows times columns.
  size_t length;
  size_t rows;
  size_t columns;
} SliderollGrid;

// What stops a search early. A zero sets no limit.
typedef struct SliderollLimits {
  double seconds;
  uint64_t nodes;
  // Bytes for its caches, or 0 for the default. Too few cost only time.
  size_t memory;
} SliderollLimits;

// The best tile, and moves that make it.
typedef struct SliderollPlay {
  // A face value, such as 2048.
  uint64_t tile;
  // No larger tile can be made. It is above `tile` only if the search was stopped.
  uint64_t upper_bound;
  // Whether a limit or a cancel flag ended the search. The moves may then not be the fewest.
  bool stopped;
  // How many of the moves are set.
  size_t length;
  uint8_t moves[255];
} SliderollPlay;

// Where a die is, where it will go, and what it shows.
typedef struct SliderollPose {
  // From 0.
  size_t row;
  size_t column;
  // A direction.
  uint32_t heading;
  // By side: top, north, east, south, west, bottom.
  uint8_t faces[6];
} SliderollPose;

// The end of a walk.
typedef struct SliderollFinish {
  // The score is score_high * 2^64 + score_low.
  uint64_t score_high;
  uint64_t score_low;
  // The same in decimal, with a NUL at its end.
  char score_text[40];
  // A walk from here goes on where this one ended.
  struct SliderollPose pose;
} SliderollFinish;

// The best move, and the value of each.
typedef struct SliderollHint {
  // A direction, or -1 if the game is over. The search may pick among a table's nearly equal moves.
  int32_t direction;
  // By direction, with NaN for a move that is not legal. Higher is better.
  double values[4];
  // The nodes that were searched.
  uint64_t nodes;
  // Whether the values are a table's.
  bool from_table;
  // Whether a limit or a cancel flag ended the search.
  bool stopped;
} SliderollHint;

// How to read the values of a hint.
typedef struct SliderollMeaning {
  enum SliderollValues values;
  // The face value whose chance they are, or 0 if there is none.
  uint64_t goal;
} SliderollMeaning;

// A board after a move, before any tile spawns. A move that is not legal leaves the board as it was.
typedef struct SliderollAfterstate {
  uint64_t board;
  // The sum of the tiles that the merges made.
  uint64_t reward;
} SliderollAfterstate;

// All four, by direction.
typedef struct SliderollAfterstates {
  uint64_t boards[4];
  uint64_t rewards[4];
} SliderollAfterstates;

// What a table is for.
typedef struct SliderollTableInfo {
  size_t rows;
  size_t columns;
  // The face value whose chance the values are, or 0 if they are the score to come.
  uint64_t goal;
  // The value of a new game, or NaN unless the formation is a whole board.
  double start_value;
} SliderollTableInfo;

// A table's answer. Its sets of moves have bit 0 for left, up to bit 3 for down.
typedef struct SliderollProbe {
  // The best allowed direction, or -1 if there is none.
  int32_t direction;
  // By direction: NaN for a move that is not legal, and 0 for one that the formation forbids.
  double values[4];
  // The legal moves that the formation does not forbid.
  uint32_t allowed_moves;
  // Those that reach the goal at once.
  uint32_t winning_moves;
} SliderollProbe;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A new game for each seed, with two spawned tiles.
enum SliderollStatus slideroll_batch_new(size_t rows,
                                         size_t columns,
                                         const uint64_t *seeds,
                                         size_t count,
                                         struct SliderollRules rules,
                                         struct SliderollBatch **batch);

// Makes each game's move, and spawns a tile where that changed the board. A finished game needs one too.
enum SliderollStatus slideroll_batch_step(struct SliderollBatch *batch,
                                          const uint8_t *directions,
                                          size_t count);

// Writes the exponents of all boards, one after another. `length` is count times rows times columns.
enum SliderollStatus slideroll_batch_boards(const struct SliderollBatch *batch,
                                            uint8_t *exponents,
                                            size_t length);

// Writes the rest of each game.
enum SliderollStatus slideroll_batch_games(const struct SliderollBatch *batch,
                                           struct SliderollGame *games,
                                           size_t count);

// Starts the game at `index` again, as a new batch would from this seed.
enum SliderollStatus slideroll_batch_restart(struct SliderollBatch *batch,
                                             size_t index,
                                             uint64_t seed);

// Puts a game at `index`: one that you stored, or any board. Its reward and legal moves may be unset.
// Its count of idle moves in a row starts at 0.
enum SliderollStatus slideroll_batch_replace(struct SliderollBatch *batch,
                                             size_t index,
                                             struct SliderollGrid board,
                                             struct SliderollGame game);

// Sets the most threads of a step: 1 at first, and all cores with 0. The games are the same on any number.
enum SliderollStatus slideroll_batch_threads(struct SliderollBatch *batch,
                                             size_t threads);

void slideroll_batch_free(struct SliderollBatch *batch);

// The largest tile that at most `moves` moves can make, with no spawns. The result has no moves.
// With 0 threads, a large search uses all cores.
enum SliderollStatus slideroll_best_tile(struct SliderollGrid board,
                                         uint32_t moves,
                                         struct SliderollLimits limits,
                                         size_t threads,
                                         struct SliderollPlay *result);

// That tile, and the fewest moves that make it. With many moves to spare, this takes far longer.
enum SliderollStatus slideroll_best_play(struct SliderollGrid board,
                                         uint32_t moves,
                                         struct SliderollLimits limits,
                                         size_t threads,
                                         struct SliderollPlay *result);

// Makes a flag that is not set.
enum SliderollStatus slideroll_cancel_new(struct SliderollCancel **cancel);

// Makes this thread's later calls watch the flag, in place of any other, or with NULL watch none. That
// covers the threads that such a call starts. The thread keeps the flag alive.
void slideroll_cancel_watch(const struct SliderollCancel *cancel);

// Sets or clears the flag. The library never clears it.
enum SliderollStatus slideroll_cancel_set(const struct SliderollCancel *cancel, bool is_set);

void slideroll_cancel_free(struct SliderollCancel *cancel);

// The puzzle's start: the top left cell, heading east, with 1 on top, 2 to the north and 3 to the east.
struct SliderollPose slideroll_dice_start(void);

// The exact score of any number of rolls, on a grid of at least 2x2 and at most 2^28 cells.
enum SliderollStatus slideroll_dice_score(struct SliderollGrid grid,
                                          struct SliderollPose start,
                                          uint64_t rolls,
                                          struct SliderollFinish *result);

// Labels the regions of equal numbers that touch by a side: from 0, in reading order of their first cells.
// Each cell gets its label and its region's size, so `length` is the grid's. `count` gets their number.
enum SliderollStatus slideroll_dice_regions(struct SliderollGrid grid,
                                            uint32_t *labels,
                                            uint32_t *sizes,
                                            size_t length,
                                            size_t *count);

// The orientation after a roll. They are numbered 0 to 23, where 0 is no rotation. The other numbers
// may change between versions, so do not store them.
enum SliderollStatus slideroll_orientation_roll(uint32_t orientation,
                                                uint32_t direction,
                                                uint32_t *result);

// Which face is now at a side, by the side where it was in orientation 0.
enum SliderollStatus slideroll_orientation_face(uint32_t orientation,
                                                uint32_t side,
                                                uint32_t *result);

// Reads a file of `slideroll train`, or of TDL2048 if its name ends in ".w".
enum SliderollStatus slideroll_network_open(const char *path, struct SliderollNetwork **network);

// The score to come from a board after a move and before its spawn. It must have the network's shape.
enum SliderollStatus slideroll_network_value(const struct SliderollNetwork *network,
                                             struct SliderollGrid afterstate,
                                             float *result);

void slideroll_network_free(struct SliderollNetwork *network);

// `effort` is the budget of nodes for a move, or 0 for the default. The limits hold for each hint.
enum SliderollStatus slideroll_player_new(uint64_t effort,
                                          struct SliderollOdds odds,
                                          struct SliderollLimits limits,
                                          struct SliderollPlayer **player);

// Makes the player use the tables where they fit. It keeps them alive, so you may free your handle.
enum SliderollStatus slideroll_player_use_endgames(struct SliderollPlayer *player,
                                                   const struct SliderollEndgames *endgames);

// Adds an exact table, which answers before the endgames and the search wherever it fits and gives a move
// some chance. It must have the player's odds. The player keeps it alive, so you may free your handle.
enum SliderollStatus slideroll_player_use_table(struct SliderollPlayer *player,
                                                const struct SliderollTable *table);

// Makes the search evaluate by a network, so that its values are the score to come. The player keeps it alive, so you
// may free your handle.
enum SliderollStatus slideroll_player_use_network(struct SliderollPlayer *player,
                                                  const struct SliderollNetwork *network);

// Makes the player look past this many spawns, in place of its effort.
enum SliderollStatus slideroll_player_depth(struct SliderollPlayer *player, uint8_t spawns);

// Makes the player search each board for this long, in place of its effort. That is not being `stopped`.
enum SliderollStatus slideroll_player_think(struct SliderollPlayer *player,
                                            double seconds);

// Searches on the calling thread.
enum SliderollStatus slideroll_player_hint(struct SliderollPlayer *player,
                                           struct SliderollGrid board,
                                           struct SliderollHint *result);

// The same hint, and what its values are.
enum SliderollStatus slideroll_player_hint_with_meaning(struct SliderollPlayer *player,
                                                        struct SliderollGrid board,
                                                        struct SliderollHint *result,
                                                        struct SliderollMeaning *meaning);

void slideroll_player_free(struct SliderollPlayer *player);

// Opens the tables in a folder. With `build`, those that are missing or damaged are built on that many
// threads, or with 0 on all cores: 2.2 GB, and a few minutes of processor time. Without, nothing is written.
// A table that a hint finds damaged is built again under the cancel flag that this call watched.
enum SliderollStatus slideroll_endgames_open(const char *folder,
                                             bool build,
                                             size_t threads,
                                             struct SliderollEndgames **endgames);

void slideroll_endgames_free(struct SliderollEndgames *endgames);

// Makes one move on a raw board, where the four bits from 16 * row + 4 * column hold an exponent.
enum SliderollStatus slideroll_raw_move(uint64_t board,
                                        uint32_t direction,
                                        struct SliderollAfterstate *result);

// Makes all four moves. It fails if any of them overflows.
enum SliderollStatus slideroll_raw_moves(uint64_t board, struct SliderollAfterstates *result);

// The moves that change the board: bit 0 for left, up to bit 3 for down.
uint32_t slideroll_raw_legal_moves(uint64_t board);

// Adds a 2, or one time in ten a 4. A full board stays so. `random` is a number from any generator,
// such as rand().
uint64_t slideroll_raw_spawn(uint64_t board, uint64_t random);

// The least word among the board's eight symmetric forms.
uint64_t slideroll_raw_canonical(uint64_t board);

// Why this thread's last failed call failed, or "" if none has. It is valid until the next one fails.
const char *slideroll_last_error(void);

// Solves a board such as "3x3", a name such as "L3t", or drawings such as "XXX./XXX./..../....", joined by
// "+". `goal` is a face value, or 0 to play for the score. A 0 also stands for no largest sum or
// that of the name, all cores, and the default cap in bytes.
enum SliderollStatus slideroll_table_build(const char *formation,
                                           uint64_t goal,
                                           uint64_t max_sum,
                                           struct SliderollOdds odds,
                                           size_t threads,
                                           size_t memory,
                                           struct SliderollTable **table);

// Opens a saved table, and reads only what probes need.
enum SliderollStatus slideroll_table_open(const char *path, struct SliderollTable **table);

// Writes the file whole or not at all.
enum SliderollStatus slideroll_table_save(const struct SliderollTable *table, const char *path);

enum SliderollStatus slideroll_table_info(const struct SliderollTable *table,
                                          struct SliderollTableInfo *result);

// The exact values for a board in any symmetry. One that the build never reached is worked out within
// 64 MiB; for other limits, give the table to a player.
enum SliderollStatus slideroll_table_probe(const struct SliderollTable *table,
                                           struct SliderollGrid board,
                                           struct SliderollProbe *result);

// The same for a board as text, which may have `x` for each large tile, or `f` in a 4x4 code.
enum SliderollStatus slideroll_table_probe_text(const struct SliderollTable *table,
                                                const char *board,
                                                struct SliderollProbe *result);

void slideroll_table_free(struct SliderollTable *table);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SLIDEROLL_H */
