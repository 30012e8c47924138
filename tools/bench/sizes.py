"""Prints the Python row of the sizes suite. The argument is the number of threads."""
import statistics
import sys
import timeit

import softfrag

print("| Python, the gradient into a new array |", end="")
with softfrag.Shader("gradient", {"band": (0.3, 0.4)}, threads=int(sys.argv[1])) as shader:
    for width, height in (64, 64), (1920, 1080), (7680, 4320):
        seconds = timeit.repeat(lambda: shader.render((width, height)), number=1, repeat=15)
        print(f" {statistics.median(seconds) * 1e9 / width / height:.2f} |", end="")
print(" | | |")
