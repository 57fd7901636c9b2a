"""A dice solution with a common mistake, for `slideroll check dice` to find."""

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # East, south, west, north.

rows, columns, rolls = map(int, input().split())
grid = {
    (r, c): int(word) for r in range(rows) for c, word in enumerate(input().split())
}
visited: set[tuple[int, int]] = set()  # The mistake: this is never cleared.


def region_size(r: int, c: int) -> int:
    visited.add((r, c))
    size = 1
    for down, across in STEPS:
        cell = (r + down, c + across)
        if cell not in visited and grid.get(cell) == grid[r, c]:
            size += region_size(*cell)
    return size


r = c = heading = score = 0
top, south, east = 1, 5, 3
for _ in range(rolls):
    if (r + STEPS[heading][0], c + STEPS[heading][1]) not in grid:
        heading = (heading + 2) % 4
    r, c = r + STEPS[heading][0], c + STEPS[heading][1]
    top, south, east = [
        (7 - east, south, top),
        (7 - south, top, east),
        (east, south, 7 - top),
        (south, 7 - top, east),
    ][heading]
    score += grid[r, c] * region_size(r, c)
    heading = (heading + (7 - top > grid[r, c]) - (7 - top < grid[r, c])) % 4
print(score)
