"""An assertion is malformed.

Its three sets must not overlap, neither side of `⊥` may be empty, and an input cannot stand on
either side, since it is not random.

```pgm
P(a) P(b | a) P(c | b)
assert a ⊥ b, c | b
```

```pgm
P(a) P(b | a) P(c | b)
assert a ⊥ c | b
```
"""
