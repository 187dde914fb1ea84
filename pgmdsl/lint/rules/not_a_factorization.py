"""A formula does not state which factors the model has.

Sums, integrals, ratios, events, schemas and arrows each get a message that says what to write.

```pgm
p(x) = ∑_z p(x | z) p(z)
```

Write the joint distribution instead:

```pgm
p(x, z) = p(x | z) p(z)
latent z
```
"""
