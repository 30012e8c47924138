// Gray and Scott's reaction: x holds the food, and y what eats it.
uniform float feed = 0.0545;
uniform float kill = 0.062;
