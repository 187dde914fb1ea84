"""A random variable is named where it would be in no factor.

Ignoring it would lose an edge, and so invent an independence. A normalizer that depends on a
variable is the usual case. The check is made after reading, and apart from it.

```pgm
P(a) 1/Z(a) ψ(a, y)
```

```pgm
P(a) P(y | a)
```
"""
