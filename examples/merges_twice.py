"""A wrong solution of the tiles puzzle, to try `slideroll check` on."""


def slide_left(row):
    tiles = []
    for tile in filter(None, row):
        if tiles and tiles[-1] == tile:
            tiles[-1] *= 2
        else:
            tiles.append(tile)
    return tiles + [0] * (len(row) - len(tiles))


def best(board, moves):
    if moves == 0:
        return max(map(max, board))
    results = []
    for _ in range(4):
        board = list(zip(*board[::-1]))
        results.append(best([slide_left(row) for row in board], moves - 1))
    return max(results)


print(best([list(map(int, input().split())) for _ in range(int(input()))], 5))
