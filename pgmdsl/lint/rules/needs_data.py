"""A BUGS model has no graph until its data are known.

The data may choose the elements that a statement defines, or decide whether there is a cycle. A
name that is much like a random one may be data, or a slip. Questions are refused until the data are
named; the other faults are still found, and the plate diagram is still drawn.

```bugs
model { for (i in 2:N) { x[i] ~ dnorm(x[parent[i]], 1) } }
```

```bugs
model { for (i in 2:N) { x[i] ~ dnorm(x[i-1], 1) } }
```
"""
