"""A wrong solution of the tiles puzzle, to try `slideroll check` on."""


def slide_left(row: list[int]) -> list[int]:
    tiles: list[int] = []
    for tile in filter(None, row):
        if tiles and tiles[-1] == tile:
            tiles[-1] *= 2
        else:
            tiles.append(tile)
    return tiles + [0] * (len(row) - len(tiles))


def best(board: list[list[int]], moves: int) -> int:
    if moves == 0:
        return max(map(max, board))
    results = []
    for _ in range(4):
        board = [list(column) for column in zip(*board[::-1])]
        results.append(best([slide_left(row) for row in board], moves - 1))
    return max(results)


print(best([list(map(int, input().split())) for _ in range(int(input()))], 5))
