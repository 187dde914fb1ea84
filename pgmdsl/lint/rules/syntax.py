"""Text that cannot be read as a model.

Each statement is read alone, so a bad one does not hide the others. Sums, integrals, ratios,
events, schemas and arrows do not state a factorization; each gets a message that says what to
write. So does a normalizer or a label that names a random variable: ignoring it would hide an edge.

```pgm
p(x) = ∑_z p(x | z) p(z)
```

Write the joint distribution instead:

```pgm
p(x, z) = p(x | z) p(z)
latent z
```
"""
