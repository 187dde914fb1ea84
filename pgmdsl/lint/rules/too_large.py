"""The model is past a limit on size.

The limits are 10 million factor arguments after unrolling and nesting 100 deep; [Limits](limits.md)
has the rest. The structure of an indexed model shows at a small size.

```pgm
for i in 1..1000000, j in 1..1000000: P(x[i, j])
```

```pgm
for i in 1..10, j in 1..10: P(x[i, j])
```
"""
