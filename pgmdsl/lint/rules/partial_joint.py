"""A left-hand side lists fewer variables than its right-hand side defines.

The model is the right-hand side, with all its variables.

```pgm
P(a, b) = P(a) P(b | a) P(c | b)
```

```pgm
P(a, b, c) = P(a) P(b | a) P(c | b)
```
"""
