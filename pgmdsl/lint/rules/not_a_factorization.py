"""A formula does not state which factors the model has.

Ratios, schemas and sums of different factors each get a message that says what to write. In other
formats, so do partly directed graphs, decision nodes and temporal arcs.

```pgm
p(x) = ∏_{i=1}^n p(x_i | pa(x_i))
```

Say who the parents are:

```pgm
p(x) = p(x_1) ∏_{i=2}^n p(x_i | x_{i-1})
```
"""
