"""A formula does not state which factors the model has.

Sums, integrals, ratios, events, schemas and arrows each get a message that says what to write.
In other formats, so do partly directed graphs, decision nodes and temporal arcs.

```pgm
p(x) = ∑_z p(x | z) p(z)
```

Write the joint distribution instead:

```pgm
p(x, z) = p(x | z) p(z)
latent z
```
"""
